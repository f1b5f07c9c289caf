package bench;

import io.prometheus.metrics.core.datapoints.CounterDataPoint;
import io.prometheus.metrics.core.metrics.Counter;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.openjdk.jmh.annotations.Benchmark;
import schedmetrics.Registry;

/** Adding 1 to a counter. */
public final class Counters {
  private Counters() {}

  /** This library. */
  public static class Ours extends Subject {
    private final Registry registry = Registry.builder().build();
    private final schedmetrics.Counter counter = registry.openMessageCounter("heartbeat");

    @Benchmark
    public void add(Caller caller) {
      caller.calls++;
      counter.increment();
    }

    @Override
    double exported() {
      return registry.readSample("sched_messages_total", Map.of());
    }
  }

  /** client_java, with the child cached and no exemplars. */
  public static class Client extends Subject {
    private final Counter family =
        Counter.builder().name("sched_messages_total").labelNames("type").withoutExemplars().build();
    private final CounterDataPoint counter = family.labelValues("heartbeat");

    @Benchmark
    public void add(Caller caller) {
      caller.calls++;
      counter.inc();
    }

    @Override
    double exported() {
      return family.collect().getDataPoints().get(0).getValue();
    }
  }

  /** The JDK's own. */
  public static class Adder extends Subject {
    private final LongAdder counter = new LongAdder();

    @Benchmark
    public void add(Caller caller) {
      caller.calls++;
      counter.increment();
    }

    @Override
    double exported() {
      return counter.sum();
    }
  }
}
