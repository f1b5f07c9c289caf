package schedmetrics.yarn;

import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSAMContainerLaunchDiagnosticsConstants;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.SchedulingMode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.UsersManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.util.resource.Resources;
import schedmetrics.Cause;

/**
 * Why an application's asks wait, where YARN knows. It takes Hadoop's locks, so the caller must hold none. It does not
 * name the class of leaf queues, which differs between Hadoop's versions.
 */
final class Causes {
  private Causes() {}

  static Cause of(CapacityScheduler scheduler, RMApp app, FiCaSchedulerApp attempt, String label) {
    if (!attempt.isRunnable()) {
      return Cause.QUEUE_LIMIT;
    }
    RMAppAttempt launching = attempt.isWaitingForAMContainer() ? app.getCurrentAppAttempt() : null;
    String diagnostics = launching == null ? "" : launching.getDiagnostics();
    if (diagnostics.contains(CSAMContainerLaunchDiagnosticsConstants.QUEUE_AM_RESOURCE_LIMIT_EXCEED)) {
      return Cause.QUEUE_LIMIT;
    }
    if (diagnostics.contains(CSAMContainerLaunchDiagnosticsConstants.USER_AM_RESOURCE_LIMIT_EXCEED)
        || isOverUserLimit(scheduler, attempt, label)) {
      return Cause.USER_LIMIT;
    }
    return Cause.UNKNOWN;
  }

  /** The scheduler's own test. It lets a user pass the limit by one container, and give up a reservation. */
  private static boolean isOverUserLimit(CapacityScheduler scheduler, FiCaSchedulerApp attempt, String label) {
    UsersManager users = (UsersManager) attempt.getQueue().getAbstractUsersManager();
    UsersManager.User user = users.getUser(attempt.getUser());
    if (user == null) {
      return false;
    }
    Resource cluster = scheduler.getClusterResource();
    Resource used = Resources.subtract(user.getUsed(label), attempt.getAppAttemptResourceUsage().getReserved(label));
    Resource limit = users.getComputedResourceLimitForActiveUsers(attempt.getUser(), cluster, label,
        SchedulingMode.RESPECT_PARTITION_EXCLUSIVITY);
    return Resources.greaterThan(scheduler.getResourceCalculator(), cluster, used, limit);
  }
}
