package schedmetrics;

/** What the library finds in a waiting task's way. A task has the first of these that applies. */
public enum Obstacle {
  /** It has a limited cause other than {@link Cause#QUEUE_LIMIT}. */
  BARRED(Header.OBSTACLE_BARRED),
  /** It would not fit even if all nodes were empty. */
  TOO_LARGE(Header.OBSTACLE_TOO_LARGE),
  /** The {@code max} of its queue, or of an ancestor, has no room for it. */
  LIMIT(Header.OBSTACLE_LIMIT),
  /** It asks for more of some type than is free. */
  FULL(Header.OBSTACLE_FULL),
  /** Enough is free, but no active node has room for it. */
  FRAGMENTED(Header.OBSTACLE_FRAGMENTED),
  /** There is room, but its cause is {@link Cause#PLACEMENT}. */
  PLACEMENT(Header.OBSTACLE_PLACEMENT),
  /** Nothing that the library knows of. */
  NONE(Header.OBSTACLE_NONE);

  final int number;

  Obstacle(int number) {
    this.number = number;
  }

  static Obstacle of(long number) {
    return Abi.constant(values(), constant -> constant.number == number);
  }
}
