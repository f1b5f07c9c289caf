package schedmetrics;

import java.util.Objects;

/** A node's whole report, for {@link Queue#reportNode}. A call copies it, so it can be changed and used again. */
public final class Node {
  final Fields fields = new Fields(Header.Node.LAYOUT);
  String[] also = {};

  /** Makes a report that still needs its id. */
  public Node() {}

  /** Sets the id, which is not empty. No series shows it. */
  public Node id(String id) {
    fields.point(Header.Node.ID, Objects.requireNonNull(id, "id"));
    return this;
  }

  /**
   * Sets the state, in the host's words. Null is {@code active}, the only state in which a node offers anything; such
   * words as {@code Ready} and {@code RUNNING} mean the same. A node that is idle on purpose is {@code off}.
   */
  public Node state(String state) {
    fields.point(Header.Node.STATE, state);
    return this;
  }

  /** Sets what the node has in all. Null is nothing. */
  public Node capacity(ResourceSet capacity) {
    fields.point(Header.Node.CAPACITY, capacity);
    return this;
  }

  /** Sets what the node has left. Null is nothing, and so is a negative amount. */
  public Node free(ResourceSet free) {
    fields.point(Header.Node.FREE_AMOUNTS, free);
    return this;
  }

  /** Names the other partitions that a partition's node is in. It counts in each, and once in the cluster. */
  public Node also(String... partitions) {
    also = partitions.clone();
    return this;
  }
}
