package schedmetrics;

/** What a state means to the library. */
public enum Phase {
  /** A task's resources count as pending, and its wait runs. */
  WAITING(Header.PHASE_WAITING),
  /** A task's resources count as allocated. */
  HOLDING(Header.PHASE_HOLDING),
  /** A task is live, but its resources do not count. */
  PAUSED(Header.PHASE_PAUSED),
  /** The task or application is counted and forgotten. */
  ENDED(Header.PHASE_ENDED),
  /** A resource set that is summed upward. */
  USAGE(Header.PHASE_USAGE),
  /** A resource set that is the queue's own. */
  SETTING(Header.PHASE_SETTING);

  final int number;

  Phase(int number) {
    this.number = number;
  }

  static Phase of(long number) {
    return Abi.constant(values(), constant -> constant.number == number);
  }
}
