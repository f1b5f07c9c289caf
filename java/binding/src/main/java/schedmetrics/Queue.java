package schedmetrics;

import java.time.Duration;
import java.util.List;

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
    return new Queue(registry, nativeRegisterQueueIn(handle, path));
  }

  /** On a top, does what {@link Registry#removeQueue} does, in its tree. */
  public void removeQueue(String path) {
    nativeRemoveQueueIn(handle, path);
  }

  /** As {@link Registry#reset}, for this queue and not its children. */
  public void reset() {
    nativeResetQueue(handle, 0);
  }

  /** As {@link #reset}, and zeroes the counters and histograms too. With roll-up, ancestors keep what was counted. */
  public void resetWithCounters() {
    nativeResetQueue(handle, Header.RESET_COUNTERS);
  }

  /** As {@link #reset}, but can keep the settings, zero the counters, or do both. */
  public void resetWith(ResetOption... options) {
    nativeResetQueue(handle, ResetOption.flags(options));
  }

  /** Replaces a resource set: a type that it had and that is missing now reads 0. The ledger's part stays. */
  public void setResources(State state, ResourceSet amounts) {
    nativeWriteResources(handle, state.id, amounts.words, amounts.length, false);
  }

  /** Adds to a resource set. Amounts may be negative. */
  public void addResources(State state, ResourceSet amounts) {
    nativeWriteResources(handle, state.id, amounts.words, amounts.length, true);
  }

  /** Sets one type in a resource set, and leaves the others. */
  public void setResource(State state, Resource resource, double amount) {
    nativeSetResource(handle, state.id, resource.id, amount);
  }

  /** As {@link #reportTask(Task)}. The task keeps its last resources. */
  public boolean reportTask(String id, State state) {
    return nativeTask(handle, id, null, state.id, 0, null, 0, null, null, false, 0);
  }

  /** As {@link #reportTask(Task)}, with what the task asks for or holds. */
  public boolean reportTask(String id, State state, ResourceSet resources) {
    return nativeTask(handle, id, null, state.id, 0, resources.words, resources.length, null, null, false, 0);
  }

  /**
   * Tells the ledger that a task is now in a state, in this queue. A new id creates the task, and another queue moves
   * it. An ended state is counted in the task's last queue, whichever queue is told.
   *
   * @return false for the ending of a task that is not live, which changes nothing but the count of refusals
   */
  public boolean reportTask(Task task) {
    Fields fields = task.pack();
    return nativeTaskFields(handle, fields.array(), fields.length(), false, 0);
  }

  /**
   * Loads a live task after a failover. It moves gauges and no counter. The age is how long it has waited, or run if it
   * holds; a negative one is zero.
   */
  public void restoreTask(Task task, Duration age) {
    Fields fields = task.pack();
    nativeTaskFields(handle, fields.array(), fields.length(), true, age.toNanos());
  }

  /** As {@link #reportTask(Task)}, for an application. Applications have ids of their own. */
  public boolean reportApp(String id, State state) {
    return nativeApp(handle, id, null, state.id, false);
  }

  /** As {@link #reportApp(String, State)}, with an id of any bytes. */
  public boolean reportApp(byte[] id, State state) {
    return nativeApp(handle, null, id, state.id, false);
  }

  /** As {@link #reportApp(String, State)}, with a whole report. */
  public boolean reportApp(App app) {
    Fields fields = app.pack();
    return nativeAppFields(handle, fields.array(), fields.length(), false, 0);
  }

  /** As {@link #restoreTask}, for an application. */
  public void restoreApp(String id, State state) {
    nativeApp(handle, id, null, state.id, true);
  }

  /** As {@link #restoreApp(String, State)}, with an id of any bytes. */
  public void restoreApp(byte[] id, State state) {
    nativeApp(handle, null, id, state.id, true);
  }

  /** As {@link #restoreApp(String, State)}, with a whole report and how long it has waited. */
  public void restoreApp(App app, Duration age) {
    Fields fields = app.pack();
    nativeAppFields(handle, fields.array(), fields.length(), true, age.toNanos());
  }

  /** On a top, adds a node or replaces all that is known of it. */
  public void reportNode(Node node) {
    Fields fields = node.pack();
    nativeNodeFields(handle, fields.array(), fields.length());
  }

  /**
   * Ends each task of the subtree that has not been reported since a {@linkplain Registry#mark mark}.
   *
   * @param ending an ended state, which counts as if it had been reported; or null, to forget the tasks uncounted
   * @return how many were swept
   */
  public long sweepTasks(long mark, State ending) {
    return nativeSweepTasks(handle, mark, State.idOrNone(ending));
  }

  /** As {@link #sweepTasks}, for applications. */
  public long sweepApps(long mark, State ending) {
    return nativeSweepApps(handle, mark, State.idOrNone(ending));
  }

  /** On a top, removes each node that has not been reported since a mark, and returns how many. */
  public long sweepNodes(long mark) {
    return nativeSweepNodes(handle, mark);
  }

  /** Moves tasks, or applications, that are not in the ledger from one state to another. One state may be null. */
  public void moveCount(State from, State to, long count) {
    nativeMoveCount(handle, State.idOrNone(from), State.idOrNone(to), count, 0);
  }

  /** As {@link #moveCount}, but changes the gauges only, and not the counter of entries. */
  public void moveUncounted(State from, State to, long count) {
    nativeMoveCount(handle, State.idOrNone(from), State.idOrNone(to), count, Header.MOVE_UNCOUNTED);
  }

  /** Sets how many tasks, or applications, are in a state that is not an ending, apart from the ledger's. */
  public void setCount(State state, long count) {
    nativeSetCount(handle, state.id, count);
  }

  /** Counts allocations of containers that are not in the ledger. */
  public void countAllocations(long count) {
    nativeCountAllocations(handle, count);
  }

  /** Counts releases of containers that are not in the ledger. */
  public void countReleases(long count) {
    nativeCountReleases(handle, count);
  }

  /** Reads one type of a resource set, the ledger's part included. A type that the set lacks is 0. */
  public double readResource(Scope scope, State state, Resource resource) {
    return nativeReadResource(handle, scope.number, state.id, resource.id);
  }

  /** Reads the integral over time of what is {@linkplain #readHeld held} of one type. */
  public double readResourceSeconds(Scope scope, Resource resource) {
    return nativeReadResourceSeconds(handle, scope.number, resource.id);
  }

  /** Reads the tasks, or applications, of one state: the direct ones and the ledger's together. */
  public StateCount readCount(Scope scope, State state) {
    return new StateCount(nativeReadCount(handle, scope.number, state.id));
  }

  /** Reads the allocations, releases and waits. */
  public QueueTotals readTotals(Scope scope) {
    return new QueueTotals(nativeReadTotals(handle, scope.number));
  }

  /** Reads whether the queue is starved, limited or underused, and for how long it has been. */
  public Verdicts readVerdicts() {
    return new Verdicts(nativeReadVerdicts(handle));
  }

  /**
   * Reads what the verdicts count as held of one type: {@link State#ALLOCATED}, and all other usage of the ledger's
   * holding tasks but the revocable.
   */
  public double readHeld(Scope scope, Resource resource) {
    return nativeReadHeld(handle, scope.number, resource.id);
  }

  /** Reads how many tasks wait for one cause, and for how long tasks have. */
  public Waiting readWaiting(Scope scope, Cause cause) {
    return new Waiting(nativeReadWaiting(handle, scope.number, cause.id));
  }

  /** Lists the tasks that have waited longest, the longest first. {@code most} is up to 1,000. */
  public List<TaskInfo> listWaiting(Scope scope, int most) {
    TaskInfo.Collector collector = new TaskInfo.Collector();
    nativeListWaiting(handle, scope.number, (int) Abi.notNegative(most, "the number of tasks to list"), collector);
    return collector.tasks;
  }

  private native long nativeRegisterQueueIn(long top, String path);
  private native void nativeRemoveQueueIn(long top, String path);
  private native void nativeResetQueue(long queue, int flags);
  private native void nativeWriteResources(long queue, int state, long[] set, int length, boolean adds);
  private native void nativeSetResource(long queue, int state, int resource, double amount);
  private native boolean nativeTask(long queue, String idText, byte[] idBytes, int state, int heldAs, long[] set,
      int length, String source, String reason, boolean restores, long ageNanos);
  private native boolean nativeApp(long queue, String idText, byte[] idBytes, int state, boolean restores);
  private native boolean nativeTaskFields(long queue, byte[] fields, int length, boolean restores, long ageNanos);
  private native boolean nativeAppFields(long queue, byte[] fields, int length, boolean restores, long ageNanos);
  private native void nativeNodeFields(long top, byte[] fields, int length);
  private native long nativeSweepTasks(long queue, long mark, int ending);
  private native long nativeSweepApps(long queue, long mark, int ending);
  private native long nativeSweepNodes(long top, long mark);
  private native void nativeMoveCount(long queue, int from, int to, long count, int flags);
  private native void nativeSetCount(long queue, int state, long count);
  private native void nativeCountAllocations(long queue, long count);
  private native void nativeCountReleases(long queue, long count);
  private native double nativeReadResource(long queue, int scope, int state, int resource);
  private native double nativeReadResourceSeconds(long queue, int scope, int resource);
  private native long[] nativeReadCount(long queue, int scope, int state);
  private native long[] nativeReadTotals(long queue, int scope);
  private native long[] nativeReadVerdicts(long queue);
  private native double nativeReadHeld(long queue, int scope, int resource);
  private native long[] nativeReadWaiting(long queue, int scope, int cause);
  private native void nativeListWaiting(long queue, int scope, int most, TaskInfo.Collector collector);
}
