package schedmetrics;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static schedmetrics.Support.START;
import static schedmetrics.Support.assertAllocatesNothing;
import static schedmetrics.Support.manual;
import static schedmetrics.Support.refused;
import static schedmetrics.Support.sample;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import schedmetrics.SchedMetricsException.Conflict;
import schedmetrics.SchedMetricsException.Gone;
import schedmetrics.SchedMetricsException.InvalidArgument;
import schedmetrics.SchedMetricsException.NotFound;

/** Each field of a report reaches the ledger, and comes back. */
class LedgerTest {
  private final Registry registry = manual().build();
  private final Queue queue = registry.registerQueue("root.a");
  private final Resource gpu = registry.registerResource("gpu");
  private final Dimension user = registry.declareDimension(Dimension.builder("user").rows(2).waits(true));
  private final Dimension priority = registry.declareDimension(Dimension.builder("priority"));
  private final Task task = new Task();

  @AfterEach
  void close() {
    registry.close();
  }

  private Task task(String id, State state) {
    return task.clear().id(id).state(state);
  }

  private ResourceSet gpus(double amount) {
    return new ResourceSet().add(gpu, amount);
  }

  private TaskInfo read(String id) {
    return registry.readTask(id).get();
  }

  @Test
  void aWaitingTaskIsReadBackWhole() {
    Cause licence = registry.declareCause("licence", CauseKind.LIMITED);
    registry.registerPartition("big").registerQueue("root.b").reportTask(task("t", State.TASK_PENDING).count(3)
        .together(true).resources(gpus(2)).waited(Duration.ofSeconds(7)).cause(licence).dimension(user, "ann")
        .dimension(registry.findDimension("priority"), "high"));
    registry.setTime(START.plusSeconds(1));

    TaskInfo info = read("t");
    assertEquals(
        Arrays.asList("t", "big", "root.b", State.TASK_PENDING, Phase.WAITING, Optional.of(licence), 3L, true, 2.0, 0.0,
            "ann", "high", Duration.ofSeconds(8), Duration.ZERO),
        Arrays.asList(info.id(), info.partition(), info.queue(), info.state(), info.state().phase(), info.cause(),
            info.count(), info.together(), info.amount(gpu), info.amount(registry.registerResource("cpu")),
            info.dimension(user), info.dimension(priority), info.waited(), info.ran()));
    assertFalse(registry.readTask("other").isPresent());
  }

  @Test
  void aTaskIsFoundByItsIdApplicationOrName() {
    queue.reportTask(task("t", State.TASK_PENDING).app("job").name("ns/pod").note("0/3 nodes").spread(true));
    queue.reportTask(task("u", State.TASK_RUNNING).app("job"));
    TaskInfo info = registry.findTasks("ns/pod", 10).get(0);
    assertEquals(Arrays.asList("t", "job", "ns/pod", "0/3 nodes", true),
        Arrays.asList(info.id(), info.app(), info.name(), info.note(), info.spread()));
    assertEquals(Arrays.asList(2, 1, 1, 0), Arrays.asList(registry.findTasks("job", 10).size(),
        registry.findTasks("job", 1).size(), registry.findTasks("u", 10).size(), registry.findTasks("v", 10).size()));
  }

  @Test
  void aCheckpointSavesWorkAndASparedTaskIsNotPreempted() {
    queue.reportTask(task("t", State.TASK_RUNNING).resources(gpus(2)));
    queue.reportTask(task("spared", State.TASK_RUNNING).by("root.b"));
    registry.setTime(START.plusSeconds(100));
    queue.reportTask(task("t", State.TASK_RUNNING).kept(true));
    queue.reportTask(task("spared", State.TASK_RUNNING).spared(true));
    registry.setTime(START.plusSeconds(103));
    queue.reportTask(task("t", State.TASK_PENDING).by("root.b"));
    queue.reportTask("spared", State.TASK_PENDING);
    assertEquals(1, sample(registry, "sched_preempted_total"));
    assertEquals(6, sample(registry, "sched_lost_resource_seconds_total"));
  }

  @Test
  void anEndingWithHalfACharacterInItsReasonEndsTheTask() {
    queue.reportTask("t", State.TASK_RUNNING);
    assertTrue(queue.reportTask(task("t", State.TASK_FAILED).reason("half\uD83D")));
    assertFalse(registry.readTask("t").isPresent());
  }

  @Test
  void aRenamedQueueKeepsItsTasksAndItsObject() {
    queue.reportTask("t", State.TASK_RUNNING);
    queue.rename("root.b");
    queue.reportTask("u", State.TASK_RUNNING);
    assertEquals("root.b root.b", read("t").queue() + " " + read("u").queue());
    assertFalse(registry.cluster().findQueue("root.a").isPresent());
    assertEquals(2, registry.cluster().findQueue("root.b").get().readCount(Scope.OWN, State.TASK_RUNNING).current());
    refused(Conflict.class, "root.b", () -> registry.registerQueue("root.c").rename("root.b"));
  }

  @Test
  void aClearedReportCarriesNothingOver() {
    task("old", State.TASK_PENDING).count(3).together(true).resources(gpus(2)).waited(Duration.ofSeconds(7)).kept(true)
        .cause(Cause.GANG).dimension(user, "ann").from("a").by("b").existing(true).source("s").reason("r")
        .heldAs(State.RESERVED).app("a").name("n").note("n").spread(true).spared(true).mark(1).restored(Duration.ZERO);
    Packer used = task("t", State.TASK_RUNNING).complete().pack();
    assertArrayEquals(new Task().id("t").state(State.TASK_RUNNING).complete().pack().words, used.words);
  }

  @Test
  void anAskIsGrantedAndThenPreempted() {
    queue.reportTask(task("ask", State.TASK_PENDING).count(3).resources(gpus(2)).dimension(user, "ann"));
    registry.setTime(START.plusSeconds(5));
    queue.reportTask(task("c1", State.TASK_RUNNING).from("ask"));
    queue.reportTask(task("c2", State.TASK_RUNNING).from("ask".getBytes(StandardCharsets.UTF_8)));
    registry.setTime(START.plusSeconds(15));
    assertEquals(1, read("ask").count());
    assertEquals(Duration.ofSeconds(10), read("c1").ran());
    assertEquals(Optional.empty(), read("c1").cause());
    assertEquals(10, sample(registry, "sched_by_user_wait_seconds_sum", "user", "ann"));

    queue.reportTask(task("c1", State.TASK_PENDING).by("root.b"));
    queue.reportTask(task("c2", State.TASK_EVICTED).kept(true));
    assertEquals(1, sample(registry, "sched_preemption_pairs_total", "queue", "root.a", "by", "root.b"));
    assertEquals(2, sample(registry, "sched_preempted_total"));
    assertEquals(20, sample(registry, "sched_lost_resource_seconds_total"));
  }

  @Test
  void anUpdateOfWhatIsNotLiveDoesNothing() {
    assertTrue(queue.reportTask(task("t", State.TASK_RUNNING).existing(true)));
    assertTrue(queue.reportTask(task("t", State.TASK_FINISHED).existing(true)));
    assertTrue(queue.reportApp(new App().id("a").state(State.APP_RUNNING).existing(true)));
    assertEquals(0, queue.readCount(Scope.OWN, State.TASK_RUNNING).entered());
    assertEquals(0, queue.readCount(Scope.OWN, State.APP_RUNNING).entered());
    assertEquals(0, sample(registry, "sched_refused_total"));
    assertFalse(queue.reportApp(new App().id(new byte[] {-1}).state(State.APP_FAILED)));
  }

  @Test
  void aWaitOfZeroIsGivenAndANegativeOneIsZero() {
    queue.reportTask(task("none", State.TASK_RUNNING).waited(Duration.ofSeconds(1)).waited(null));
    queue.reportTask(task("zero", State.TASK_RUNNING).waited(Duration.ZERO));
    queue.reportTask(task("skewed", State.TASK_RUNNING).waited(Duration.ofMillis(-1)));
    assertEquals(2, queue.readTotals(Scope.OWN).waits());
    assertEquals(0, queue.readTotals(Scope.OWN).waitSeconds());

    queue.restoreTask(task("waits", State.TASK_PENDING), Duration.ofMillis(-1));
    queue.restoreTask(task("runs", State.TASK_RUNNING), Duration.ofMillis(-1));
    assertEquals(Duration.ZERO, read("waits").waited().plus(read("runs").ran()));
  }

  @Test
  void applicationsHaveWaitsToo() {
    App app = new App();
    queue.reportApp(app.id("a").state(State.APP_RUNNING).waited(Duration.ofSeconds(4)));
    queue.restoreApp(app.clear().id("b").state(State.APP_PENDING), Duration.ofSeconds(30));
    queue.reportApp("b", State.APP_RUNNING);
    assertEquals(34, sample(registry, "sched_app_wait_seconds_sum"));
  }

  @Test
  void waitingIsReadByCauseAndListedLongestFirst() {
    for (int i = 1; i <= 3; i++) {
      queue.reportTask(task("t" + i, State.TASK_PENDING).cause(Cause.PLACEMENT).waited(Duration.ofSeconds(i)));
    }
    registry.setTime(START.plusSeconds(10));
    Waiting waiting = registry.cluster().readWaiting(Scope.SUBTREE, Cause.PLACEMENT);
    assertEquals("3 30.0", waiting.tasks() + " " + waiting.seconds());
    assertEquals("[t3 pending, t2 pending]", registry.cluster().listWaiting(Scope.SUBTREE, 2).toString());
    assertEquals("[]", registry.cluster().listWaiting(Scope.OWN, 2).toString());
  }

  @Test
  void eachBuiltInCauseIsTheLibrarys() {
    for (Cause cause : Arrays.asList(Cause.UNKNOWN, Cause.CAPACITY, Cause.PLACEMENT, Cause.PRIORITY, Cause.GANG,
        Cause.QUEUE_LIMIT, Cause.USER_LIMIT)) {
      assertEquals(cause, registry.findCause(cause.name()));
    }
  }

  @Test
  void aSweepEndsOrForgetsWhatWasNotSeen() {
    Arrays.asList("seen", "missed", "too").forEach(id -> queue.reportTask(id, State.TASK_RUNNING));
    queue.reportApp("missed", State.APP_RUNNING);
    long mark = registry.mark();
    queue.reportTask("seen", State.TASK_RUNNING);
    assertEquals(2, registry.cluster().sweepTasks(mark, State.TASK_LOST));
    assertEquals(1, queue.sweepApps(mark, null));
    assertEquals(2, queue.readCount(Scope.OWN, State.TASK_LOST).entered());
    assertEquals(0, queue.readCount(Scope.OWN, State.APP_RUNNING).current());

    registry.close();
    assertEquals(0, queue.sweepTasks(mark, null));
    assertThrows(Gone.class, () -> registry.readTask("seen"));
  }

  @Test
  void valuesPastTheRowsGoToOther() {
    Arrays.asList("a", "b", "c").forEach(id -> queue.reportTask(task(id, State.TASK_RUNNING).dimension(user, id)));
    assertEquals(1, sample(registry, "sched_by_user_tasks", "user", "(other)"));
  }

  /** The short report is converted in Rust and the whole one in Java, so the two must agree on every string. */
  @Test
  void anyIdIsTheSameByEveryWay() {
    Random random = new Random(1);
    char[] edges = {0, 0x7F, 0x80, 0x7FF, 0x800, 0xD7FF, 0xD800, 0xDBFF, 0xDC00, 0xDFFF, 0xE000, 0xFFFF, 'a'};
    for (int round = 0; round < 2000; round++) {
      StringBuilder id = new StringBuilder();
      random.ints(1 + random.nextInt(round % 10 == 0 ? 1000 : 5), 0, edges.length).forEach(i -> id.append(edges[i]));
      queue.reportTask(task(id.toString(), State.TASK_RUNNING));
      assertTrue(registry.readTask(read(id.toString()).idBytes()).isPresent());
      assertTrue(queue.reportTask(id.toString(), State.TASK_FINISHED));
    }
    queue.reportTask(task("t", State.TASK_RUNNING).dimension(user, "\u00E9\u961F\uD83D\uDE80\"\0"));
    assertEquals("\u00E9\u961F\uD83D\uDE80\"\0", read("t").dimension(user));
  }

  @Test
  void badInputIsNamedAndChangesNothing() {
    refused(NotFound.class, "weather", () -> registry.findCause("weather"));
    refused(NotFound.class, "colour", () -> registry.findDimension("colour"));
    refused(Conflict.class, "gang", () -> registry.declareCause("gang", CauseKind.LIMITED));
    refused(InvalidArgument.class, "count", () -> task.count(-1));
    refused(InvalidArgument.class, "list", () -> queue.listWaiting(Scope.OWN, -1));
    refused(SchedMetricsException.class, "count",
        () -> queue.reportTask(task("t", State.TASK_RUNNING).count(1L << 32)));
    refused(NullPointerException.class, "id", () -> queue.reportApp(new App().state(State.APP_RUNNING)));
    refused(NullPointerException.class, "id", () -> registry.readTask((String) null));
    assertFalse(registry.readTask("t").isPresent());
  }

  @Test
  void whatARaceLeavesOfAReportIsRefused() {
    int id = 3 + Header.Task.ID / Long.BYTES;
    for (int word : new int[] {id, id + 1, 3 + Header.Task.RESOURCES / Long.BYTES}) {
      for (long torn : new long[] {-1, 1000, Long.MIN_VALUE}) {
        Packer packed = task("t", State.TASK_RUNNING).resources(gpus(1)).complete().pack();
        packed.words[word] = torn;
        refused(InvalidArgument.class, "another thread", () -> Native.reportTask(queue, packed.words, packed.data));
      }
    }
  }

  @Test
  void aReportWithAUserAPriorityAndACauseAllocatesNothing() {
    ResourceSet ask = gpus(1);
    assertAllocatesNothing(10_000, i -> {
      queue.reportTask(task("t", State.TASK_PENDING).resources(ask).cause(Cause.CAPACITY).dimension(user, "zo\u00EB")
          .dimension(priority, "high"));
      queue.reportTask("t", State.TASK_FINISHED);
    });
    assertEquals(10_000, queue.readCount(Scope.OWN, State.TASK_PENDING).entered());
  }
}
