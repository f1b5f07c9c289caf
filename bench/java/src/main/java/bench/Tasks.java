package bench;

import io.prometheus.metrics.core.datapoints.CounterDataPoint;
import io.prometheus.metrics.core.datapoints.GaugeDataPoint;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Gauge;
import io.prometheus.metrics.core.metrics.Histogram;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;
import schedmetrics.Batch;
import schedmetrics.Queue;
import schedmetrics.Registry;
import schedmetrics.Resource;
import schedmetrics.ResourceSet;
import schedmetrics.Scope;
import schedmetrics.State;
import schedmetrics.Task;

/** The work of bench/cpp/tasks.cpp: every task is made to wait, and their starts are timed in another order. */
public final class Tasks {
  private static final int TASKS = 100_000;
  private static final int BATCH = 256;
  private static final String QUEUE = "root.tenant0.queue0";
  private static final List<String> TYPES = List.of("memory", "vcore", "gpu");

  private Tasks() {}

  /** The tasks, and the untimed half of a round. */
  public abstract static class Starts extends Subject {
    final String[] ids = new String[TASKS];
    private final Random random = new Random(1);

    Starts() {
      Arrays.setAll(ids, i -> new UUID(random.nextLong(), random.nextLong()).toString());
    }

    abstract void makeWait(String id, double[] amounts);

    @Setup(Level.Invocation)
    public void makeAllWait() {
      for (String id : ids) {
        makeWait(id, new Random(id.hashCode()).ints(TYPES.size(), 1, 1_000_001).asDoubleStream().toArray());
      }
      Collections.shuffle(Arrays.asList(ids), random);
      // A scheduler is given a task's id afresh with each event, so it is not the map's own key.
      Arrays.setAll(ids, i -> new String(ids[i].toCharArray()));
    }
  }

  /** This library, with 256 reports to a call. */
  public static class Ours extends Starts {
    private final Registry registry = Registry.builder().build();
    private final Queue queue = registry.registerQueue(QUEUE);
    private final Resource[] types = TYPES.stream().map(registry::registerResource).toArray(Resource[]::new);
    private final Batch batch = registry.newBatch();
    private final Task task = new Task();

    @Override
    void makeWait(String id, double[] amounts) {
      ResourceSet set = new ResourceSet();
      for (int i = 0; i < types.length; i++) {
        set.add(types[i], amounts[i]);
      }
      queue.reportTask(id, State.TASK_PENDING, set);
    }

    @Benchmark
    @OperationsPerInvocation(TASKS)
    public void start(Caller caller) {
      for (String id : ids) {
        if (batch.add(queue, task.id(id).state(State.TASK_RUNNING)).size() == BATCH) {
          batch.report();
        }
      }
      batch.report();
      caller.calls += TASKS;
    }

    @Override
    double exported() {
      return queue.readCount(Scope.OWN, State.TASK_RUNNING).entered();
    }
  }

  /** A map and client_java: every child at hand, no lock for the map, no exemplars, and the leaf's series alone. */
  public static class Client extends Starts {
    private final Gauge resources =
        Gauge.builder().name("sched_queue_resource").labelNames("state", "resource").withoutExemplars().build();
    private final Gauge counts =
        Gauge.builder().name("sched_queue_tasks").labelNames("state").withoutExemplars().build();
    private final Counter entries =
        Counter.builder().name("sched_queue_tasks_entered_total").labelNames("state").withoutExemplars().build();
    private final Histogram waits =
        Histogram.builder().name("sched_queue_wait_seconds").classicOnly().withoutExemplars().build();
    private final Children pending = childrenOf("pending", "pending");
    private final Children running = childrenOf("running", "allocated");
    private final Map<String, Entry> live = new HashMap<>();

    private record Children(GaugeDataPoint tasks, CounterDataPoint entered, GaugeDataPoint[] resources) {}

    private static final class Entry {
      Children state;
      long since;
      double[] amounts;

      void add(double sign) {
        state.tasks.inc(sign);
        for (int i = 0; i < amounts.length; i++) {
          state.resources[i].inc(sign * amounts[i]);
        }
      }

      void enter(Children next, long now) {
        if (state != null) {
          add(-1);
        }
        state = next;
        since = now;
        state.entered.inc();
        add(1);
      }
    }

    private Children childrenOf(String state, String set) {
      Stream<GaugeDataPoint> byType = TYPES.stream().map(type -> resources.labelValues(set, type));
      return new Children(counts.labelValues(state), entries.labelValues(state), byType.toArray(GaugeDataPoint[]::new));
    }

    @Override
    void makeWait(String id, double[] amounts) {
      Entry entry = live.computeIfAbsent(id, absent -> new Entry());
      entry.amounts = entry.state == null ? amounts : entry.amounts;
      entry.enter(pending, System.nanoTime());
    }

    @Benchmark
    @OperationsPerInvocation(TASKS)
    public void start(Caller caller) {
      for (String id : ids) {
        Entry entry = live.get(id);
        long now = System.nanoTime();
        waits.observe((now - entry.since) / 1e9);
        entry.enter(running, now);
      }
      caller.calls += TASKS;
    }

    @Override
    double exported() {
      return waits.collect().getDataPoints().get(0).getCount();
    }
  }
}
