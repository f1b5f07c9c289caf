package schedmetrics.hadoop;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import schedmetrics.Registry;
import schedmetrics.Sample;
import schedmetrics.SchedMetricsException;
import schedmetrics.View;

/**
 * Makes metrics2 sources for the beans of a registry that has {@link View#YARN}.
 *
 * <p>The sources share a snapshot, so that a sweep over all of them takes one. A new one is taken when one thread reads
 * a source a second time, or when the old one is a second old. So sweeps that overlap share theirs too.
 */
public final class Beans {
  private static final String PREFIX = "Hadoop:service=ResourceManager,name=";
  private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Registry registry;
  private final Map<String, List<Sample>> samplesOfSource = new HashMap<>();
  private final Map<String, String> sourceOfQueue = new HashMap<>();
  private final Map<Thread, Set<String>> alreadyRead = new WeakHashMap<>();
  private long takenAt;

  /**
   * Takes the first snapshot.
   *
   * @throws SchedMetricsException.InvalidArgument if the registry has another view
   */
  public Beans(Registry registry) {
    this.registry = Objects.requireNonNull(registry, "registry");
    takeSnapshot();
  }

  /** Returns a source for {@code CapacitySchedulerMetrics}. */
  public BeanSource scheduler() {
    return singleton("CapacitySchedulerMetrics");
  }

  /** Returns a source for {@code ClusterMetrics}. */
  public BeanSource cluster() {
    return singleton("ClusterMetrics");
  }

  /**
   * Returns a source for a queue's {@code QueueMetrics}. A queue that is newer than the snapshot costs another, so
   * register many queues before asking for their sources.
   *
   * @throws IllegalArgumentException if the registry has no such queue
   */
  public synchronized BeanSource queue(String path) {
    if (!sourceOfQueue.containsKey(path)) {
      takeSnapshot();
    }
    String source = sourceOfQueue.get(path);
    if (source == null) {
      throw new IllegalArgumentException("the registry has no queue \"" + path + "\"");
    }
    return new BeanSource(this, source, "QueueMetrics", "Queue", path);
  }

  private BeanSource singleton(String name) {
    return new BeanSource(this, name, name, name, "ResourceManager");
  }

  /** Empty once the queue or the registry is gone. */
  synchronized List<Sample> read(String source) {
    if (readByThisThread().contains(source) || System.nanoTime() - takenAt > FRESH_NANOS) {
      takeSnapshot();
    }
    readByThisThread().add(source);
    return samplesOfSource.getOrDefault(source, Collections.emptyList());
  }

  private Set<String> readByThisThread() {
    return alreadyRead.computeIfAbsent(Thread.currentThread(), absent -> new HashSet<>());
  }

  private void takeSnapshot() {
    samplesOfSource.clear();
    sourceOfQueue.clear();
    alreadyRead.clear();
    try {
      registry.visit(View.YARN, this::keep);
    } catch (SchedMetricsException.Gone closed) {
      // A sink's timer may race with a failover, and then finds no beans.
    }
    takenAt = System.nanoTime();
  }

  private void keep(Sample sample) {
    Map<String, String> labels = sample.labels();
    String source = labels.get("bean").substring(PREFIX.length());
    samplesOfSource.computeIfAbsent(source, absent -> new ArrayList<>()).add(sample);
    if (labels.containsKey("queue")) {
      sourceOfQueue.putIfAbsent(labels.get("queue"), source);
    }
  }
}
