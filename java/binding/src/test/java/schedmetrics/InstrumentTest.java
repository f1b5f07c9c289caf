package schedmetrics;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static schedmetrics.Support.assertAllocatesNothing;
import static schedmetrics.Support.labels;
import static schedmetrics.Support.manual;
import static schedmetrics.Support.refused;
import static schedmetrics.Support.sample;
import static schedmetrics.Support.samples;

import java.time.Duration;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import schedmetrics.SchedMetricsException.Conflict;
import schedmetrics.SchedMetricsException.InvalidArgument;
import schedmetrics.SchedMetricsException.NotFound;

class InstrumentTest {
  private final Registry registry = manual().build();

  @AfterEach
  void close() {
    registry.close();
  }

  @Test
  void aDeclarationCarriesEveryField() {
    Family sizes = registry.declareFamily(Family.builder(Kind.HISTOGRAM, "size").help("Sizes.").unit("bytes")
        .labelNames("pool").buckets(10, 20).striped(true).quantiles(false));
    Histogram histogram = sizes.openHistogram("p");
    LongStream.of(10, 11, 500).forEach(histogram::record);
    Sample sample = samples(registry, View.NATIVE, "sched_size_bytes").get(0);
    assertEquals("HISTOGRAM Sizes. bytes {pool=p} 521.0 3 {10.0=1, 20.0=2}", sample.kind() + " " + sample.help() + " "
        + sample.unit() + " " + sample.labels() + " " + sample.value() + " " + sample.count() + " " + sample.buckets());
    assertThrows(InvalidArgument.class, () -> histogram.read(Scope.OWN, 0.5));
    assertThrows(InvalidArgument.class, () -> sizes.openCounter("p"));
    assertThrows(InvalidArgument.class, () -> Family.builder(Kind.HISTOGRAM, "h").buckets(Long.MIN_VALUE));
    assertThrows(Conflict.class, () -> registry.declareFamily(Family.builder(Kind.GAUGE, "size_bytes_count")));
  }

  @Test
  void seriesOfQueuesAreSummedAndRemoved() {
    Queue a = registry.registerQueue("root.a");
    Family hits = registry.declareFamily(Family.builder(Kind.COUNTER, "hits").labelNames("node").summed(true));
    Family heat = registry.declareFamily(Family.builder(Kind.GAUGE, "heat").perQueue(true));
    Family fit = registry.declareFamily(Family.builder(Kind.TIMER, "fit").summed(true).buckets(Duration.ofSeconds(2)));
    hits.openCounter(a, "n1").add(2);
    hits.openCounter(a, "n2").increment();
    heat.openGauge(a).set(1);
    fit.openTimer(a).record(Duration.ofSeconds(1));
    assertEquals(2, hits.openCounter("n1").read(Scope.SUBTREE));
    assertEquals(1, sample(registry, "sched_queue_heat"));
    assertEquals("{2.0=1}", samples(registry, View.NATIVE, "sched_fit_seconds").get(0).buckets().toString());

    hits.removeSeries(a, labels("node", "n1"));
    assertEquals(1, sample(registry, "sched_queue_hits_total", "queue", "root.a"));
    heat.removeSeries(labels());
    assertThrows(NotFound.class, () -> sample(registry, "sched_queue_heat"));
    registry.removeQueue("root.a");
    assertFalse(registry.render("/metrics").contains("root.a"));
  }

  @Test
  void aBadNumberIsCountedAndNotThrown() {
    Gauge gauge = registry.findFamily("nodes").openGauge("up");
    gauge.set(1_700_000_000);
    gauge.add(1);
    gauge.set(Double.NaN);
    Counter counter = registry.openMessageCounter("m");
    Timer timer = registry.openLatencyTimer("fit");
    for (long negative : new long[] {-1, Long.MIN_VALUE}) {
      counter.add(negative);
      timer.record(negative, NANOSECONDS);
    }
    assertEquals(1_700_000_001, gauge.read(Scope.OWN));
    assertEquals(0, counter.read(Scope.OWN) | timer.read(Scope.OWN).count());
    assertEquals(5, sample(registry, "sched_refused_total", "reason", "invalid_number"));
  }

  @Test
  void aMillionRecordingsCountAMillionAndAllocateNothing() {
    Timer timer = registry.openLatencyTimer("fit");
    Counter counter = registry.openMessageCounter("m");
    Gauge gauge = registry.findFamily("nodes").openGauge("up");
    Queue queue = registry.registerQueue("q");
    ResourceSet set = new ResourceSet();
    Resource cpu = registry.registerResource("cpu");
    assertAllocatesNothing(1_000_000, i -> {
      timer.record(i % 50 == 0 ? 10_000 : 5_000_000_000L, NANOSECONDS);
      counter.increment();
      gauge.add(1);
    });
    assertAllocatesNothing(20_000, i -> {
      queue.reportTask("t", State.TASK_RUNNING, set.clear().add(cpu, i));
      registry.countMessage("by name");
    });
    Summary summary = timer.read(Scope.OWN, 0.01, 0.5, 0.99);
    assertArrayEquals(new double[] {1e6, 1e6, 1e6, 4.9000002e15},
        new double[] {summary.count(), counter.read(Scope.OWN), gauge.read(Scope.OWN), summary.sum()});
    assertEquals(10_000, summary.quantiles()[0], 110);
    assertArrayEquals(new double[] {5e9, 5e9}, Arrays.copyOfRange(summary.quantiles(), 1, 3), 5.5e7);
  }

  @Test
  void fractionsAreKeptBesideWholeNumbers() {
    Counter cost = registry.declareFamily(Family.builder(Kind.COUNTER, "cost").striped(true)).openCounter();
    Histogram ratio =
        registry.declareFamily(Family.builder(Kind.HISTOGRAM, "ratio").fractionalBuckets(0.5, 1)).openHistogram();
    Histogram whole = registry.declareFamily(Family.builder(Kind.HISTOGRAM, "whole")).openHistogram();
    cost.add(2);
    cost.add(0.1);
    cost.add(0.2);
    ratio.record(0.25);
    ratio.record(1);
    for (double bad : new double[] {Double.NaN, Double.POSITIVE_INFINITY, -0.5}) {
      cost.add(bad);
      ratio.record(bad);
    }
    whole.record(0.5);
    assertEquals("2 2.3", cost.read(Scope.OWN) + " " + cost.readDouble(Scope.OWN));
    assertEquals(0.25, ratio.read(Scope.OWN, 0.1).quantiles()[0], 0.003);
    Testing.assertPage(registry, "sched_ratio_bucket{le=\"0.5\"} 1", "sched_ratio_bucket{le=\"1\"} 2",
        "sched_ratio_bucket{le=\"+Inf\"} 2", "sched_ratio_sum 1.25", "sched_whole_count 0");
    assertEquals(7, sample(registry, "sched_refused_total", "reason", "invalid_number"));
    assertThrows(InvalidArgument.class,
        () -> registry.declareFamily(Family.builder(Kind.HISTOGRAM, "h").fractionalBuckets(Double.NaN)));
    assertThrows(InvalidArgument.class,
        () -> registry.declareFamily(Family.builder(Kind.TIMER, "t").fractionalBuckets(0.5)));
  }

  @Test
  void theTestHelpersSayWhatDiffers() {
    registry.countMessage("ping");
    assertEquals(1, Testing.value(registry, "sched_messages_total{type=\"ping\"}"));
    refused(NotFound.class, "ping", () -> Testing.value(registry, "sched_messages_total{type=\"pong\"}"));
    refused(InvalidArgument.class, "no sample", () -> Testing.assertPage(registry, "no sample"));
    String difference = assertThrows(AssertionError.class,
        () -> Testing.assertPage(registry, "sched_messages_total{type=\"ping\"} 2")).getMessage();
    assertTrue(difference.matches("(?s).*\n- ?sched_messages_total.* 2\n\\+ ?sched_messages_total.* 1.*"), difference);
  }

  @Test
  void aSpanRecordsOnce() throws InterruptedException {
    Timer timer = registry.openLatencyTimer("fit");
    Timer.Span span = timer.start();
    Thread.sleep(5);
    span.close();
    span.close();
    assertEquals(1, timer.read(Scope.OWN).count());
    assertTrue(timer.read(Scope.OWN).sum() >= 4e6);
  }
}
