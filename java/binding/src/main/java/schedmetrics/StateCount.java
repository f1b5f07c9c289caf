package schedmetrics;

/** The tasks or applications of one state. */
public final class StateCount {
  private final Reading fields;

  StateCount(byte[] struct) {
    fields = Reading.of(struct);
  }

  /** Returns how many are in it. For an ended state, how many have ended there since the last reset. */
  public long current() {
    return fields.getLong(Header.StateCount.CURRENT);
  }

  /** Returns how many times it was entered. */
  public long entered() {
    return fields.getLong(Header.StateCount.ENTERED);
  }
}
