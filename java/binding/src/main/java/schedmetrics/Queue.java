package schedmetrics;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A queue, from {@link Registry#registerQueue}, or a top: the {@linkplain Registry#cluster cluster} or a
 * {@linkplain Registry#registerPartition partition}.
 */
public final class Queue extends Owner {
  Queue(Registry registry, long handle) {
    super(registry, Reclaimer.Type.QUEUE, handle);
  }

  /** On a top, registers a queue of its tree and the ancestors, unless they are there already. */
  public Queue registerQueue(String path) {
    return new Queue(registry, Native.registerQueueIn(this, path));
  }

  /** On a top, gives the queue of its tree with this path, if it is registered. */
  public Optional<Queue> findQueue(String path) {
    long found = Native.findQueue(this, path);
    return found == 0 ? Optional.empty() : Optional.of(new Queue(registry, found));
  }

  /**
   * Moves this queue and its subtree to a new path in the same partition, with all that is in them. Their objects
   * follow. Its counters start again at 0, and its old ancestors keep theirs.
   *
   * @throws SchedMetricsException.Conflict if the new path is registered
   */
  public void rename(String newPath) {
    Native.renameQueue(this, newPath);
  }

  /** On a top, does what {@link Registry#removeQueue} does, in its tree. */
  public void removeQueue(String path) {
    Native.removeQueueIn(this, path);
  }

  /** As {@link Registry#reset}, for this queue and not its children. */
  public void reset() {
    Native.resetQueue(this, 0);
  }

  /** As {@link #reset}, but can keep the settings, zero the counters, or do both. */
  public void resetWith(ResetOption... options) {
    Native.resetQueue(this, ResetOption.flags(options));
  }

  /** Replaces a resource set: a type that it had and that is missing now reads 0. The ledger's part stays. */
  public void setResources(State state, ResourceSet amounts) {
    Native.writeResources(this, state.id, amounts.words, amounts.length, false);
  }

  /** Adds to a resource set. Amounts may be negative. */
  public void addResources(State state, ResourceSet amounts) {
    Native.writeResources(this, state.id, amounts.words, amounts.length, true);
  }

  /** Sets one type in a resource set, and leaves the others. */
  public void setResource(State state, Resource resource, double amount) {
    Native.setResource(this, state.id, resource.id, amount);
  }

  /** As {@link #reportTask(Task)}. The task keeps its last resources. */
  public boolean reportTask(String id, State state) {
    return Native.reportTaskState(this, id, state.idOfWork(State.TASK_PENDING), null, 0);
  }

  /** As {@link #reportTask(Task)}, with what the task asks for or holds. */
  public boolean reportTask(String id, State state, ResourceSet resources) {
    return Native.reportTaskState(this, id, state.idOfWork(State.TASK_PENDING), resources.words, resources.length);
  }

  /**
   * Tells the ledger that a task is now in a state, in this queue. A new id creates the task, and another queue moves
   * it. An ended state is counted in the task's last queue, whichever queue is told. A detail that cannot be kept,
   * such as a cause of another registry, is dropped, counted and logged, and the state still changes.
   *
   * @return false for the ending of a task that is not live, and at a {@link Limit}, which is logged. Neither changes
   *     anything but the count of refusals.
   */
  public boolean reportTask(Task task) {
    Packer packed = task.complete().pack();
    return Native.reportTask(this, packed.words, packed.data);
  }

  /**
   * Loads a live task after a failover. It moves gauges and no counter. The age is how long it has waited, or run if it
   * holds; a negative one is zero.
   */
  public void restoreTask(Task task, Duration age) {
    Packer packed = task.complete().pack();
    Native.restoreTask(this, packed.words, packed.data, age.toNanos());
  }

  /** As {@link #reportTask(Task)}, for an application. Applications have ids of their own. */
  public boolean reportApp(String id, State state) {
    return Native.reportAppState(this, id, state.idOfWork(State.APP_PENDING));
  }

  /** As {@link #reportApp(String, State)}, with an id of any bytes. */
  public boolean reportApp(byte[] id, State state) {
    return reportApp(new App().id(id).state(state));
  }

  /** As {@link #reportApp(String, State)}, with a whole report. */
  public boolean reportApp(App app) {
    Packer packed = app.complete().pack();
    return Native.reportApp(this, packed.words, packed.data);
  }

  /** As {@link #restoreTask}, for an application. */
  public void restoreApp(String id, State state) {
    restoreApp(new App().id(id).state(state), Duration.ZERO);
  }

  /** As {@link #restoreApp(String, State)}, with an id of any bytes. */
  public void restoreApp(byte[] id, State state) {
    restoreApp(new App().id(id).state(state), Duration.ZERO);
  }

  /** As {@link #restoreApp(String, State)}, with a whole report and how long it has waited. */
  public void restoreApp(App app, Duration age) {
    Packer packed = app.complete().pack();
    Native.restoreApp(this, packed.words, packed.data, age.toNanos());
  }

  /** On a top, adds a node or replaces all that is known of it. */
  public void reportNode(Node node) {
    Packer packed = node.fields.pack();
    Native.reportNode(this, packed.words, packed.data, node.also);
  }

  /** Takes a mark, and begins a pass over the host's list of all that is live in this subtree. */
  public Reconcile reconcile() {
    return new Reconcile(this);
  }

  /**
   * Ends each task of the subtree that has not been reported since a {@linkplain Registry#mark mark}.
   *
   * @param ending an ended state, which counts as if it had been reported; or null, to forget the tasks uncounted
   * @return how many were swept
   */
  public long sweepTasks(long mark, State ending) {
    return Native.sweepTasks(this, mark, State.idOrNone(ending));
  }

  /** As {@link #sweepTasks}, for applications. */
  public long sweepApps(long mark, State ending) {
    return Native.sweepApps(this, mark, State.idOrNone(ending));
  }

  /** On a top, removes each node that has not been reported since a mark, and returns how many. */
  public long sweepNodes(long mark) {
    return Native.sweepNodes(this, mark);
  }

  /** Moves tasks, or applications, that are not in the ledger from one state to another. One state may be null. */
  public void moveCount(State from, State to, long count) {
    Native.moveCount(this, State.idOrNone(from), State.idOrNone(to), count, 0);
  }

  /** As {@link #moveCount}, but changes the gauges only, and not the counter of entries. */
  public void moveUncounted(State from, State to, long count) {
    Native.moveCount(this, State.idOrNone(from), State.idOrNone(to), count, Header.MOVE_UNCOUNTED);
  }

  /** Sets how many tasks, or applications, are in a state that is not an ending, apart from the ledger's. */
  public void setCount(State state, long count) {
    Native.setCount(this, state.id, count);
  }

  /** Counts allocations of containers that are not in the ledger. */
  public void countAllocations(long count) {
    Native.countAllocations(this, count);
  }

  /** Counts releases of containers that are not in the ledger. */
  public void countReleases(long count) {
    Native.countReleases(this, count);
  }

  /** Reads one type of a resource set, the ledger's part included. A type that the set lacks is 0. */
  public double readResource(Scope scope, State state, Resource resource) {
    return Native.readResource(this, scope.number, state.id, resource.id);
  }

  /** Reads the integral over time of what is {@linkplain #readHeld held} of one type. */
  public double readResourceSeconds(Scope scope, Resource resource) {
    return Native.readResourceSeconds(this, scope.number, resource.id);
  }

  /** Reads the tasks, or applications, of one state: the direct ones and the ledger's together. */
  public StateCount readCount(Scope scope, State state) {
    return new StateCount(Native.readCount(this, scope.number, state.id));
  }

  /** Reads the allocations, releases and waits. */
  public QueueTotals readTotals(Scope scope) {
    return new QueueTotals(Native.readTotals(this, scope.number));
  }

  /** Reads whether the queue is starved, limited or underused, and for how long it has been. */
  public Verdicts readVerdicts() {
    return new Verdicts(Native.readVerdicts(this));
  }

  /**
   * Reads what the verdicts count as held of one type: {@link State#ALLOCATED}, and all other usage of the ledger's
   * holding tasks but the revocable.
   */
  public double readHeld(Scope scope, Resource resource) {
    return Native.readHeld(this, scope.number, resource.id);
  }

  /** Reads how many tasks wait for one cause, and for how long tasks have. */
  public Waiting readWaiting(Scope scope, Cause cause) {
    return new Waiting(Native.readWaiting(this, scope.number, cause.id));
  }

  /** Reads how many waiting tasks have one obstacle, and for how long tasks have had it. */
  public Waiting readObstacle(Scope scope, Obstacle obstacle) {
    return new Waiting(Native.readObstacle(this, scope.number, obstacle.number));
  }

  /** Reads what the queue is owed of one type, and what it has borrowed. */
  public Balance readBalance(Resource resource) {
    return new Balance(Native.readBalance(this, resource.id));
  }

  /** Reads the longest wait among the tasks that starve the queue, or 0. */
  public double readStarvedWaitSeconds() {
    return Native.readStarvedWait(this);
  }

  /** Lists the tasks that have waited longest, the longest first. {@code most} is up to 1,000. */
  public List<TaskInfo> listWaiting(Scope scope, int most) {
    int checked = (int) Abi.notNegative(most, "the number of tasks to list");
    return TaskInfo.collect(reader -> Native.listWaiting(this, scope.number, checked, reader));
  }
}
