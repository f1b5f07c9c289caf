package schedmetrics;

import java.util.Objects;

/** A task's whole report, for {@link Queue#reportTask(Task)}. A call copies it, so it can be changed and used again. */
public final class Task {
  String idText;
  byte[] idBytes;
  State state;
  State heldAs;
  ResourceSet resources;
  String source;
  String reason;

  /** Makes a report that still needs its id and its state. */
  public Task() {}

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
}
