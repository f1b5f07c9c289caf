package bench;

import io.prometheus.metrics.core.metrics.Counter;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import schedmetrics.Family;
import schedmetrics.Kind;
import schedmetrics.Registry;

/** Finding one of 1,000 counters by its two labels, and adding 1. */
public final class Labels {
  private static final int SERIES = 1000;
  // A hundred nodes by ten reasons. A host keeps such strings, so their hashes are known after the first use.
  private static final String[] NODES = values(series -> "node" + series / 10);
  private static final String[] REASONS = values(series -> "reason" + series % 10);

  private Labels() {}

  private static String[] values(IntFunction<String> ofSeries) {
    return IntStream.range(0, SERIES).mapToObj(ofSeries).map(String::intern).toArray(String[]::new);
  }

  private static int next(Subject.Caller caller) {
    return (int) (caller.calls++ % SERIES);
  }

  /** This library. */
  public static class Ours extends Subject {
    private final Registry registry = Registry.builder().build();
    private final Family family =
        registry.declareFamily(Family.builder(Kind.COUNTER, "retries").labelNames("node", "reason"));

    @Benchmark
    public void add(Caller caller) {
      int series = next(caller);
      family.counters().get(NODES[series], REASONS[series]).increment();
    }

    @Override
    double exported() {
      return registry.readSample("sched_retries_total", Map.of());
    }
  }

  /** client_java, with no exemplars. */
  public static class Client extends Subject {
    private final Counter family =
        Counter.builder().name("sched_retries_total").labelNames("node", "reason").withoutExemplars().build();

    @Benchmark
    public void add(Caller caller) {
      int series = next(caller);
      family.labelValues(NODES[series], REASONS[series]).inc();
    }

    @Override
    double exported() {
      return family.collect().getDataPoints().stream().mapToDouble(point -> point.getValue()).sum();
    }
  }
}
