package schedmetrics;

import java.time.Duration;
import java.util.Objects;

/** A queue, from {@link Registry#registerQueue}, or the {@linkplain Registry#cluster cluster}. */
public final class Queue extends Owner {
  private static final int MOVE_UNCOUNTED = 1;

  Queue(Registry registry, long handle) {
    super(registry, Reclaimer.Type.QUEUE, handle);
  }

  /** As {@link Registry#reset}, for this queue and not its children. */
  public void reset() {
    nativeResetQueue(handle, 0);
  }

  /** As {@link #reset}, and zeroes the counters and histograms too. With roll-up, ancestors keep what was counted. */
  public void resetWithCounters() {
    nativeResetQueue(handle, Abi.RESET_COUNTERS);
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
    return send(task, false, 0);
  }

  /** Loads a live task after a failover, with how long it has waited. It moves gauges and no counter. */
  public void restoreTask(Task task, Duration age) {
    send(task, true, age.toNanos());
  }

  private boolean send(Task task, boolean restores, long ageNanos) {
    int state = Objects.requireNonNull(task.state, "the task has no state").id;
    ResourceSet set = task.resources;
    return nativeTask(handle, task.idText, task.idBytes, state, State.idOrNone(task.heldAs),
        set == null ? null : set.words, set == null ? 0 : set.length, task.source, task.reason, restores, ageNanos);
  }

  /** As {@link #reportTask(Task)}, for an application. Applications have ids of their own. */
  public boolean reportApp(String id, State state) {
    return nativeApp(handle, id, null, state.id, false);
  }

  /** As {@link #reportApp(String, State)}, with an id of any bytes. */
  public boolean reportApp(byte[] id, State state) {
    return nativeApp(handle, null, id, state.id, false);
  }

  /** As {@link #restoreTask}, for an application. */
  public void restoreApp(String id, State state) {
    nativeApp(handle, id, null, state.id, true);
  }

  /** As {@link #restoreApp(String, State)}, with an id of any bytes. */
  public void restoreApp(byte[] id, State state) {
    nativeApp(handle, null, id, state.id, true);
  }

  /** Moves tasks, or applications, that are not in the ledger from one state to another. One state may be null. */
  public void moveCount(State from, State to, long count) {
    nativeMoveCount(handle, State.idOrNone(from), State.idOrNone(to), count, 0);
  }

  /** As {@link #moveCount}, but changes the gauges only, and not the counter of entries. */
  public void moveUncounted(State from, State to, long count) {
    nativeMoveCount(handle, State.idOrNone(from), State.idOrNone(to), count, MOVE_UNCOUNTED);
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
    return nativeReadResource(handle, scope.ordinal(), state.id, resource.id);
  }

  /** Reads the integral over time of one type of {@link State#ALLOCATED}. */
  public double readResourceSeconds(Scope scope, Resource resource) {
    return nativeReadResourceSeconds(handle, scope.ordinal(), resource.id);
  }

  /** Reads the tasks, or applications, of one state: the direct ones and the ledger's together. */
  public StateCount readCount(Scope scope, State state) {
    return new StateCount(nativeReadCount(handle, scope.ordinal(), state.id));
  }

  /** Reads the allocations, releases and waits. */
  public QueueTotals readTotals(Scope scope) {
    return new QueueTotals(nativeReadTotals(handle, scope.ordinal()));
  }

  private native void nativeResetQueue(long queue, int flags);
  private native void nativeWriteResources(long queue, int state, long[] set, int length, boolean adds);
  private native void nativeSetResource(long queue, int state, int resource, double amount);
  private native boolean nativeTask(long queue, String idText, byte[] idBytes, int state, int heldAs, long[] set,
      int length, String source, String reason, boolean restores, long ageNanos);
  private native boolean nativeApp(long queue, String idText, byte[] idBytes, int state, boolean restores);
  private native void nativeMoveCount(long queue, int from, int to, long count, int flags);
  private native void nativeSetCount(long queue, int state, long count);
  private native void nativeCountAllocations(long queue, long count);
  private native void nativeCountReleases(long queue, long count);
  private native double nativeReadResource(long queue, int scope, int state, int resource);
  private native double nativeReadResourceSeconds(long queue, int scope, int resource);
  private native long[] nativeReadCount(long queue, int scope, int state);
  private native long[] nativeReadTotals(long queue, int scope);
}
