package schedmetrics.yarn;

import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSAMContainerLaunchDiagnosticsConstants;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.SchedulingMode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.UsersManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.util.resource.Resources;
import schedmetrics.Cause;

/**
 * Why one application's asks wait during one poll, where YARN knows. It takes Hadoop's locks, so the caller must hold
 * none. It does not name the class of leaf queues, which differs between Hadoop's versions.
 */
final class Causes {
  private final Term term;
  private final RMApp app;
  private final FiCaSchedulerApp attempt;
  private final Map<String, Why> byLabel = new HashMap<>();

  /** A cause and its note, which starts with the property of a limit. */
  static final class Why {
    static final Why UNKNOWN = new Why(Cause.UNKNOWN, null);

    final Cause cause;
    final String note;

    Why(Cause cause, String note) {
      this.cause = cause;
      this.note = note;
    }
  }

  Causes(Term term, RMApp app, FiCaSchedulerApp attempt) {
    this.term = term;
    this.app = app;
    this.attempt = attempt;
  }

  Why of(Asks.Wanted ask) {
    Why shared = byLabel.computeIfAbsent(ask.label, this::ofApplication);
    boolean isLimited = shared.cause != Cause.UNKNOWN && shared.cause != Cause.PLACEMENT;
    if (isLimited || ask.places == null && !ask.isConstrained) {
      return shared;
    }
    if (ask.places == null) {
      return new Why(Cause.PLACEMENT, "it has a placement constraint");
    }
    String note = "relaxLocality is false, and it asks for " + String.join(", ", ask.places);
    return new Why(ask.places.stream().anyMatch(term.nodes::has) ? Cause.PLACEMENT : term.metrics.noMatchingNode, note);
  }

  private Why ofApplication(String label) {
    String diagnostics = diagnostics();
    Resource cluster = term.scheduler.getClusterResource();
    // Every limit is a share of the live nodes, so with none of them each is 0 and none is to blame.
    if (Resources.isNone(term.context.getNodeLabelManager().getResourceByLabel(label, cluster))) {
      return new Why(Cause.CAPACITY, diagnostics);
    }
    if (!attempt.isRunnable()) {
      return new Why(Cause.QUEUE_LIMIT, "max-parallel-apps of its queue or its user is reached");
    }
    if (diagnostics.contains(CSAMContainerLaunchDiagnosticsConstants.QUEUE_AM_RESOURCE_LIMIT_EXCEED)) {
      return new Why(Cause.QUEUE_LIMIT, "maximum-am-resource-percent: " + diagnostics);
    }
    if (diagnostics.contains(CSAMContainerLaunchDiagnosticsConstants.USER_AM_RESOURCE_LIMIT_EXCEED)) {
      return new Why(Cause.USER_LIMIT, "the user's share of maximum-am-resource-percent: " + diagnostics);
    }
    Resource userLimit = exceededUserLimit(label, cluster);
    if (userLimit != null) {
      return new Why(Cause.USER_LIMIT, "user-limit-factor and minimum-user-limit-percent allow " + userLimit);
    }
    if (!attempt.getAppSchedulingInfo().getBlackListCopy().isEmpty()) {
      return new Why(Cause.PLACEMENT, "the application has blacklisted nodes");
    }
    return new Why(Cause.UNKNOWN, diagnostics);
  }

  /** YARN has them only while the master waits. Their time and their opening would crowd the figures out of a note. */
  private String diagnostics() {
    RMAppAttempt launching = attempt.isWaitingForAMContainer() ? app.getCurrentAppAttempt() : null;
    return launching == null ? ""
        : launching.getDiagnostics().replaceFirst("^\\[[^]]*] (Application is added to the [^.]*\\. )?", "").trim();
  }

  /** The scheduler's own test, or null. It lets a user pass the limit by one container, and give up a reservation. */
  private Resource exceededUserLimit(String label, Resource cluster) {
    UsersManager users = (UsersManager) attempt.getQueue().getAbstractUsersManager();
    UsersManager.User user = users.getUser(attempt.getUser());
    if (user == null) {
      return null;
    }
    Resource used = Resources.subtract(user.getUsed(label), attempt.getAppAttemptResourceUsage().getReserved(label));
    Resource limit = users.getComputedResourceLimitForActiveUsers(attempt.getUser(), cluster, label,
        SchedulingMode.RESPECT_PARTITION_EXCLUSIVITY);
    return Resources.greaterThan(term.scheduler.getResourceCalculator(), cluster, used, limit) ? limit : null;
  }
}
