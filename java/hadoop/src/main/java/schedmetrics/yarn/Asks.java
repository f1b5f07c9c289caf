package schedmetrics.yarn;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AppSchedulingInfo;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.PendingAsk;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.server.scheduler.SchedulerRequestKey;
import schedmetrics.Cause;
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

    Wanted(PendingAsk ask, String label) {
      count = Math.min(ask.getCount(), MOST_CONTAINERS);
      each = ask.getPerAllocationResource();
      this.label = label;
    }
  }

  private static final class Ask {
    final Deque<Batch> batches = new ArrayDeque<>(1);
    int count;
    volatile Wanted latest;
    Cause cause = Cause.UNKNOWN;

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

  /** The caller holds the attempt's write lock, and not the monitor. */
  static Map<SchedulerRequestKey, Wanted> read(FiCaSchedulerApp attempt) {
    AppSchedulingInfo info = attempt.getAppSchedulingInfo();
    Map<SchedulerRequestKey, Wanted> wanted = new HashMap<>();
    for (SchedulerRequestKey key : info.getSchedulerKeys()) {
      PendingAsk ask = info.getPendingAsk(key);
      if (ask.getCount() > 0) {
        String label = info.getAppPlacementAllocator(key).getPrimaryRequestedNodePartition();
        wanted.put(key, new Wanted(ask, label == null ? "" : label));
      }
    }
    return wanted;
  }

  /** Only the ask for the application master has a known start: that of its attempt. */
  static Duration waitBeforeSeen(FiCaSchedulerApp attempt) {
    return attempt.isWaitingForAMContainer() ? Application.since(attempt.getStartTime()) : Duration.ZERO;
  }

  /** Reports only the counts that changed, since the caller holds Hadoop's lock. */
  void update(Map<SchedulerRequestKey, Wanted> wanted, Duration waited) {
    wanted.forEach((key, latest) -> byKey.computeIfAbsent(key, absent -> new Ask()).latest = latest);
    byKey.forEach((key, ask) -> {
      int count = wanted.containsKey(key) ? ask.latest.count : 0;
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
    });
    byKey.keySet().retainAll(wanted.keySet());
    expectsRepeats &= wanted.isEmpty();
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

  /** Reports every batch, for the sweep. It takes the monitor for one ask at a time, and not around {@code causeIn}. */
  void refresh(Function<String, Cause> causeIn) {
    List<Ask> all;
    synchronized (application) {
      all = new ArrayList<>(byKey.values());
    }
    Map<String, Cause> causes = new HashMap<>();
    for (Ask ask : all) {
      Cause cause = causes.computeIfAbsent(ask.latest.label, causeIn);
      synchronized (application) {
        ask.cause = cause;
        ask.batches.forEach(batch -> application.report(ask.latest.label, waiting(ask, batch)));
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
    Task task = waiting(ask, newest);
    if (expectsRepeats) {
      application.restore(ask.latest.label, task, waited);
    } else {
      application.report(ask.latest.label, joins ? task : task.waited(waited));
    }
  }

  private Task waiting(Ask ask, Batch batch) {
    return new Task().id(batch.id).state(State.TASK_PENDING).count(batch.count).cause(ask.cause)
        .resources(types.amounts(ask.latest.each));
  }
}
