package schedmetrics;

/** What a state means to the library. */
public enum Phase {
  /** A task's resources count as pending, and its wait runs. */
  WAITING,
  /** A task's resources count as allocated. */
  HOLDING,
  /** A task is live, but its resources do not count. */
  PAUSED,
  /** The task or application is counted and forgotten. */
  ENDED,
  /** A resource set that is summed upward. */
  USAGE,
  /** A resource set that is the queue's own. */
  SETTING
}
