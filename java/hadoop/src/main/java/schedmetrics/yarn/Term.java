package schedmetrics.yarn;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplication;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerNode;
import schedmetrics.Queue;
import schedmetrics.State;

/** One period in which this ResourceManager is active, with one scheduler. */
final class Term {
  /** A scheduler that has nodes, and has handled none of their heartbeats for so many periods, is stuck. */
  private static final int MISSED_HEARTBEATS = 30;
  private static final long UNPOLLED_MILLIS = TimeUnit.MINUTES.toMillis(10);

  final Metrics metrics;
  final RMContext context;
  final CapacityScheduler scheduler;
  final long startMillis = System.currentTimeMillis();

  private final long stuckMillis;
  private final long abandonedNanos;
  private final Map<ApplicationId, Application> applications = new ConcurrentHashMap<>();
  private volatile long polledAt = System.nanoTime();
  private boolean hasSwept;

  Term(Metrics metrics, RMContext context, long intervalMillis) {
    this.metrics = metrics;
    this.context = context;
    scheduler = (CapacityScheduler) context.getScheduler();
    stuckMillis = MISSED_HEARTBEATS * context.getYarnConfiguration().getLong(
        YarnConfiguration.RM_NM_HEARTBEAT_INTERVAL_MS, YarnConfiguration.DEFAULT_RM_NM_HEARTBEAT_INTERVAL_MS);
    abandonedNanos = TimeUnit.MILLISECONDS.toNanos(intervalMillis + UNPOLLED_MILLIS);
  }

  /** Hadoop does not tell a policy that it was removed. Events must then stop, since only a poll frees memory. */
  boolean isPolled() {
    return System.nanoTime() - polledAt < abandonedNanos;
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
    long mark = metrics.registry.mark();
    Runnable removeQueues = metrics.queues.poll(scheduler, context.getNodeLabelManager());

    long start = System.nanoTime();
    List<FiCaSchedulerNode> nodes = scheduler.getNodeTracker().getAllNodes();
    metrics.lockTimer.record(System.nanoTime() - start, TimeUnit.NANOSECONDS);
    Nodes.poll(metrics, context, nodes);

    Map<ApplicationId, ?> live = scheduler.getSchedulerApplications();
    live.keySet().forEach(id -> withApplication(id, Application::poll));
    applications.keySet().removeIf(id -> !live.containsKey(id));

    // A sweep is the pulse that the alerts look for, so a stuck scheduler gets none.
    long quietMillis = System.currentTimeMillis() - Math.max(startMillis, scheduler.getLastNodeUpdateTime());
    if (nodes.isEmpty() || quietMillis < stuckMillis) {
      sweep(mark);
    }
    removeQueues.run();
  }

  /** What is left of an earlier term is forgotten, since it did not end here. */
  private void sweep(long mark) {
    Queue cluster = metrics.registry.cluster();
    cluster.sweepTasks(mark, hasSwept ? State.TASK_LOST : null);
    cluster.sweepApps(mark, hasSwept ? State.APP_COMPLETED : null);
    cluster.sweepNodes(mark);
    hasSwept = true;
  }
}
