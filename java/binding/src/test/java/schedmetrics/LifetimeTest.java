package schedmetrics;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static schedmetrics.Support.SOAK;
import static schedmetrics.Support.eventually;
import static schedmetrics.Support.manual;
import static schedmetrics.Support.race;
import static schedmetrics.Support.sample;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import schedmetrics.SchedMetricsException.Gone;

class LifetimeTest {
  private static boolean freedDownTo(int handles) {
    for (int i = 0; i < 1000; i++) {
      Reclaimer.freeDead();
    }
    return Reclaimer.unfreed() <= handles;
  }

  @Test
  void afterCloseWritesSucceedAndQuestionsAreGone() {
    Registry registry = manual().build();
    Queue queue = registry.registerQueue("q");
    Resource cpu = registry.registerResource("cpu");
    Timer timer = registry.openLatencyTimer("fit");
    Family nodes = registry.findFamily("nodes");
    registry.close();
    registry.close();

    timer.record(1, NANOSECONDS);
    registry.countMessage("m");
    registry.removeQueue("q");
    registry.cluster().setResource(State.TOTAL, cpu, 1);
    assertTrue(queue.reportTask("t", State.TASK_RUNNING));
    assertThrows(Gone.class, () -> queue.readTotals(Scope.OWN));
    assertThrows(Gone.class, () -> registry.registerQueue("q"));
    assertThrows(Gone.class, () -> nodes.openGauge("up"));
    assertThrows(Gone.class, () -> registry.render("/metrics"));
  }

  @Test
  void aSecondRegistryLeavesTheFirstAlone() {
    try (Registry first = manual().build()) {
      first.registerQueue("root.a").countAllocations(1);
      String page = first.render("/metrics");
      try (Registry second = manual().build()) {
        second.registerQueue("root.a").countAllocations(5);
      }
      assertEquals(page, first.render("/metrics"));
    }
  }

  @Test
  void aPartKeepsItsRegistryOpen() {
    Queue queue = manual().build().registerQueue("q");
    System.gc();
    freedDownTo(0);
    queue.countAllocations(1);
    assertEquals(1, queue.readTotals(Scope.OWN).allocations());
  }

  @Test
  void aRegistryThatWasNeverClosedIsClosedWhenCollected() throws InterruptedException {
    List<String> lines = new ArrayList<>();
    WeakReference<Object> heldByTheLibrary = new WeakReference<>(lines);
    logTo(lines);
    lines = null;
    eventually("the release of the log", () -> freedDownTo(Integer.MAX_VALUE) && heldByTheLibrary.get() == null);
  }

  private static void logTo(List<String> lines) {
    Registry.builder().history().log((level, message) -> lines.add(message)).build();
  }

  /** Each object is garbage from the moment that its one call begins. */
  @Test
  void collectionsDuringCallsFreeNoHandleInUse() throws Exception {
    int rounds = 3000 * SOAK;
    int before = Reclaimer.unfreed();
    try (Registry registry = manual().build()) {
      Family hits = registry.declareFamily(Family.builder(Kind.COUNTER, "hits").summed(true));
      race(3, writer -> {
        for (int i = 0; i < rounds; i++) {
          hits.openCounter(registry.registerQueue("q")).increment();
          registry.openLatencyTimer("fit").record(i, NANOSECONDS);
          registry.registerQueue("q").countAllocations(1);
        }
      }, () -> {
        System.gc();
        Thread.sleep(20);
        return freedDownTo(0);
      });
      assertEquals(3.0 * rounds, sample(registry, "sched_hits_total"));
      assertEquals(3.0 * rounds, sample(registry, "sched_allocations_total"));
      assertEquals(3L * rounds, registry.openLatencyTimer("fit").read(Scope.OWN).count());
      eventually("the freeing of every dead handle", () -> freedDownTo(before + 3));
    }
  }

  @Test
  void aRegistryOutlivesACallThatWasItsLastUse() {
    AtomicReference<WeakReference<Registry>> registry = new AtomicReference<>();
    AtomicInteger visited = new AtomicInteger();
    remembered(registry).visit(View.NATIVE, sample -> {
      if (visited.incrementAndGet() < 3) {
        System.gc();
        assertNotEquals(null, registry.get().get());
      }
    });
    assertTrue(visited.get() > 3);
  }

  private static Registry remembered(AtomicReference<WeakReference<Registry>> memory) {
    Registry registry = manual().build();
    memory.set(new WeakReference<>(registry));
    return registry;
  }
}
