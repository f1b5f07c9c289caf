package schedmetrics;

/** What a state is a state of. Each kind has its own names, at most 256. */
public enum StateKind {
  /** A resource set. */
  RESOURCES(Header.STATE_OF_RESOURCES),
  /** A task. */
  TASK(Header.STATE_OF_TASK),
  /** An application. */
  APP(Header.STATE_OF_APP);

  final int number;

  StateKind(int number) {
    this.number = number;
  }
}
