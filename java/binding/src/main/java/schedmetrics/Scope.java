package schedmetrics;

/** How much a reading covers. */
public enum Scope {
  /** What was reported to this queue or series itself. */
  OWN(Header.OWN),
  /** The sum over the queue and its descendants, with roll-up or without. Settings stay the queue's own. */
  SUBTREE(Header.SUBTREE),
  /** A histogram's recordings in the last closed window. */
  LAST_WINDOW(Header.LAST_WINDOW),
  /** A histogram's recordings since the last window closed. */
  OPEN_WINDOW(Header.OPEN_WINDOW);

  final int number;

  Scope(int number) {
    this.number = number;
  }
}
