package schedmetrics;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static schedmetrics.Support.SOAK;
import static schedmetrics.Support.assertAllocatesNothing;
import static schedmetrics.Support.manual;
import static schedmetrics.Support.race;
import static schedmetrics.Support.refused;
import static schedmetrics.Support.sample;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import schedmetrics.SchedMetricsException.InvalidArgument;

/** Batches, and the passes over a list that are built on them. */
class BatchTest {
  private static final int MOST_TASKS = 1000;

  private final List<String> lines = new ArrayList<>();
  private final Registry registry =
      manual().limit(Limit.TASKS, MOST_TASKS).log((level, message) -> lines.add(message)).build();
  private final Queue queue = registry.registerQueue("root.a");
  private final Resource gpu = registry.registerResource("gpu");
  private final Batch batch = registry.newBatch();
  private final Task task = new Task();

  @AfterEach
  void close() {
    registry.close();
  }

  private Task running(Object id) {
    return task.clear().id(id.toString()).state(State.TASK_RUNNING);
  }

  private String counts(State state) {
    StateCount count = queue.readCount(Scope.OWN, state);
    return count.current() + " " + count.entered();
  }

  @Test
  void reportsAreCopiedAndAppliedInOrderEachInItsQueue() {
    ResourceSet set = new ResourceSet();
    for (int i = 0; i < 500; i++) {
      Queue own = registry.registerQueue("root.q" + i % 7);
      batch.add(own, running(i).state(State.TASK_PENDING).resources(set.clear().add(gpu, i)).name("n\u00E9" + i));
      batch.add(own, running(i));
    }
    System.gc();
    Reclaimer.freeDead();
    batch.report();
    batch.report();
    for (int i = 0; i < 500; i++) {
      TaskInfo info = registry.readTask("" + i).get();
      assertEquals("running root.q" + i % 7 + " n\u00E9" + i + " " + (double) i,
          info.state() + " " + info.queue() + " " + info.name() + " " + info.amount(gpu));
    }
    assertEquals(500, sample(registry, "sched_allocations_total"));
  }

  @Test
  void eachReportHasItsOutcomeAndBadInputThrowsLast() {
    IntStream.range(2, MOST_TASKS).forEach(i -> queue.reportTask(running(i)));
    batch.add(queue, running("absent").state(State.TASK_FAILED)).add(queue, running("a").from("absent"))
        .add(queue, running("")).add(queue, running("b").restored(Duration.ofSeconds(5))).add(queue, running("c"));
    refused(InvalidArgument.class, "report 2", batch::report);
    assertEquals("[UNKNOWN_ID, ADJUSTED, REFUSED, TAKEN, AT_LIMIT]",
        IntStream.range(0, 5).mapToObj(batch::outcome).collect(Collectors.toList()).toString());
    assertThrows(IndexOutOfBoundsException.class, () -> batch.outcome(5));
    assertEquals(Duration.ofSeconds(5), registry.readTask("b").get().ran());

    batch.add(queue, running("c")).report();
    assertEquals(Outcome.AT_LIMIT, batch.outcome(0));
    assertEquals(1, lines.size());
  }

  @Test
  void aQueueOfAnotherRegistryIsRefused() {
    try (Registry other = manual().build()) {
      refused(InvalidArgument.class, "registry", () -> batch.add(other.cluster(), running("t")).report());
    }
  }

  @Test
  void aBatchThatIsKeptAllocatesNothing() {
    ResourceSet set = new ResourceSet().add(gpu, 1);
    assertAllocatesNothing(2000, round -> {
      for (int i = 0; i < 20; i++) {
        batch.add(queue, running("t").resources(set).app("job")).add(queue, running("t").state(State.TASK_FINISHED));
      }
      batch.report();
    });
    assertEquals("0 40000", counts(State.TASK_RUNNING));
  }

  @Test
  void aStaleListUndoesNoEventAndSweepsWhatItLacks() {
    IntStream.range(0, 600).forEach(i -> queue.reportTask(running(i)));
    queue.reportApp("ends", State.APP_RUNNING);
    queue.reportApp("missed", State.APP_RUNNING);
    try (Reconcile list = queue.reconcile()) {
      queue.reportTask("599", State.TASK_FINISHED);
      queue.reportTask("new", State.TASK_RUNNING);
      queue.reportApp("ends", State.APP_COMPLETED);
      IntStream.range(2, 600).forEach(i -> list.report(queue, running(i)));
      list.report(queue, new App().id("ends").state(State.APP_RUNNING));
      assertEquals(2, list.sweepTasks(State.TASK_LOST));
      assertEquals(1, list.sweepApps(null));
    }
    assertEquals("598 601", counts(State.TASK_RUNNING));
    assertEquals("0 2", counts(State.APP_RUNNING));
  }

  @Test
  void aListThatBreaksOffIsAppliedAndNotSwept() {
    queue.reportTask(running("unseen"));
    assertThrows(ArithmeticException.class, () -> {
      try (Reconcile list = queue.reconcile()) {
        IntStream.of(1, 0).forEach(i -> list.report(queue, running(1 / i)));
        list.sweepTasks(State.TASK_LOST);
      }
    });
    assertEquals("2 2", counts(State.TASK_RUNNING));
  }

  @Test
  void badInputInAListEndsNoTaskAndHoldsUpNoSweep() {
    queue.reportTask(running("unseen"));
    queue.reportTask(running("bad"));
    refused(InvalidArgument.class, "NaN", () -> {
      try (Reconcile list = queue.reconcile()) {
        list.report(queue, running("bad").resources(new ResourceSet().add(gpu, Double.NaN)));
        IntStream.range(0, 600).forEach(i -> list.report(queue, running(i)));
        assertEquals(1, list.sweepTasks(State.TASK_LOST));
      }
    });
    assertEquals("601 602", counts(State.TASK_RUNNING));
  }

  @Test
  void aListWithAReportThatCannotBeSentIsNotSwept() {
    queue.reportTask(running("t"));
    try (Reconcile list = queue.reconcile()) {
      list.report(queue, new Task().id("t"));
      Throwable cause = assertThrows(IllegalStateException.class, () -> list.sweepTasks(State.TASK_LOST)).getCause();
      assertEquals("the report needs an id and a state", cause.getMessage());
    }
    assertEquals("1 1", counts(State.TASK_RUNNING));
  }

  @Test
  void aListThatMeetsALimitIsSweptSoThatRoomComesBack() {
    IntStream.range(0, MOST_TASKS).forEach(i -> queue.reportTask(running(i)));
    try (Reconcile list = queue.reconcile()) {
      IntStream.range(10, MOST_TASKS + 10).forEach(i -> list.report(queue, running(i)));
      assertEquals(10, list.sweepTasks(null));
    }
  }

  @Test
  void eventsAndListsSideBySideCountEachTaskOnce() throws Exception {
    int tasks = 5000 * SOAK;
    Set<String> listed = ConcurrentHashMap.newKeySet();
    race(2, writer -> {
      for (int i = 0; i < tasks + 50; i++) {
        if (i < tasks) {
          listed.add(writer + "/" + i);
          queue.reportTask(writer + "/" + i, State.TASK_RUNNING);
        }
        if (i >= 50) {
          queue.reportTask(writer + "/" + (i - 50), State.TASK_FINISHED);
          listed.remove(writer + "/" + (i - 50));
        }
      }
    }, () -> {
      try (Reconcile list = queue.reconcile()) {
        listed.forEach(id -> list.report(queue, running(id).existing(true)));
        return list.sweepTasks(State.TASK_LOST);
      }
    });
    assertEquals("0 " + 2 * tasks, counts(State.TASK_RUNNING));
    assertEquals("0 0", counts(State.TASK_LOST));
  }
}
