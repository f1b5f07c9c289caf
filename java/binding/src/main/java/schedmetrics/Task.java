package schedmetrics;

import java.time.Duration;
import java.util.Objects;

/**
 * A task's whole report, for {@link Queue#reportTask(Task)}. A call copies it, so it can be cleared and filled again
 * without allocating. Only the id and the state are needed, and what does not apply to that state is ignored.
 *
 * <pre>{@code
 * queue.reportTask(task.clear().id("job/0").state(State.TASK_PENDING).cause(Cause.CAPACITY).dimension(user, "ann"));
 * }</pre>
 */
public final class Task {
  private final Fields fields = new Fields(Header.Task.LAYOUT);

  /** Makes a report that still needs its id and its state. */
  public Task() {}

  /** Unsets everything. */
  public Task clear() {
    fields.clear();
    return this;
  }

  /** Sets the id, which is not empty. It stands for its UTF-8 bytes. */
  public Task id(String id) {
    fields.point(Header.Task.ID, Objects.requireNonNull(id, "id"));
    return this;
  }

  /** Sets the id to any bytes but none. The array is read when the task is reported. */
  public Task id(byte[] id) {
    fields.point(Header.Task.ID, Objects.requireNonNull(id, "id"));
    return this;
  }

  /** Sets the task state that the task is now in. */
  public Task state(State state) {
    fields.setInt(Header.Task.STATE, Objects.requireNonNull(state, "state").idOfWork(State.TASK_PENDING));
    return this;
  }

  /** Sets the usage set that the resources count in if the state holds them. Null is {@link State#ALLOCATED}. */
  public Task heldAs(State heldAs) {
    fields.setInt(Header.Task.HELD_AS, State.idOrNone(heldAs));
    return this;
  }

  /** Sets what the task asks for or holds. With null or an empty set the task keeps its last resources. */
  public Task resources(ResourceSet resources) {
    fields.point(Header.Task.RESOURCES, resources);
    return this;
  }

  /** Sets who changed the state, or null. */
  public Task source(String source) {
    fields.point(Header.Task.SOURCE, source);
    return this;
  }

  /** Sets why, or null. With a reason, a change of state is also counted as a task status. */
  public Task reason(String reason) {
    fields.point(Header.Task.REASON, reason);
    return this;
  }

  /**
   * Makes the id stand for so many identical tasks, from 1 to 2<sup>20</sup>: an array, a gang, or one ask for many.
   * Without a count a new id stands for one, and a live id keeps its own. An ending with one ends at most that many.
   *
   * @throws SchedMetricsException.InvalidArgument for 0; when none are left, report an ending
   */
  public Task count(long count) {
    fields.setLong(Header.Task.COUNT, Abi.positive(count, "a task's count"));
    return this;
  }

  /** Says that the id's tasks start all at once or not at all. Once reported, it stays. */
  public Task together(boolean on) {
    fields.setFlag(Header.Task.FLAGS, Header.REPORT_TOGETHER, on);
    return this;
  }

  /**
   * Lets a new id first take its tasks, as they stand, from this live id: an ask is granted, or an array's element
   * starts. Null is none. If neither id is live the task counts as new, and that is counted and logged.
   */
  public Task from(String id) {
    fields.point(Header.Task.FROM, id);
    return this;
  }

  /** As {@link #from(String)}, with an id of any bytes. */
  public Task from(byte[] id) {
    fields.point(Header.Task.FROM, id);
    return this;
  }

  /** Sets the wait so far by the host's own clock, or null for the library's. A negative one is zero. */
  public Task waited(Duration waited) {
    fields.setLong(Header.Task.WAITED_NS, waited == null ? 0 : waited.toNanos());
    fields.setFlag(Header.Task.FLAGS, Header.REPORT_WAITED, waited != null);
    return this;
  }

  /** Says that the report only updates: for an id that is not live nothing happens, and nothing is refused. */
  public Task existing(boolean on) {
    fields.setFlag(Header.Task.FLAGS, Header.REPORT_EXISTING, on);
    return this;
  }

  /** Sets why it waits. With null a waiting task keeps its last cause. */
  public Task cause(Cause cause) {
    fields.setInt(Header.Task.CAUSE, cause == null ? Header.NO_CAUSE : cause.id);
    return this;
  }

  /** Sets who preempts it, as a queue's path or any text, or null. */
  public Task by(String by) {
    fields.point(Header.Task.BY, by);
    return this;
  }

  /**
   * Says that its work so far is not lost: with a holding state it is a checkpoint, with a paused one a suspension, and
   * with a preemption the work was saved.
   */
  public Task kept(boolean on) {
    fields.setFlag(Header.Task.FLAGS, Header.REPORT_KEPT, on);
    return this;
  }

  /** Sets its value of a dimension. With null or the empty string the task keeps its last one. */
  public Task dimension(Dimension dimension, String value) {
    fields.point(Header.Task.DIMENSIONS + dimension.index * Header.Str.BYTES, value);
    return this;
  }

  /** Says, with a holding state, that the preemption which {@link #by} announced is off. */
  public Task spared(boolean on) {
    fields.setFlag(Header.Task.FLAGS, Header.REPORT_SPARED, on);
    return this;
  }

  /** Says that the ask is a sum over several nodes. Once reported, it stays. */
  public Task spread(boolean on) {
    fields.setFlag(Header.Task.FLAGS, Header.REPORT_SPREAD, on);
    return this;
  }

  /**
   * Sets the id of its application or job, which need not be reported as one. With null it keeps its last. Like the
   * name and the note, it is cut at 256 bytes and reaches no series.
   */
  public Task app(String app) {
    fields.point(Header.Task.APP, app);
    return this;
  }

  /** Sets what people call it, such as a pod's {@code namespace/name}. With null it keeps its last. */
  public Task name(String name) {
    fields.point(Header.Task.NAME, name);
    return this;
  }

  /** Sets the scheduler's own words for why it waits, or null. They go when the wait ends, or with another cause. */
  public Task note(String note) {
    fields.point(Header.Task.NOTE, note);
    return this;
  }

  /**
   * Says that the report comes from a list that was fetched after this {@linkplain Registry#mark mark}, so it undoes no
   * newer report. 0 is none. {@link Reconcile} sets it by itself.
   */
  public Task mark(long mark) {
    fields.setLong(Header.Task.MARK, mark);
    return this;
  }

  /** Makes the report a {@linkplain Queue#restoreTask restore} with this age, as a batch needs. Null undoes that. */
  public Task restored(Duration age) {
    fields.setLong(Header.Task.AGE_NS, age == null ? 0 : age.toNanos());
    fields.setFlag(Header.Task.FLAGS, Header.REPORT_RESTORE, age != null);
    return this;
  }

  Fields complete() {
    return fields.requireIdAndState(Header.Task.ID, Header.Task.STATE);
  }
}
