package schedmetrics.yarn;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.api.records.SchedulingRequest;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AppSchedulingInfo;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.PendingAsk;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.AppPlacementAllocator;
import org.apache.hadoop.yarn.server.scheduler.SchedulerRequestKey;
import schedmetrics.Reconcile;
import schedmetrics.State;
import schedmetrics.Task;

/**
 * Reports the containers that one application still asks for. The application's monitor guards it.
 *
 * <p>YARN keeps one count for each scheduler key. Here each rise of that count is a batch with an id of its own, since
 * the tasks of an id share one wait. Grants take from the oldest batch, and withdrawals from the newest.
 */
final class Asks {
  /** The ledger's bound on an id's count. */
  private static final int MOST_CONTAINERS = 1 << 20;
  /** For one key. Further rises join the newest batch. */
  private static final int MOST_BATCHES = 64;

  private final Application application;
  private final ResourceTypes types;
  private final String idPrefix;
  private final Map<SchedulerRequestKey, Ask> byKey = new HashMap<>();
  private long batchesMade;
  /** An application sends its asks again after a failover, and those are not new. */
  private boolean expectsRepeats;

  /** What the scheduler has for one key. */
  static final class Wanted {
    final int count;
    final Resource each;
    final String label;
    /** Null, or the only hosts and racks where it may run. */
    final List<String> places;
    final boolean isConstrained;

    Wanted(PendingAsk ask, AppPlacementAllocator<?> placement) {
      count = Math.min(ask.getCount(), MOST_CONTAINERS);
      each = ask.getPerAllocationResource();
      String partition = placement.getPrimaryRequestedNodePartition();
      label = partition == null ? "" : partition;
      places = placement.canDelayTo(ResourceRequest.ANY) ? null : placement.getResourceRequests().values().stream()
          .filter(request -> request.getRelaxLocality() && request.getNumContainers() > 0)
          .map(ResourceRequest::getResourceName).collect(Collectors.toList());
      SchedulingRequest request = placement.getSchedulingRequest();
      isConstrained = request != null && request.getPlacementConstraint() != null;
    }
  }

  private static final class Ask {
    final Deque<Batch> batches = new ArrayDeque<>(1);
    int count;
    volatile Wanted latest;
    Causes.Why why = Causes.Why.UNKNOWN;

    void resize(Batch batch, int change) {
      count += change;
      batch.count += change;
      if (batch.count == 0) {
        batches.remove(batch);
      }
    }
  }

  private static final class Batch {
    final String id;
    int count;

    Batch(String id) {
      this.id = id;
    }
  }

  Asks(Application application, ResourceTypes types, String applicationId, boolean inherited) {
    this.application = application;
    this.types = types;
    idPrefix = applicationId + "/ask-";
    expectsRepeats = inherited;
  }

  /** Null for a key that wants nothing. The caller holds the attempt's write lock, and not the monitor. */
  static Wanted read(FiCaSchedulerApp attempt, SchedulerRequestKey key) {
    AppSchedulingInfo info = attempt.getAppSchedulingInfo();
    PendingAsk ask = info.getPendingAsk(key);
    return ask.getCount() > 0 ? new Wanted(ask, info.getAppPlacementAllocator(key)) : null;
  }

  /** Only the ask for the application master has a known start: that of its attempt. */
  static Duration waitBeforeSeen(FiCaSchedulerApp attempt) {
    return attempt.isWaitingForAMContainer() ? Application.since(attempt.getStartTime()) : Duration.ZERO;
  }

  List<SchedulerRequestKey> keys() {
    return new ArrayList<>(byKey.keySet());
  }

  /** Reports only a count that changed, since the caller holds Hadoop's lock. Null wants nothing. */
  void update(SchedulerRequestKey key, Wanted wanted, Duration waited) {
    Ask ask = wanted == null ? byKey.remove(key) : byKey.computeIfAbsent(key, absent -> new Ask());
    if (ask == null) {
      return;
    }
    int count = wanted == null ? 0 : wanted.count;
    ask.latest = wanted == null ? ask.latest : wanted;
    if (count > ask.count) {
      grow(ask, count - ask.count, waited);
    }
    while (count < ask.count) {
      Batch newest = ask.batches.getLast();
      int withdrawn = Math.min(ask.count - count, newest.count);
      ask.resize(newest, -withdrawn);
      Task ending = new Task().id(newest.id).state(State.TASK_KILLED).count(withdrawn).existing(true);
      application.report(ask.latest.label, ending);
    }
  }

  boolean expectsRepeats() {
    return expectsRepeats;
  }

  /** Ends the updates of one heartbeat or poll. */
  void updated() {
    expectsRepeats &= byKey.isEmpty();
  }

  /** Gives the id of the batch that a grant comes from, or null if its ask was never seen. */
  String takeOne(SchedulerRequestKey key) {
    Ask ask = byKey.get(key);
    if (ask == null || ask.count == 0) {
      return null;
    }
    Batch oldest = ask.batches.getFirst();
    ask.resize(oldest, -1);
    return oldest.id;
  }

  /** Lists every batch. It takes the monitor for one ask at a time, and not around the causes. */
  void list(Causes causes, Reconcile list) {
    List<Ask> all;
    synchronized (application) {
      all = new ArrayList<>(byKey.values());
    }
    Task task = new Task();
    for (Ask ask : all) {
      Causes.Why why = causes.of(ask.latest);
      synchronized (application) {
        ask.why = why;
        ask.batches.forEach(batch -> application.list(list, ask.latest.label, waiting(task, ask, batch)));
      }
    }
  }

  private void grow(Ask ask, int more, Duration waited) {
    boolean joins = ask.batches.size() == MOST_BATCHES;
    if (!joins) {
      batchesMade++;
      ask.batches.add(new Batch(idPrefix + batchesMade));
    }
    Batch newest = ask.batches.getLast();
    ask.resize(newest, more);
    Task task = waiting(new Task(), ask, newest);
    application.report(ask.latest.label, expectsRepeats ? task.restored(waited) : task.waited(joins ? null : waited));
  }

  private Task waiting(Task task, Ask ask, Batch batch) {
    return task.clear().id(batch.id).state(State.TASK_PENDING).count(batch.count).cause(ask.why.cause)
        .note(ask.why.note).resources(types.amounts(ask.latest.each));
  }
}
