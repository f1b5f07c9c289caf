package schedmetrics.hadoop;

import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.metrics2.MetricsSystem;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import schedmetrics.Registry;
import schedmetrics.SchedMetricsException;
import schedmetrics.Scope;
import schedmetrics.Timer;
import schedmetrics.View;

/** Stands in for Hadoop's class of this name. Recording takes no lock and allocates nothing. */
public final class CapacitySchedulerMetrics {
  private static Registry.Builder options = Registry.builder();
  private static volatile CapacitySchedulerMetrics instance;

  private final Registry registry;
  private final Timer allocate;
  private final Timer commitSuccess;
  private final Timer commitFailure;
  private final Timer nodeUpdate;
  private final Timer heartbeatInterval;
  private final MetricsSystem system = DefaultMetricsSystem.instance();
  private final BeanSource source;

  private CapacitySchedulerMetrics(Registry registry) {
    this.registry = registry;
    allocate = registry.openLatencyTimer("allocate");
    commitSuccess = registry.openLatencyTimer("commit_success");
    commitFailure = registry.openLatencyTimer("commit_failure");
    nodeUpdate = registry.openLatencyTimer("node_update");
    heartbeatInterval = registry.openLatencyTimer("node_heartbeat_interval");
    source = new Beans(registry).scheduler();
    source.register(system);
  }

  /** Sets the options of each registry that {@link #getMetrics} makes from now on. Their view becomes YARN's. */
  public static synchronized void configure(Registry.Builder builder) {
    options = Objects.requireNonNull(builder, "builder");
  }

  /** Returns the one instance. The first call, and the first after {@link #destroy}, makes and registers it. */
  public static CapacitySchedulerMetrics getMetrics() {
    CapacitySchedulerMetrics metrics = instance;
    return metrics != null ? metrics : create();
  }

  private static synchronized CapacitySchedulerMetrics create() {
    if (instance == null) {
      Registry registry = options.view(View.YARN).build();
      try {
        instance = new CapacitySchedulerMetrics(registry);
      } finally {
        if (instance == null) {
          registry.close();
        }
      }
    }
    return instance;
  }

  /** Removes the bean and closes the registry. An old reference still takes calls, which go nowhere. */
  public static synchronized void destroy() {
    CapacitySchedulerMetrics metrics = instance;
    instance = null;
    if (metrics != null) {
      metrics.system.unregisterSource(metrics.source.name());
      metrics.registry.close();
    }
  }

  /** Returns the registry, for queues, an exporter and the rest. {@link #destroy} closes it. */
  public Registry registry() {
    return registry;
  }

  /** Records the nanoseconds of a scheduling pass that allocated something. */
  public void addAllocate(long nanos) {
    allocate.record(nanos, TimeUnit.NANOSECONDS);
  }

  /** Records the nanoseconds of a proposal that was applied. */
  public void addCommitSuccess(long nanos) {
    commitSuccess.record(nanos, TimeUnit.NANOSECONDS);
  }

  /** Records the nanoseconds of a proposal that was rejected. */
  public void addCommitFailure(long nanos) {
    commitFailure.record(nanos, TimeUnit.NANOSECONDS);
  }

  /** Records the nanoseconds that a heartbeat took to handle. */
  public void addNodeUpdate(long nanos) {
    nodeUpdate.record(nanos, TimeUnit.NANOSECONDS);
  }

  /** Records the milliseconds since a node's previous heartbeat. */
  public void addSchedulerNodeHBInterval(long millis) {
    heartbeatInterval.record(millis, TimeUnit.MILLISECONDS);
  }

  /** Returns the allocations in the open window or, if it has none, in the last closed one. */
  public long getNumOfAllocates() {
    return recent(allocate);
  }

  /** As {@link #getNumOfAllocates}, for applied proposals. */
  public long getNumOfCommitSuccess() {
    return recent(commitSuccess);
  }

  /** As {@link #getNumOfAllocates}, for heartbeats. */
  public long getNumOfNodeUpdate() {
    return recent(nodeUpdate);
  }

  /** Returns the heartbeat intervals in the open window. */
  public long getNumOfSchedulerNodeHBInterval() {
    return count(heartbeatInterval, Scope.OPEN_WINDOW);
  }

  private static long recent(Timer timer) {
    long open = count(timer, Scope.OPEN_WINDOW);
    return open > 0 ? open : count(timer, Scope.LAST_WINDOW);
  }

  private static long count(Timer timer, Scope scope) {
    try {
      return timer.read(scope).count();
    } catch (SchedMetricsException.Gone destroyed) {
      return 0;
    }
  }
}
