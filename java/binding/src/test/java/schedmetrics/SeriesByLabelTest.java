package schedmetrics;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static schedmetrics.Support.SOAK;
import static schedmetrics.Support.assertAllocatesNothing;
import static schedmetrics.Support.eventually;
import static schedmetrics.Support.labels;
import static schedmetrics.Support.manual;
import static schedmetrics.Support.race;
import static schedmetrics.Support.sample;
import static schedmetrics.Support.samples;

import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import schedmetrics.SchedMetricsException.Gone;
import schedmetrics.SchedMetricsException.InvalidArgument;

class SeriesByLabelTest {
  private static final String[] NAMES = {"a", "b", "c", "d", "e"};

  private final Registry registry = manual().build();

  @AfterEach
  void close() {
    registry.close();
  }

  private Family counters(int labels) {
    return registry.declareFamily(
        Family.builder(Kind.COUNTER, "of" + labels).labelNames(Arrays.copyOf(NAMES, labels)).perQueue(true));
  }

  @Test
  void anyNumberOfValuesFindsItsSeriesAndAllocatesNothing() {
    Family[] families = IntStream.rangeClosed(0, 5).mapToObj(this::counters).toArray(Family[]::new);
    String[] none = {};
    String[] five = {"1", "2", "3", "4", "5"};
    assertAllocatesNothing(10_000, i -> {
      families[0].counters().get(none).increment();
      families[1].counters().get("1").increment();
      families[2].counters().get("1", "2").increment();
      families[3].counters().get("1", "2", "3").increment();
      families[5].counters().get(five).increment();
    });
    five[4] = "other";
    families[5].counters().get(five).increment();
    assertEquals(10_000, sample(registry, "sched_of0_total"));
    assertEquals(10_000, sample(registry, "sched_of3_total", "a", "1", "b", "2", "c", "3"));
    assertEquals(10_000, sample(registry, "sched_of5_total", "d", "4", "e", "5"));
    assertSame(families[1].counters().get("1"), families[1].counters().get(new String[] {new String("1")}));
    assertSame(families[2].counters().get("1", "2"), families[2].counters().get(new String[] {"1", "2"}));
    assertThrows(InvalidArgument.class, () -> families[2].counters().get("1"));
    assertThrows(NullPointerException.class, () -> families[1].counters().get("1", null));
  }

  @Test
  void eachKindHasItsLookup() {
    Queue queue = registry.registerQueue("q");
    Family sizes = registry.declareFamily(Family.builder(Kind.HISTOGRAM, "size").perQueue(true));
    sizes.histograms(queue).get().record(3);
    registry.findFamily("nodes").gauges().get("up").set(4);
    registry.findFamily("latency_seconds").timers().get("fit").record(Duration.ofNanos(5));
    assertEquals(3, sample(registry, "sched_queue_size_sum", "queue", "q"));
    assertEquals(4, sample(registry, "sched_nodes", "state", "up"));
    assertEquals(5, registry.openLatencyTimer("fit").read(Scope.OWN).sum());
    assertThrows(InvalidArgument.class, () -> sizes.counters().get());
  }

  @Test
  void aRemovedSeriesIsNeverGiven() {
    Family family = counters(1);
    List<Runnable> removals = Arrays.asList(() -> family.counters().get("x").remove(),
        () -> family.openCounter("x").remove(), () -> registry.findFamily("of1_total").removeSeries(labels("a", "x")));
    for (Runnable removal : removals) {
      Counter before = family.counters().get("x");
      before.add(10);
      removal.run();
      assertNotSame(before, family.counters().get("x"));
      family.counters().get("x").increment();
      assertEquals(1, sample(registry, "sched_of1_total"));
    }
  }

  @Test
  void aWriteByLabelSucceedsAfterItsQueueOrRegistryHasGone() {
    SeriesByLabel<Counter> ofQueue = counters(1).counters(registry.registerQueue("q"));
    SeriesByLabel<Timer> timers = registry.findFamily("latency_seconds").timers();
    ofQueue.get("x").increment();
    registry.removeQueue("q");
    registry.registerQueue("q");
    ofQueue.get("x").increment();
    assertEquals(0, samples(registry, View.NATIVE, "sched_queue_of1_total").size());

    registry.close();
    ofQueue.get("y").increment();
    timers.get("fit").record(Duration.ofNanos(1));
    timers.get("fit").remove();
    assertThrows(Gone.class, () -> timers.get("fit").read(Scope.OWN));
  }

  @Test
  void removedSeriesAreLetGoAsOthersCome() throws InterruptedException {
    SeriesByLabel<Counter> counters = counters(1).counters();
    WeakReference<Counter> first = new WeakReference<>(counters.get("first"));
    counters.get("first").remove();
    IntStream.range(0, 100).forEach(i -> counters.get("job" + i).remove());
    eventually("its collection", () -> first.get() == null);
    counters.get("last").increment();
    assertEquals(1, sample(registry, "sched_of1_total"));
  }

  @Test
  void valuesThatShareAHashStayApart() {
    SeriesByLabel<Counter> counters = counters(1).counters();
    for (int round = 0; round < 2; round++) {
      for (int i = 128; i < 256; i++) {
        counters.get(Integer.toBinaryString(i).replace("0", "Aa").replace("1", "BB")).increment();
      }
    }
    assertEquals(128, samples(registry, View.NATIVE, "sched_of1_total").stream().filter(it -> it.value() == 2).count());
  }

  @Test
  void racingLookupsLoseNoCountWhileOtherSeriesComeAndGo() throws Exception {
    int rounds = 20_000 * SOAK;
    Family family = counters(2);
    race(3, writer -> {
      for (int i = 0; i < rounds; i++) {
        family.counters().get("stays", "n" + i % 500).increment();
        family.counters().get("goes", "n" + i % 7).increment();
      }
    }, () -> {
      family.removeSeries(labels("a", "goes"));
      Thread.sleep(1);
      return null;
    });
    assertEquals(3.0 * rounds, sample(registry, "sched_of2_total", "a", "stays"));
  }
}
