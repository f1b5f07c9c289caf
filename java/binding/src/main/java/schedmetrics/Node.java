package schedmetrics;

import java.util.Objects;

/** A node's whole report, for {@link Queue#reportNode}. A call copies it, so it can be changed and used again. */
public final class Node {
  private final Fields fields = new Fields();
  private String id;
  private String state;
  private ResourceSet capacity;
  private ResourceSet free;

  /** Makes a report that still needs its id. */
  public Node() {}

  /** Sets the id, which is not empty. No series shows it. */
  public Node id(String id) {
    this.id = Objects.requireNonNull(id, "id");
    return this;
  }

  /** Sets the state, in the host's words. Null is {@code active}, the only state in which a node offers anything. */
  public Node state(String state) {
    this.state = state;
    return this;
  }

  /** Sets what the node has in all. Null is nothing. */
  public Node capacity(ResourceSet capacity) {
    this.capacity = capacity;
    return this;
  }

  /** Sets what the node has left. Null is nothing, and so is a negative amount. */
  public Node free(ResourceSet free) {
    this.free = free;
    return this;
  }

  Fields pack() {
    return fields.clear()
        .text(Tag.ID, Objects.requireNonNull(id, "the id is null"))
        .text(Tag.STATE_NAME, state)
        .amounts(Tag.CAPACITY, capacity)
        .amounts(Tag.FREE, free);
  }
}
