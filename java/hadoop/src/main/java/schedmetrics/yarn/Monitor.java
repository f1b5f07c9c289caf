package schedmetrics.yarn;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ha.HAServiceProtocol.HAServiceState;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.SchedulingEditPolicy;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;

/**
 * A monitor policy that changes nothing, and serves the scheduler's metrics. List it in
 * {@code yarn.resourcemanager.scheduler.monitor.policies}.
 *
 * <p>Hadoop makes a policy each time that it stands by, and runs it only while it is active.
 */
public final class Monitor implements SchedulingEditPolicy {
  private long intervalMillis = Settings.DEFAULT_INTERVAL_MILLIS;
  private RMContext context;
  /** Null if the plugin is off. */
  private Metrics metrics;
  private Term term;

  @Override
  public void init(Configuration configuration, RMContext rmContext, ResourceScheduler scheduler) {
    try {
      Settings.hideToken(configuration, rmContext.getYarnConfiguration());
      if (!(scheduler instanceof CapacityScheduler)) {
        throw new IllegalArgumentException("it needs the CapacityScheduler, not " + scheduler.getClass().getName());
      }
      Settings settings = new Settings(configuration);
      intervalMillis = settings.intervalMillis();
      context = rmContext;
      metrics = Metrics.ofProcess(settings, ((CapacityScheduler) scheduler).getResourceCalculator());
    } catch (Throwable failure) {
      Hooks.LOG.error("schedmetrics is off: {}", failure.toString().replaceAll("\\s*\n\\s*", " "));
      return;
    }
    // An active ResourceManager also makes policies, for the scheduler with which it validates a configuration.
    if (rmContext.getHAServiceState() != HAServiceState.ACTIVE) {
      Hooks.guard(metrics::standBy);
    }
  }

  @Override
  public void editSchedule() {
    if (metrics == null) {
      return;
    }
    Hooks.guard(() -> {
      if (term == null) {
        term = new Term(metrics, context, intervalMillis);
        Hooks.current = term;
        Publisher.install(context);
        History.install(context);
      }
      metrics.poll(term);
    });
  }

  @Override
  public long getMonitoringInterval() {
    return intervalMillis;
  }

  @Override
  public String getPolicyName() {
    return "schedmetrics";
  }
}
