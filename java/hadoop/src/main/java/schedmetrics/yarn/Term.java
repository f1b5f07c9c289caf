package schedmetrics.yarn;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplication;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerNode;
import schedmetrics.Reconcile;
import schedmetrics.State;

/** One period in which this ResourceManager is active, with one scheduler. */
final class Term {
  /** A scheduler that has nodes, and has handled none of their heartbeats for so many periods, is stuck. */
  private static final int MISSED_HEARTBEATS = 30;
  private static final long UNPOLLED_MILLIS = TimeUnit.MINUTES.toMillis(10);
  /** The figures are stale after so many intervals with no whole poll, and so much more for a pause of the JVM. */
  private static final int MISSED_POLLS = 5;
  private static final long PAUSE_MILLIS = TimeUnit.SECONDS.toMillis(10);

  final Metrics metrics;
  final RMContext context;
  final CapacityScheduler scheduler;
  final Nodes nodes;
  final long startMillis = System.currentTimeMillis();

  private final long stuckMillis;
  private final long overdueNanos;
  private final long abandonedNanos;
  private final Map<ApplicationId, Application> applications = new ConcurrentHashMap<>();
  private volatile long polledAt = System.nanoTime();
  private boolean hasSwept;
  private boolean hearsLatencies = true;

  Term(Metrics metrics, RMContext context, long intervalMillis) {
    this.metrics = metrics;
    this.context = context;
    scheduler = (CapacityScheduler) context.getScheduler();
    stuckMillis = MISSED_HEARTBEATS * context.getYarnConfiguration().getLong(
        YarnConfiguration.RM_NM_HEARTBEAT_INTERVAL_MS, YarnConfiguration.DEFAULT_RM_NM_HEARTBEAT_INTERVAL_MS);
    nodes = new Nodes(metrics, context);
    overdueNanos = TimeUnit.MILLISECONDS.toNanos(MISSED_POLLS * intervalMillis + PAUSE_MILLIS);
    abandonedNanos = TimeUnit.MILLISECONDS.toNanos(intervalMillis + UNPOLLED_MILLIS);
  }

  /** Hadoop does not tell a policy that it was removed. Events must then stop, since only a poll frees memory. */
  boolean isPolled() {
    return System.nanoTime() - polledAt < abandonedNanos;
  }

  boolean isOverdue() {
    return System.nanoTime() - polledAt > overdueNanos;
  }

  /** Hadoop reads the property anew for each container, and so must this. */
  boolean publishesGrants() {
    return context.getYarnConfiguration().getBoolean(
        YarnConfiguration.APPLICATION_HISTORY_SAVE_NON_AM_CONTAINER_META_INFO, true);
  }

  void withContainer(RMContainer container, BiConsumer<Application, RMContainer> use) {
    if (Application.isGuaranteed(container)) {
      ApplicationId id = container.getApplicationAttemptId().getApplicationId();
      withApplication(id, application -> use.accept(application, container));
    }
  }

  /** Does nothing if the scheduler does not have the application. */
  void withApplication(ApplicationId id, Consumer<Application> use) {
    SchedulerApplication<FiCaSchedulerApp> scheduled = scheduler.getSchedulerApplications().get(id);
    RMApp submitted = context.getRMApps().get(id);
    if (scheduled != null && submitted != null) {
      Application application = applications.computeIfAbsent(id, absent -> new Application(this, submitted, scheduled));
      Metrics.tolerateRefusal(() -> use.accept(application));
    }
  }

  /** This comes before the scheduler drops the application, so one that it lacks was never accepted. */
  void finished(RMApp app, RMAppState state) {
    if (scheduler.getSchedulerApplications().containsKey(app.getApplicationId())) {
      withApplication(app.getApplicationId(), application -> application.finished(state));
    } else if (state == RMAppState.FAILED && app.getSubmitTime() >= startMillis) {
      metrics.registry.cluster().moveCount(null, State.APP_REJECTED, 1);
    }
  }

  void poll() {
    polledAt = System.nanoTime();
    Reconcile list = metrics.registry.cluster().reconcile();
    Runnable removeQueues = metrics.queues.poll(scheduler, context.getNodeLabelManager());

    long start = System.nanoTime();
    List<FiCaSchedulerNode> scheduled = scheduler.getNodeTracker().getAllNodes();
    metrics.lockTimer.record(System.nanoTime() - start, TimeUnit.NANOSECONDS);
    nodes.poll(scheduled);
    pollLatencies(!scheduled.isEmpty());

    Map<ApplicationId, ?> live = scheduler.getSchedulerApplications();
    live.keySet().forEach(id -> withApplication(id, application -> application.poll(list)));
    applications.keySet().removeIf(id -> !live.containsKey(id));

    // A sweep is the pulse that the alerts look for, so a stuck scheduler gets none.
    long quietMillis = System.currentTimeMillis() - Math.max(startMillis, scheduler.getLastNodeUpdateTime());
    if (scheduled.isEmpty() || quietMillis < stuckMillis) {
      sweep(list);
    }
    Metrics.tolerateRefusal(list::close);
    removeQueues.run();
    polledAt = System.nanoTime();
  }

  /** A ResourceManager that was built with other timers has all but these. */
  private void pollLatencies(boolean hasNodes) {
    try {
      if (hearsLatencies) {
        Latencies.poll(metrics.registry, hasNodes);
      }
    } catch (ReflectiveOperationException | LinkageError failure) {
      hearsLatencies = false;
      Hooks.LOG.warn("schedmetrics cannot hear the scheduler's latencies: {}", failure.toString());
    }
  }

  /** What is left of an earlier term is forgotten, since it did not end here. */
  private void sweep(Reconcile list) {
    list.sweepTasks(hasSwept ? State.TASK_LOST : null);
    list.sweepApps(hasSwept ? State.APP_COMPLETED : null);
    metrics.registry.cluster().sweepNodes(list.mark());
    hasSwept = true;
  }
}
