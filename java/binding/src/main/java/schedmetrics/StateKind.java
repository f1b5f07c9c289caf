package schedmetrics;

/** What a state is a state of. Each kind has its own names, at most 256. */
public enum StateKind {
  /** A resource set. */
  RESOURCES,
  /** A task. */
  TASK,
  /** An application. */
  APP
}
