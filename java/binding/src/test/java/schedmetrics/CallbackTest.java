package schedmetrics;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static schedmetrics.Support.PATIENCE_SECONDS;
import static schedmetrics.Support.START;
import static schedmetrics.Support.eventually;
import static schedmetrics.Support.labels;
import static schedmetrics.Support.manual;
import static schedmetrics.Support.sample;
import static schedmetrics.Support.samples;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.DoubleSupplier;
import org.junit.jupiter.api.Test;
import schedmetrics.SchedMetricsException.Conflict;
import schedmetrics.SchedMetricsException.Gone;

class CallbackTest {
  private static Family gauges(Registry registry) {
    return registry.declareFamily(Family.builder(Kind.GAUGE, "pulled").labelNames("which").perQueue(true));
  }

  private static Registry patient() {
    return manual().pullTimeout(Duration.ofSeconds(PATIENCE_SECONDS)).build();
  }

  @Test
  void aSupplierRunsOnADaemonThreadThatIsThenDetached() throws InterruptedException {
    AtomicReference<Thread> worker = new AtomicReference<>();
    try (Registry registry = patient()) {
      gauges(registry).openPullGauge(() -> {
        worker.set(Thread.currentThread());
        registry.setNodes("up", 4);
        return 2.5;
      }, "a");
      System.gc();
      Reclaimer.freeDead();
      assertEquals(2.5, sample(registry, "sched_pulled"));
      assertEquals(4, sample(registry, "sched_nodes"));
    }
    assertNotSame(Thread.currentThread(), worker.get());
    assertTrue(worker.get().isDaemon());
    eventually("the worker's end", () -> !worker.get().isAlive());
  }

  @Test
  void aSupplierHasTheContextClassLoaderOfTheThreadThatOpenedIt() {
    AtomicReference<ClassLoader> seen = new AtomicReference<>();
    ClassLoader own = new ClassLoader() {};
    try (Registry registry = patient()) {
      ClassLoader previous = ContextLoader.swap(own);
      gauges(registry).openPullGauge(() -> {
        seen.set(Thread.currentThread().getContextClassLoader());
        return 1;
      }, "a");
      ContextLoader.swap(previous);
      registry.render("/metrics");
    }
    assertSame(own, seen.get());
  }

  @Test
  void aScrapersTimeoutShortensTheWaitForASupplier() throws IOException {
    Semaphore stuck = new Semaphore(0);
    try (Registry registry = patient()) {
      gauges(registry).openPullGauge(() -> {
        stuck.acquireUninterruptibly();
        return 1;
      }, "stuck");
      long start = System.nanoTime();
      registry.respond("GET", "/metrics", labels("X-Prometheus-Scrape-Timeout-Seconds", "0.1")::get,
          (status, headers) -> new ByteArrayOutputStream());
      assertTrue(Duration.ofNanos(System.nanoTime() - start).getSeconds() < PATIENCE_SECONDS / 2);
    } finally {
      stuck.release();
    }
  }

  private static double recurse() {
    return recurse() + 1;
  }

  @Test
  void aSupplierThatThrowsCostsOnlyItsOwnSeries() {
    try (Registry registry = patient()) {
      Family family = gauges(registry);
      family.openPullGauge(() -> Double.parseDouble("no number"), "throws");
      family.openPullGauge(CallbackTest::recurse, "overflows");
      family.openPullGauge(() -> 1, "works");
      assertEquals("[sched_pulled{which=works} 1.0]", samples(registry, View.NATIVE, "sched_pulled").toString());
      assertEquals(2, sample(registry, "sched_pull_failures_total"));
    }
  }

  @Test
  void aStuckSupplierHoldsUpNeitherAPageNorAClose() {
    Semaphore stuck = new Semaphore(0);
    try (Registry registry = manual().pullTimeout(Duration.ofMillis(20)).build()) {
      PullGauge gauge = gauges(registry).openPullGauge(() -> {
        stuck.acquireUninterruptibly();
        return 1;
      }, "stuck");
      assertFalse(registry.render("/metrics").contains("stuck"));
      gauge.close();
      gauge.close();
    } finally {
      stuck.release();
    }
  }

  @Test
  void aSupplierMayCloseItsGaugeAndItsRegistry() {
    Registry registry = patient();
    AtomicReference<PullGauge> gauge = new AtomicReference<>();
    gauge.set(gauges(registry).openPullGauge(() -> {
      registry.close();
      gauge.get().close();
      return 1;
    }, "a"));
    assertThrows(Gone.class, () -> {
      registry.render("/metrics");
      eventually("the close", () -> registry.render("/metrics").isEmpty());
    });
  }

  @Test
  void aSupplierIsLetGoHoweverItsSeriesEnds() throws InterruptedException {
    for (int ending = 0; ending < 5; ending++) {
      Registry registry = patient();
      Family family = gauges(registry);
      double value = ending;
      DoubleSupplier supplier = () -> value;
      WeakReference<DoubleSupplier> kept = new WeakReference<>(supplier);
      PullGauge gauge = family.openPullGauge(registry.registerQueue("q"), ending == 4 ? () -> 0 : supplier, "a");
      assertEquals(ending % 4, sample(registry, "sched_queue_pulled"));
      Runnable[] endings = {gauge::close, () -> registry.removeQueue("q"), () -> family.removeSeries(labels()),
        registry::close, refusal(family, registry.registerQueue("q"), supplier)};
      endings[ending].run();
      endings = null;
      supplier = null;
      gauge = null;
      eventually("ending " + ending, () -> kept.get() == null);
      registry.close();
    }
  }

  private static Runnable refusal(Family family, Queue queue, DoubleSupplier supplier) {
    return () -> assertThrows(Conflict.class, () -> family.openPullGauge(queue, supplier, "a"));
  }

  @Test
  void theLogIsHeardFromTheTickerEvenIfItThrows() throws InterruptedException {
    List<String> lines = new CopyOnWriteArrayList<>();
    AtomicReference<Thread> ticker = new AtomicReference<>();
    AtomicReference<ClassLoader> loader = new AtomicReference<>();
    Registry.Builder options = Registry.builder().history(Duration.ofMillis(5), 10).log((level, message) -> {
      ticker.set(Thread.currentThread());
      loader.set(Thread.currentThread().getContextClassLoader());
      lines.add(level + " " + message);
      throw new IllegalStateException("a faulty listener");
    });
    try (Registry registry = options.build()) {
      registry.cluster().countReleases(3);
      eventually("a log line", () -> !lines.isEmpty());
      registry.cluster().countAllocations(3);
      eventually("a later record", () -> registry.readHistory().stream().allMatch(it -> it.containers() == 0));
    }
    assertTrue(lines.get(0).startsWith("WARNING") && lines.get(0).contains("-3"), lines.get(0));
    assertTrue(ticker.get().isDaemon());
    assertSame(Thread.currentThread().getContextClassLoader(), loader.get());
    eventually("the ticker's end", () -> !ticker.get().isAlive());
  }

  @Test
  void aLogThatThrowsDoesNotFailTheCallThatRanIt() {
    AtomicInteger lines = new AtomicInteger();
    try (Registry registry = manual().history().log((level, message) -> {
      lines.incrementAndGet();
      throw new IllegalStateException("a faulty listener");
    }).build()) {
      registry.cluster().countReleases(1);
      registry.setTime(START.plusSeconds(60));
      assertEquals(1, lines.get());
    }
  }
}
