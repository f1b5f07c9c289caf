package bench;

import io.prometheus.metrics.core.datapoints.DistributionDataPoint;
import io.prometheus.metrics.core.metrics.Histogram;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Recorder;
import org.apache.hadoop.metrics2.lib.MutableQuantiles;
import org.apache.hadoop.metrics2.util.SampleQuantiles;
import org.openjdk.jmh.annotations.Benchmark;
import schedmetrics.Registry;
import schedmetrics.Scope;
import schedmetrics.Timer;

/** Recording a latency. */
public final class Timers {
  private static final int VALUES = 65_536;
  /** From 10 microseconds to a second, evenly on a logarithmic scale. */
  private static final double[] SECONDS =
      new Random(1).doubles(VALUES, -5, 0).map(exponent -> Math.pow(10, exponent)).toArray();
  private static final long[] NANOS = Arrays.stream(SECONDS).mapToLong(seconds -> (long) (seconds * 1e9)).toArray();

  private Timers() {}

  private static int next(Subject.Caller caller) {
    return (int) caller.calls++ & VALUES - 1;
  }

  /** This library. */
  public static class Ours extends Subject {
    private final Timer timer = Registry.builder().build().openLatencyTimer("schedule");

    @Benchmark
    public void record(Caller caller) {
      timer.record(NANOS[next(caller)], TimeUnit.NANOSECONDS);
    }

    @Override
    double exported() {
      return timer.read(Scope.OWN).count();
    }
  }

  /** client_java at its quickest: the child cached, our classic buckets only, and no exemplars. */
  public static class Client extends Subject {
    private final Histogram family = Histogram.builder()
        .name("sched_latency_seconds")
        .labelNames("operation")
        .classicOnly()
        .classicUpperBounds(1e-5, 2.5e-5, 5e-5, 1e-4, 2.5e-4, 5e-4, 1e-3, 2.5e-3, 5e-3, 0.01, 0.025, 0.05, 0.1, 0.25,
            0.5, 1, 2.5, 5, 10, 25, 50, 100, 1000)
        .withoutExemplars()
        .build();
    private final DistributionDataPoint timer = family.labelValues("schedule");

    @Benchmark
    public void record(Caller caller) {
      timer.observe(SECONDS[next(caller)]);
    }

    @Override
    double exported() {
      return family.collect().getDataPoints().get(0).getCount();
    }
  }

  /** HdrHistogram with two digits, as precise as ours, and a fixed range, which is its quicker form. */
  public static class Hdr extends Subject {
    private final Recorder timer = new Recorder(1_000_000_000_000L, 2);

    @Benchmark
    public void record(Caller caller) {
      timer.recordValue(NANOS[next(caller)]);
    }

    @Override
    double exported() {
      return timer.getIntervalHistogram().getTotalCount();
    }
  }

  /** Hadoop's, with an interval that outlasts the fork. */
  public static class Hadoop extends Subject {
    private final MutableQuantiles timer = new MutableQuantiles("schedule", "latency", "ops", "nanos", 60);

    @Benchmark
    public void record(Caller caller) {
      timer.add(NANOS[next(caller)]);
    }

    @Override
    double exported() {
      return ((SampleQuantiles) timer.getEstimator()).getCount();
    }
  }
}
