package schedmetrics.yarn;

import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ExecutionType;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplication;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerUtils;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.server.scheduler.SchedulerRequestKey;
import schedmetrics.App;
import schedmetrics.Queue;
import schedmetrics.State;
import schedmetrics.Task;

/**
 * Reports one application and its containers.
 *
 * <p>This object's monitor orders the reports of polls and events. Events arrive with Hadoop's locks held, so nothing
 * that takes one of those is called inside the monitor.
 */
final class Application {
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
      Task task = running(container);
      String batch = asks.takeOne(container.getAllocatedSchedulerKey());
      if (batch != null) {
        task.from(batch);
      } else {
        task.waited(Asks.waitBeforeSeen(attempt));
      }
      report(label, task);
      reportState(true);
      if (container.getAllocatedSchedulerKey().getContainerToUpdate() != null) {
        labelOfIncrease.put(container.getContainerId(), label);
      }
    }
  }

  void released(RMContainer container) {
    String label = label(container);
    Task ending = ending(container.getContainerId(), endedState(container));
    synchronized (this) {
      report(label, ending);
    }
  }

  synchronized void finished(RMAppState how) {
    asks.update(Collections.emptyMap(), Duration.ZERO);
    reportState(false);
    if (!ended) {
      ended = true;
      State ending = how == RMAppState.FINISHED ? State.APP_COMPLETED : State.APP_FAILED;
      queue("").reportApp(id, how == RMAppState.KILLED ? State.APP_KILLED : ending);
    }
  }

  void asked() {
    updateAsks(scheduled.getCurrentAppAttempt(), () -> null);
  }

  void poll() {
    FiCaSchedulerApp attempt = scheduled.getCurrentAppAttempt();
    reportState(attempt != null && !attempt.isPending());
    if (attempt == null) {
      return;
    }
    Collection<RMContainer> containers = updateAsks(attempt, attempt::getLiveContainers);
    asks.refresh(label -> Causes.of(term.scheduler, submitted, attempt, label));
    containers.stream().filter(Application::isGuaranteed).forEach(container -> refresh(attempt, container));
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

  /**
   * Also gives what {@code alsoRead} finds at the same moment. The write lock is the only one that Hadoop offers, and
   * it keeps a grant from being seen half done.
   */
  private <T> T updateAsks(FiCaSchedulerApp attempt, Supplier<T> alsoRead) {
    Lock lock = attempt.getWriteLock();
    lock.lock();
    long start = System.nanoTime();
    try {
      Map<SchedulerRequestKey, Asks.Wanted> wanted = Asks.read(attempt);
      synchronized (this) {
        if (!ended) {
          asks.update(wanted, Asks.waitBeforeSeen(attempt));
        }
      }
      return alsoRead.get();
    } finally {
      lock.unlock();
      metrics.lockTimer.record(System.nanoTime() - start, TimeUnit.NANOSECONDS);
    }
  }

  /** A restore moves no counter, so it serves alike for a container that is known, moved, resized or recovered. */
  private void refresh(FiCaSchedulerApp attempt, RMContainer container) {
    String label = label(container);
    Task task = running(container);
    synchronized (this) {
      if (attempt.getRMContainer(container.getContainerId()) != null) {
        restore(label, task, since(container.getCreationTime()));
      } else {
        // It has just ended. If that event is still on its way, the sweep must leave the ending to it.
        report(label, task.existing(true));
      }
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
    Metrics.tolerateRefusal(() -> queue(label).reportTask(task.dimension(metrics.user, scheduled.getUser())));
  }

  void restore(String label, Task task, Duration age) {
    Metrics.tolerateRefusal(() -> queue(label).restoreTask(task.dimension(metrics.user, scheduled.getUser()), age));
  }

  private Queue queue(String label) {
    return metrics.queues.queue(label, ((CSQueue) scheduled.getQueue()).getQueuePath());
  }

  private Task running(RMContainer container) {
    return new Task().id(container.getContainerId().toString()).state(State.TASK_RUNNING)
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
