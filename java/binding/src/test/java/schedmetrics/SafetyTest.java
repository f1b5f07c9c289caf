package schedmetrics;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static schedmetrics.Support.PATIENCE_SECONDS;
import static schedmetrics.Support.eventually;
import static schedmetrics.Support.manual;
import static schedmetrics.Support.refused;
import static schedmetrics.Support.sample;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import schedmetrics.SchedMetricsException.InvalidArgument;
import schedmetrics.SchedMetricsException.LimitReached;

/** Neither a limit nor a slip harms the host, and no slip passes in silence. */
class SafetyTest {
  private final List<String> lines = new ArrayList<>();

  private Registry.Builder logged() {
    return manual().log((level, message) -> lines.add(level + " " + message));
  }

  @Test
  void aReportAtALimitIsCountedAndLoggedOnceAndReturns() {
    try (Registry registry = logged().limit(Limit.TASKS, 1).build()) {
      Queue queue = registry.registerQueue("q");
      assertTrue(queue.reportTask("fits", State.TASK_RUNNING));
      assertFalse(queue.reportTask("a", State.TASK_RUNNING));
      assertFalse(queue.reportTask(new Task().id("b").state(State.TASK_RUNNING)));
      queue.restoreTask(new Task().id("c").state(State.TASK_RUNNING), Duration.ZERO);
      assertEquals(3, sample(registry, "sched_refused_total", "reason", "max_tasks"));
      assertEquals(1, lines.size());
      assertTrue(lines.get(0).startsWith("ERROR a report was dropped") && lines.get(0).contains("max_tasks"),
          lines.get(0));
    }
  }

  private void returnsAtLimit(Limit limit, Consumer<Registry> second) {
    lines.clear();
    try (Registry registry = logged().limit(limit, 1).build()) {
      registry.cluster().reportApp("1", State.APP_RUNNING);
      registry.cluster().reportNode(new Node().id("1"));
      registry.countTaskStatus(State.TASK_LOST, "1", "1");
      assertEquals(0, sample(registry, "sched_refused_total"));
      second.accept(registry);
      assertEquals(1, sample(registry, "sched_refused_total"), limit.name());
      assertEquals(1, lines.size(), limit.name());
    }
  }

  @Test
  void noCallThatOnlyReportsThrowsAtALimit() {
    returnsAtLimit(Limit.APPS, registry -> registry.cluster().reportApp("a", State.APP_RUNNING));
    returnsAtLimit(Limit.APPS, registry -> registry.cluster().restoreApp("a", State.APP_RUNNING));
    returnsAtLimit(Limit.NODES, registry -> registry.cluster().reportNode(new Node().id("n")));
    returnsAtLimit(Limit.STATUSES, registry -> registry.countTaskStatus(State.TASK_LOST, "a", "b"));
    returnsAtLimit(Limit.TEXT_BYTES, registry -> registry.countMessage("long"));
    returnsAtLimit(Limit.TEXT_BYTES, registry -> registry.recordLatency("long", Duration.ZERO));
    returnsAtLimit(Limit.TEXT_BYTES, registry -> registry.setNodes("long", 1));
    returnsAtLimit(Limit.SERIES, registry -> {
      Family hits = registry.declareFamily(Family.builder(Kind.COUNTER, "hits").labelNames("node"));
      hits.counters().get("a").increment();
      hits.counters().get("b").increment();
    });
  }

  @Test
  void aCallThatMustGiveSomethingThrowsAtALimit() {
    try (Registry registry = manual().limit(Limit.QUEUES, 1).build()) {
      assertThrows(LimitReached.class, () -> registry.registerQueue("a.b.c"));
    }
  }

  @Test
  void withoutAListenerALimitGoesToTheJdksLog() {
    Logger logger = Logger.getLogger("schedmetrics");
    logger.setFilter(record -> !lines.add(record.getLevel() + " " + record.getMessage()));
    try (Registry registry = manual().limit(Limit.TASKS, 1).build()) {
      registry.cluster().reportTask("a", State.TASK_RUNNING);
      registry.cluster().reportTask("b", State.TASK_RUNNING);
    } finally {
      logger.setFilter(null);
    }
    assertTrue(lines.toString().contains("SEVERE a report was dropped"), lines.toString());
  }

  @Test
  void aListenerMayReportCloseAndThrowWhenItHearsOfALimit() {
    CompletableFuture<Registry> own = new CompletableFuture<>();
    own.complete(manual().limit(Limit.TASKS, 1).log((level, message) -> {
      lines.add("reported: " + own.join().cluster().reportTask("c", State.TASK_RUNNING));
      own.join().close();
      throw new IllegalStateException("a faulty listener");
    }).build());
    own.join().cluster().reportTask("a", State.TASK_RUNNING);
    assertFalse(own.join().cluster().reportTask("b", State.TASK_RUNNING));
    assertEquals("[reported: false]", lines.toString());
  }

  @Test
  void aListenerOnTheLibrarysThreadMayCloseTheExporterAndTheRegistry() throws Exception {
    CompletableFuture<Exporter> exporter = new CompletableFuture<>();
    CompletableFuture<Void> closed = new CompletableFuture<>();
    Registry registry = Registry.builder().history(Duration.ofMillis(5), 10).log((level, message) -> {
      exporter.join().close();
      exporter.join().registry.close();
      closed.complete(null);
    }).build();
    exporter.complete(registry.startExporter("127.0.0.1:0"));
    registry.cluster().countReleases(1);
    closed.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
  }

  @Test
  void theModelsBytesHaveALimitAndASweepGivesThemBack() {
    try (Registry registry = logged().limit(Limit.MODEL_BYTES, 4 << 20).build()) {
      Queue queue = registry.registerQueue("q");
      String padding = String.join("", Collections.nCopies(1000, "x"));
      int taken = 0;
      while (taken < 10_000 && queue.reportTask(taken + padding, State.TASK_RUNNING)) {
        taken++;
      }
      assertTrue(lines.toString().contains("max_model_bytes"), taken + " tasks, " + lines);
      assertEquals(taken, queue.sweepTasks(registry.mark(), null));
      assertTrue(queue.reportTask("again" + padding, State.TASK_RUNNING));
    }
  }

  @Test
  void aCounterThatIsWrittenAfterItsRemovalStaysChargedUntilItIsCollected() throws InterruptedException {
    try (Registry registry = manual().build()) {
      Family family = registry.declareFamily(Family.builder(Kind.COUNTER, "hits").labelNames("n").striped(true));
      DoubleSupplier used = () -> sample(registry, "sched_library_used", "limit", "series_bytes");
      List<Counter> counters = new ArrayList<>();
      IntStream.range(0, 1000).forEach(i -> counters.add(family.openCounter("n" + i)));
      double live = used.getAsDouble();
      counters.forEach(Counter::remove);
      counters.forEach(Counter::increment);
      assertTrue(used.getAsDouble() > live / 2, used.getAsDouble() + " of " + live);
      counters.clear();
      eventually("the freeing", () -> {
        Reclaimer.freeDead();
        return used.getAsDouble() < live / 10;
      });
    }
  }

  @Test
  void takingFromAnIdThatIsNotLiveIsCountedAndLogged() {
    try (Registry registry = logged().build()) {
      assertTrue(registry.cluster().reportTask(new Task().id("t").from("mistyped").state(State.TASK_RUNNING)));
      assertEquals(1, sample(registry, "sched_refused_total"));
      assertTrue(lines.toString().matches(".WARNING .*mistyped.*"), lines.toString());
    }
  }

  @Test
  void removingAPartitionsQueueFromTheClusterIsAnError() {
    try (Registry registry = manual().build()) {
      registry.registerPartition("big").registerQueue("root.a");
      refused(InvalidArgument.class, "partition", () -> registry.removeQueue("root.a"));
    }
  }

  @Test
  void aCountOfZeroIsAnError() {
    refused(InvalidArgument.class, "count must be positive", () -> new Task().count(0));
  }

  @Test
  void aTimerTakesNoNumberWithoutItsUnit() {
    assertThrows(NoSuchMethodException.class, () -> Timer.class.getMethod("record", long.class));
    assertFalse(Histogram.class.isAssignableFrom(Timer.class));
    try (Registry registry = manual().build()) {
      registry.openLatencyTimer("fit").record(250, MILLISECONDS);
      assertEquals(0.25, sample(registry, "sched_latency_seconds_sum"));
    }
  }

  @Test
  void aSampleThatWouldAddAQueueToItsParentIsAnError() {
    try (Registry registry = manual().build()) {
      registry.registerQueue("root.a").countAllocations(1);
      refused(InvalidArgument.class, "queue", () -> sample(registry, "sched_queue_allocations_total"));
    }
  }

  @Test
  void pendingMeansWaitingInAReport() {
    try (Registry registry = manual().build()) {
      Queue queue = registry.registerQueue("q");
      queue.reportTask("a", State.PENDING);
      queue.reportTask("b", State.PENDING, new ResourceSet());
      queue.reportTask(new Task().id("c").state(State.PENDING));
      queue.reportApp("a", State.PENDING);
      queue.reportApp(new App().id("b").state(State.PENDING));
      assertEquals(3, queue.readCount(Scope.OWN, State.TASK_PENDING).current());
      assertEquals(2, queue.readCount(Scope.OWN, State.APP_PENDING).current());
    }
  }
}
