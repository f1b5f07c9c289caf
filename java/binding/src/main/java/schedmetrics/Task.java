package schedmetrics;

import java.time.Duration;
import java.util.Arrays;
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
  private final Fields fields = new Fields();
  private final String[] dimensions = new String[Header.MAX_DIMENSIONS];
  private String idText;
  private byte[] idBytes;
  private State state;
  private State heldAs;
  private ResourceSet resources;
  private String source;
  private String reason;
  private int flags;
  private Cause cause;
  private long count;
  private long waitedNanos;
  private String fromText;
  private byte[] fromBytes;
  private String by;

  /** Makes a report that still needs its id and its state. */
  public Task() {}

  /** Unsets everything. */
  public Task clear() {
    Arrays.fill(dimensions, null);
    idText = null;
    idBytes = null;
    state = null;
    heldAs = null;
    resources = null;
    source = null;
    reason = null;
    flags = 0;
    cause = null;
    count = 0;
    waitedNanos = 0;
    fromText = null;
    fromBytes = null;
    by = null;
    return this;
  }

  /** Sets the id, which is not empty. It stands for its UTF-8 bytes. */
  public Task id(String id) {
    idText = Objects.requireNonNull(id, "id");
    idBytes = null;
    return this;
  }

  /** Sets the id to any bytes but none. The array is read when the task is reported. */
  public Task id(byte[] id) {
    idBytes = Objects.requireNonNull(id, "id");
    idText = null;
    return this;
  }

  /** Sets the task state that the task is now in. */
  public Task state(State state) {
    this.state = Objects.requireNonNull(state, "state");
    return this;
  }

  /** Sets the usage set that the resources count in if the state holds them. Null is {@link State#ALLOCATED}. */
  public Task heldAs(State heldAs) {
    this.heldAs = heldAs;
    return this;
  }

  /** Sets what the task asks for or holds. With null or an empty set the task keeps its last resources. */
  public Task resources(ResourceSet resources) {
    this.resources = resources;
    return this;
  }

  /** Sets who changed the state, or null. */
  public Task source(String source) {
    this.source = source;
    return this;
  }

  /** Sets why, or null. With a reason, a change of state is also counted as a task status. */
  public Task reason(String reason) {
    this.reason = reason;
    return this;
  }

  /**
   * Makes the id stand for so many identical tasks, at most 2<sup>20</sup>: an array, a gang, or one ask for many. With
   * 0 a new id stands for one, and a live id keeps its count. An ending with a count ends at most that many.
   */
  public Task count(long count) {
    this.count = Abi.notNegative(count, "the count");
    return this;
  }

  /** Says that the id's tasks start all at once or not at all. Once reported, it stays. */
  public Task together(boolean on) {
    flags = Abi.flag(flags, Header.REPORT_TOGETHER, on);
    return this;
  }

  /**
   * Lets a new id first take its tasks, as they stand, from this live id: an ask is granted, or an array's element
   * starts. It is passed over if that id is null or not live.
   */
  public Task from(String id) {
    fromText = id;
    fromBytes = null;
    return this;
  }

  /** As {@link #from(String)}, with an id of any bytes. */
  public Task from(byte[] id) {
    fromBytes = id;
    fromText = null;
    return this;
  }

  /** Sets the wait so far by the host's own clock, or null for the library's. A negative one is zero. */
  public Task waited(Duration waited) {
    waitedNanos = waited == null ? 0 : waited.toNanos();
    flags = Abi.flag(flags, Header.REPORT_WAITED, waited != null);
    return this;
  }

  /** Says that the report only updates: for an id that is not live nothing happens, and nothing is refused. */
  public Task existing(boolean on) {
    flags = Abi.flag(flags, Header.REPORT_EXISTING, on);
    return this;
  }

  /** Sets why it waits. With null a waiting task keeps its last cause. */
  public Task cause(Cause cause) {
    this.cause = cause;
    return this;
  }

  /** Sets who preempts it, as a queue's path or any text, or null. */
  public Task by(String by) {
    this.by = by;
    return this;
  }

  /** Says that the work of the run that this report ends survives, since it was suspended or saved. */
  public Task kept(boolean on) {
    flags = Abi.flag(flags, Header.REPORT_KEPT, on);
    return this;
  }

  /** Sets its value of a dimension. With null or the empty string the task keeps its last one. */
  public Task dimension(Dimension dimension, String value) {
    dimensions[dimension.index] = value;
    return this;
  }

  Fields pack() {
    Objects.requireNonNull(idBytes == null ? idText : idBytes, "the id is null");
    fields.clear()
        .id(Tag.ID, idText, idBytes)
        .number(Tag.STATE, Objects.requireNonNull(state, "the task has no state").id)
        .optionalNumber(Tag.FLAGS, flags)
        .optionalNumber(Tag.HELD_AS, State.idOrNone(heldAs))
        .amounts(Tag.RESOURCES, resources)
        .text(Tag.SOURCE, source)
        .text(Tag.REASON, reason)
        .optionalNumber(Tag.CAUSE, cause == null ? Header.NO_CAUSE : cause.id)
        .optionalNumber(Tag.COUNT, count)
        .optionalNumber(Tag.WAITED, waitedNanos)
        .id(Tag.FROM, fromText, fromBytes)
        .text(Tag.BY, by);
    for (int i = 0; i < dimensions.length; i++) {
      fields.text(Tag.FIRST_DIMENSION + i, dimensions[i]);
    }
    return fields;
  }
}
