package schedmetrics.yarn;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ExecutionType;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerState;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplication;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerUtils;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.server.scheduler.SchedulerRequestKey;
import schedmetrics.App;
import schedmetrics.Queue;
import schedmetrics.Reconcile;
import schedmetrics.State;
import schedmetrics.Task;

/**
 * Reports one application and its containers.
 *
 * <p>This object's monitor guards its asks and its state. Events arrive with Hadoop's locks held, so nothing that takes
 * one of those is called inside the monitor. A poll's list has a mark, and so undoes no event.
 */
final class Application {
  /** The asks that are read in one hold of Hadoop's lock. */
  private static final int KEYS_AT_ONCE = 256;

  private final Term term;
  private final Metrics metrics;
  private final RMApp submitted;
  private final SchedulerApplication<FiCaSchedulerApp> scheduled;
  private final String id;
  /** It was submitted before this term, so it is not counted as new. */
  private final boolean inherited;
  private final Asks asks;
  /** YARN grants a container's increase as a second container, and drops that without an event once they merge. */
  private final Map<ContainerId, String> labelOfIncrease = new HashMap<>();
  /** Where Hadoop publishes no grants: the containers that have an id, and are not known to be granted yet. */
  private final Set<RMContainer> named = ConcurrentHashMap.newKeySet();
  /** Null until it is first reported. */
  private State state;
  /** The scheduler keeps an application a little longer, and a poll must not bring it back. */
  private boolean ended;

  Application(Term term, RMApp submitted, SchedulerApplication<FiCaSchedulerApp> scheduled) {
    this.term = term;
    this.submitted = submitted;
    this.scheduled = scheduled;
    metrics = term.metrics;
    id = submitted.getApplicationId().toString();
    inherited = submitted.getSubmitTime() < term.startMillis;
    asks = new Asks(this, metrics.types, id, inherited);
  }

  /** Opportunistic containers are outside the queues' accounts. */
  static boolean isGuaranteed(RMContainer container) {
    return container.getExecutionType() == ExecutionType.GUARANTEED;
  }

  static Duration since(long epochMillis) {
    return Duration.ofMillis(System.currentTimeMillis() - epochMillis);
  }

  /** Runs under the attempt's write lock, in which the scheduler has just lowered the ask. */
  void granted(RMContainer container) {
    String label = label(container);
    FiCaSchedulerApp attempt = scheduled.getCurrentAppAttempt();
    synchronized (this) {
      Task task = running(new Task(), container);
      String batch = asks.takeOne(container.getAllocatedSchedulerKey());
      if (batch != null) {
        task.from(batch);
      } else {
        task.waited(Asks.waitBeforeSeen(attempt));
        // The scheduler was quicker than the listener or the poll, but the container was asked for all the same.
        if (!asks.expectsRepeats()) {
          report(label, task.state(State.TASK_PENDING));
          task.state(State.TASK_RUNNING);
        }
      }
      report(label, task);
      reportState(true);
      if (container.getAllocatedSchedulerKey().getContainerToUpdate() != null) {
        labelOfIncrease.put(container.getContainerId(), label);
      }
    }
  }

  /** It may be a grant or a reservation. One that is recovered is made outside the attempt's lock, and is neither. */
  void named(RMContainer container) {
    FiCaSchedulerApp attempt = scheduled.getCurrentAppAttempt();
    if (attempt != null && attempt.getWriteLock().isHeldByCurrentThread()) {
      confirmGrants(attempt);
      named.add(container);
    }
  }

  /** Runs under the attempt's write lock, and before the asks are read, so a grant is never taken for a withdrawal. */
  private void confirmGrants(FiCaSchedulerApp attempt) {
    for (RMContainer container : named) {
      if (attempt.getRMContainer(container.getContainerId()) != null && named.remove(container)) {
        granted(container);
      }
    }
    if (!named.isEmpty()) {
      named.retainAll(new HashSet<>(attempt.getReservedContainers()));
    }
  }

  /** The container still has the state that it is leaving. */
  void released(RMContainer container) {
    if (named.remove(container) && container.getState() != RMContainerState.RESERVED) {
      granted(container);
    }
    report(label(container), ending(container.getContainerId(), endedState(container)));
  }

  void finished(RMAppState how) {
    FinalApplicationStatus said = submitted.getFinalApplicationStatus();
    synchronized (this) {
      asks.keys().forEach(key -> asks.update(key, null, Duration.ZERO));
      reportState(false);
      if (!ended) {
        ended = true;
        queue("").reportApp(id, endedState(how, said));
      }
    }
  }

  /** After a heartbeat of the master, with the keys that it named. A resize has a key that only Hadoop knows. */
  void asked(Collection<SchedulerRequestKey> keys, boolean resizes) {
    FiCaSchedulerApp attempt = scheduled.getCurrentAppAttempt();
    // Most heartbeats bring nothing new.
    if (resizes || !keys.isEmpty() || !named.isEmpty()) {
      updateAsks(attempt, resizes ? allKeys(attempt) : keys);
    }
  }

  void poll(Reconcile list) {
    FiCaSchedulerApp attempt = scheduled.getCurrentAppAttempt();
    reportState(attempt != null && !attempt.isPending());
    if (attempt == null) {
      return;
    }
    updateAsks(attempt, allKeys(attempt));
    asks.list(new Causes(term, submitted, attempt), list);
    Task task = new Task();
    for (RMContainer container : locked(attempt, attempt::getLiveContainers)) {
      if (isGuaranteed(container)) {
        // A restore moves no counter, so it serves alike for a container that is known, moved, resized or recovered.
        list(list, label(container), running(task, container).restored(since(container.getCreationTime())));
      }
    }
    finishMergedIncreases(attempt);
  }

  private synchronized void finishMergedIncreases(FiCaSchedulerApp attempt) {
    labelOfIncrease.entrySet().removeIf(increase -> {
      boolean merged = attempt.getRMContainer(increase.getKey()) == null;
      if (merged) {
        report(increase.getValue(), ending(increase.getKey(), State.TASK_FINISHED));
      }
      return merged;
    });
  }

  private Set<SchedulerRequestKey> allKeys(FiCaSchedulerApp attempt) {
    List<SchedulerRequestKey> wanted = locked(attempt, () -> new ArrayList<>(attempt.getSchedulerKeys()));
    Set<SchedulerRequestKey> keys = new HashSet<>(wanted);
    synchronized (this) {
      keys.addAll(asks.keys());
    }
    return keys;
  }

  private void updateAsks(FiCaSchedulerApp attempt, Collection<SchedulerRequestKey> keys) {
    Iterator<SchedulerRequestKey> unread = keys.iterator();
    boolean hasMore = !keys.isEmpty() || !named.isEmpty();
    while (hasMore) {
      hasMore = locked(attempt, () -> updateSomeAsks(attempt, unread));
    }
    synchronized (this) {
      asks.updated();
    }
  }

  /** Returns whether more are left. */
  private boolean updateSomeAsks(FiCaSchedulerApp attempt, Iterator<SchedulerRequestKey> unread) {
    Duration waited = Asks.waitBeforeSeen(attempt);
    for (int i = 0; i < KEYS_AT_ONCE && unread.hasNext(); i++) {
      SchedulerRequestKey key = unread.next();
      Asks.Wanted wanted = Asks.read(attempt, key);
      synchronized (this) {
        asks.update(key, ended ? null : wanted, waited);
      }
    }
    return unread.hasNext();
  }

  /** The write lock is the only one that Hadoop offers, and it keeps a grant or an ending from being seen half done. */
  private <T> T locked(FiCaSchedulerApp attempt, Supplier<T> read) {
    Lock lock = attempt.getWriteLock();
    lock.lock();
    long start = System.nanoTime();
    try {
      confirmGrants(attempt);
      return read.get();
    } finally {
      // Unlocking may hand the processor to a thread that waited.
      long held = System.nanoTime() - start;
      lock.unlock();
      metrics.lockTimer.record(held, TimeUnit.NANOSECONDS);
    }
  }

  private synchronized void reportState(boolean hasContainer) {
    if (ended) {
      return;
    }
    Queue queue = queue("");
    if (state == null) {
      introduce(queue);
    }
    if (hasContainer) {
      state = State.APP_RUNNING;
    }
    queue.reportApp(id, state);
  }

  private void introduce(Queue queue) {
    FiCaSchedulerApp attempt = scheduled.getCurrentAppAttempt();
    boolean wasRunning = inherited && attempt != null && !attempt.isWaitingForAMContainer();
    App app = new App().id(id).state(wasRunning ? State.APP_RUNNING : State.APP_PENDING);
    if (inherited) {
      queue.restoreApp(app, since(submitted.getSubmitTime()));
    } else {
      queue.reportApp(app.waited(since(submitted.getSubmitTime())));
    }
    state = wasRunning ? State.APP_RUNNING : State.APP_PENDING;
  }

  void report(String label, Task task) {
    Metrics.tolerateRefusal(() -> queue(label).reportTask(own(task)));
  }

  void list(Reconcile list, String label, Task task) {
    Metrics.tolerateRefusal(() -> list.report(queue(label), own(task)));
  }

  private Task own(Task task) {
    return task.app(id).name(submitted.getName()).dimension(metrics.user, scheduled.getUser());
  }

  private Queue queue(String label) {
    return metrics.queues.queue(label, ((CSQueue) scheduled.getQueue()).getQueuePath());
  }

  private Task running(Task task, RMContainer container) {
    return task.clear().id(container.getContainerId().toString()).state(State.TASK_RUNNING)
        .resources(metrics.types.amounts(container.getContainer().getResource()));
  }

  /** Its node's, since an ask without a label may be granted in a partition that is shared. */
  private String label(RMContainer container) {
    SchedulerNode node = term.scheduler.getNode(container.getNodeId());
    return node != null ? node.getPartition() : container.getNodeLabelExpression();
  }

  private static Task ending(ContainerId container, State state) {
    return new Task().id(container.toString()).state(state).existing(true);
  }

  /** A master that unregisters is FINISHED to YARN, whatever it says of its work. */
  private static State endedState(RMAppState how, FinalApplicationStatus said) {
    if (how != RMAppState.FINISHED) {
      return how == RMAppState.KILLED ? State.APP_KILLED : State.APP_FAILED;
    }
    if (said == FinalApplicationStatus.FAILED) {
      return State.APP_FAILED;
    }
    return said == FinalApplicationStatus.KILLED ? State.APP_KILLED : State.APP_COMPLETED;
  }

  private static State endedState(RMContainer container) {
    switch (container.getContainerExitStatus()) {
      case ContainerExitStatus.SUCCESS:
        return State.TASK_FINISHED;
      case ContainerExitStatus.PREEMPTED:
        return State.TASK_EVICTED;
      case ContainerExitStatus.ABORTED:
        return SchedulerUtils.LOST_CONTAINER.equals(container.getDiagnosticsInfo())
            ? State.TASK_LOST : State.TASK_KILLED;
      case ContainerExitStatus.KILLED_BY_APPMASTER:
      case ContainerExitStatus.KILLED_BY_RESOURCEMANAGER:
      case ContainerExitStatus.KILLED_AFTER_APP_COMPLETION:
        return State.TASK_KILLED;
      default:
        return State.TASK_FAILED;
    }
  }
}
