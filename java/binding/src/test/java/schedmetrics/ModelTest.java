package schedmetrics;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static schedmetrics.Support.START;
import static schedmetrics.Support.manual;
import static schedmetrics.Support.refused;
import static schedmetrics.Support.sample;

import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import schedmetrics.SchedMetricsException.Conflict;
import schedmetrics.SchedMetricsException.Gone;
import schedmetrics.SchedMetricsException.InvalidArgument;
import schedmetrics.SchedMetricsException.LimitReached;
import schedmetrics.SchedMetricsException.NotFound;

class ModelTest {
  private final Registry registry = manual().build();
  private final Queue queue = registry.registerQueue("root.a");
  private final Resource cpu = registry.registerResource("cpu");
  private final Resource gpu = registry.registerResource("gpu");

  @AfterEach
  void close() {
    registry.close();
  }

  private long current(State state) {
    return queue.readCount(Scope.OWN, state).current();
  }

  private long entered(State state) {
    return queue.readCount(Scope.OWN, state).entered();
  }

  @Test
  void aTaskIsFollowedThroughItsLife() {
    queue.setResource(State.GUARANTEED, cpu, 100);
    assertTrue(queue.reportTask("t", State.TASK_PENDING, new ResourceSet().add(cpu, 2).add(gpu, 0.5)));
    queue.reportTask("waits", State.TASK_PENDING, new ResourceSet().add(cpu, 1));
    registry.setTime(START.plusSeconds(3));
    queue.reportTask("t", State.TASK_RUNNING);
    queue.countAllocations(10);
    queue.countReleases(4);
    registry.setTime(START.plusSeconds(8));

    assertEquals(0.5, registry.cluster().readResource(Scope.SUBTREE, State.ALLOCATED, gpu));
    assertEquals(0, registry.cluster().readResource(Scope.OWN, State.ALLOCATED, gpu));
    assertEquals(10, queue.readResourceSeconds(Scope.OWN, cpu));
    queue.setResource(State.GUARANTEED, cpu, 1);
    registry.setTime(START.plusSeconds(9));
    QueueTotals totals = queue.readTotals(Scope.OWN);
    assertArrayEquals(new double[] {11, 4, 7, 1, 3, 9, 8}, new double[] {totals.allocations(), totals.releases(),
        totals.containers(), totals.waits(), totals.waitSeconds(), totals.oldestWaitSeconds(),
        totals.starvedSeconds()});
  }

  @Test
  void aSecondEndingIsFalseAndReleasesNothing() {
    queue.reportTask("t", State.TASK_RUNNING);
    assertTrue(queue.reportTask("t", State.TASK_FINISHED));
    assertFalse(queue.reportTask("t", State.TASK_FINISHED));
    assertFalse(queue.reportApp("t", State.APP_COMPLETED));
    assertEquals(1, queue.readTotals(Scope.OWN).releases());
    assertEquals(1, sample(registry, "sched_refused_total", "reason", "unknown_task"));
  }

  @Test
  void aWholeReportCarriesEveryField() {
    Task task = new Task().id(new byte[] {0, -1}).state(State.TASK_RUNNING).heldAs(State.REVOCABLE_ALLOCATED)
        .resources(new ResourceSet().add(cpu, 3)).source("agent").reason("launched");
    queue.reportTask(task);
    assertEquals(3, queue.readResource(Scope.OWN, State.REVOCABLE_ALLOCATED, cpu));
    registry.countTaskStatus(State.TASK_RUNNING, "agent", "launched");
    assertEquals(2, sample(registry, "sched_task_statuses_total", "source", "agent", "reason", "launched"));
    assertFalse(queue.reportTask(task.id("other").state(State.TASK_LOST)));
    assertTrue(queue.reportTask(task.id(new byte[] {0, -1})));
  }

  @Test
  void anIdIsItsUtf8Bytes() {
    String id = "job\0\uD83D\uDE80";
    queue.reportApp(id, State.APP_RUNNING);
    assertTrue(queue.reportApp(id.getBytes(StandardCharsets.UTF_8), State.APP_KILLED));
    queue.reportApp("\uD800", State.APP_RUNNING);
    assertFalse(queue.reportApp("\uD801", State.APP_KILLED));
  }

  @Test
  void aTypeThatIsMissingFromAReplacementReadsZero() {
    ResourceSet set = new ResourceSet().add(cpu, 8).add(gpu, 1);
    queue.setResources(State.PENDING, set);
    queue.setResources(State.PENDING, set.clear().add(cpu, 4));
    queue.addResources(State.PENDING, set);
    assertEquals(8, queue.readResource(Scope.OWN, State.PENDING, cpu));
    assertEquals(0, queue.readResource(Scope.OWN, State.PENDING, gpu));
    queue.setResources(State.PENDING, set.clear());
    assertEquals(0, queue.readResource(Scope.OWN, State.PENDING, cpu));
  }

  @Test
  void aLargeSetCrossesWhole() {
    ResourceSet set = new ResourceSet();
    for (int i = 1; i <= 1000; i++) {
      set.add(registry.registerResource("r" + i), i);
    }
    queue.setResources(State.MAX, set);
    assertEquals(500_500, sample(registry, "sched_queue_resource", "queue", "root.a", "state", "max"));
  }

  @Test
  void directCountsAreKeptAsTold() {
    queue.moveCount(null, State.APP_PENDING, 5);
    queue.moveUncounted(State.APP_PENDING, State.APP_RUNNING, 2);
    queue.setCount(State.TASK_RUNNING, -7);
    assertArrayEquals(new long[] {3, 5, 2, 0, -7}, new long[] {current(State.APP_PENDING), entered(State.APP_PENDING),
        current(State.APP_RUNNING), entered(State.APP_RUNNING), current(State.TASK_RUNNING)});
  }

  @Test
  void recoveredWorkIsNotNew() {
    queue.reportTask("t", State.TASK_PENDING);
    registry.reset();
    assertEquals(0, current(State.TASK_PENDING));
    queue.restoreTask(new Task().id("t").state(State.TASK_PENDING), Duration.ofMinutes(2));
    queue.restoreApp("a", State.APP_RUNNING);
    queue.restoreApp(new byte[] {1}, State.APP_RUNNING);
    assertArrayEquals(new long[] {1, 1, 2, 0}, new long[] {current(State.TASK_PENDING), entered(State.TASK_PENDING),
        current(State.APP_RUNNING), entered(State.APP_RUNNING)});
    assertEquals(120, queue.readTotals(Scope.OWN).oldestWaitSeconds());
  }

  @Test
  void onlyAResetWithCountersZeroesThem() {
    List<Runnable> resets = Arrays.asList(queue::reset, registry::reset, () -> queue.resetWith(ResetOption.COUNTERS),
        () -> registry.resetWith(ResetOption.COUNTERS));
    long[] counted = resets.stream().mapToLong(reset -> {
      queue.moveCount(null, State.TASK_PENDING, 1);
      reset.run();
      assertEquals(0, current(State.TASK_PENDING));
      return entered(State.TASK_PENDING);
    }).toArray();
    assertArrayEquals(new long[] {1, 2, 0, 0}, counted);
  }

  @Test
  void aKeptQueueLeavesItsSuccessorAlone() {
    registry.removeQueue("root.a");
    Queue successor = registry.registerQueue("root.a");
    queue.countAllocations(1);
    assertEquals(0, successor.readTotals(Scope.OWN).allocations());
    assertThrows(Gone.class, () -> queue.readTotals(Scope.OWN));
  }

  @Test
  void theStateConstantsAreTheLibrarys() throws IllegalAccessException {
    assertEquals(23, State.class.getFields().length);
    for (Field field : State.class.getFields()) {
      State constant = (State) field.get(null);
      State found = registry.findState(constant.kind(), constant.name());
      assertEquals(constant, found);
      assertEquals(constant.phase(), found.phase(), constant.name());
    }
    State paused = registry.declareState(StateKind.TASK, "paused", Phase.PAUSED);
    assertEquals(paused, registry.findState(StateKind.TASK, "paused"));
    queue.reportTask("t", paused, new ResourceSet().add(cpu, 1));
    assertEquals(1, current(paused));
    assertEquals(0, queue.readResource(Scope.OWN, State.PENDING, cpu));
  }

  @Test
  void clusterFactsReachThePage() {
    registry.setNodes("up", 3);
    registry.setFrameworks("active", 2);
    registry.setLeader(true);
    registry.countMessage("ping");
    registry.recordLatency("fit", Duration.ofMillis(1500));
    assertArrayEquals(new double[] {3, 2, 1, 1, 1.5}, new double[] {sample(registry, "sched_nodes", "state", "up"),
        sample(registry, "sched_frameworks"), sample(registry, "sched_leader"),
        sample(registry, "sched_messages_total"), sample(registry, "sched_latency_seconds_sum", "operation", "fit")});
  }

  @Test
  void historyIsSampledStoppedAndAddedTo() {
    assertThrows(NotFound.class, registry::readHistory);
    queue.reportApp("a", State.APP_RUNNING);
    registry.startHistory();
    registry.setTime(START.plusSeconds(61));
    registry.stopHistory();
    registry.setTime(START.plusSeconds(600));
    registry.addHistory(7, -2);
    assertEquals(Arrays.asList(START.plusSeconds(60) + " 1 0", START.plusSeconds(600) + " 7 -2"),
        registry.readHistory().stream().map(record -> record.time() + " " + record.apps() + " " + record.containers())
            .collect(Collectors.toList()));
    registry.startHistory(Duration.ofSeconds(1), 100);
    registry.setTime(START.plusSeconds(1000));
    assertEquals(100, registry.readHistory().size());
  }

  @Test
  void eachRefusalHasItsExceptionAndItsCause() {
    refused(InvalidArgument.class, "empty", () -> registry.registerQueue("a..b"));
    refused(InvalidArgument.class, "UTF-8", () -> registry.registerQueue("half\uD83D"));
    refused(InvalidArgument.class, "NaN", () -> queue.setResource(State.MAX, cpu, Double.NaN));
    refused(InvalidArgument.class, "negative", () -> queue.countAllocations(-1));
    refused(InvalidArgument.class, "negative", () -> registry.setNodes("up", -1));
    refused(InvalidArgument.class, "negative", () -> registry.recordLatency("fit", Duration.ofNanos(-1)));
    refused(InvalidArgument.class, "positive", () -> Registry.builder().limit(Limit.TASKS, -1));
    refused(NotFound.class, "\uD83D\uDE80", () -> registry.findState(StateKind.APP, "\uD83D\uDE80"));
    refused(NotFound.class, "state", () -> queue.reportTask("t", State.APP_RUNNING));
    refused(Conflict.class, "running", () -> registry.declareState(StateKind.TASK, "running", Phase.ENDED));
    refused(LimitReached.class, "bytes", () -> registry.openMessageCounter(new String(new char[1 << 20])));
    refused(NullPointerException.class, "path", () -> registry.registerQueue(null));
    refused(NullPointerException.class, "id", () -> queue.reportTask(new Task().state(State.TASK_RUNNING)));
    refused(NullPointerException.class, "label", () -> registry.findFamily("nodes").openGauge((String) null));
    refused(NullPointerException.class, "label", () -> registry.findFamily("nodes").openGauge((String[]) null));
  }
}
