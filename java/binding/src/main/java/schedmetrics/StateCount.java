package schedmetrics;

/** The tasks or applications of one state. */
public final class StateCount {
  private final long current;
  private final long entered;

  StateCount(long[] fields) {
    current = fields[0];
    entered = fields[1];
  }

  /** Returns how many are in it. For an ended state, how many have ended there since the last reset. */
  public long current() {
    return current;
  }

  /** Returns how many times it was entered. */
  public long entered() {
    return entered;
  }
}
