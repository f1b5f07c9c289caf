package schedmetrics;

/** How a queue is judged, from {@link Queue#readVerdicts}. The times are its own, and are not summed upward. */
public final class Verdicts {
  private final long current;
  private final double starvedSeconds;
  private final double limitedSeconds;
  private final double underusedSeconds;

  Verdicts(long[] fields) {
    current = fields[0];
    starvedSeconds = Double.longBitsToDouble(fields[1]);
    limitedSeconds = Double.longBitsToDouble(fields[2]);
    underusedSeconds = Double.longBitsToDouble(fields[3]);
  }

  /** Returns whether a waiting task would now fit inside the queue's guarantee. */
  public boolean starved() {
    return (current & Header.STARVED) != 0;
  }

  /** Returns whether the queue's own limit now holds its work back. */
  public boolean limited() {
    return (current & Header.LIMITED) != 0;
  }

  /** Returns whether a waiting task would now fit inside the total. Only the cluster and partitions are judged so. */
  public boolean underused() {
    return (current & Header.UNDERUSED) != 0;
  }

  /** Returns the time that it has been starved. */
  public double starvedSeconds() {
    return starvedSeconds;
  }

  /** Returns the time that it has been limited. */
  public double limitedSeconds() {
    return limitedSeconds;
  }

  /** Returns the time that it has been underused. */
  public double underusedSeconds() {
    return underusedSeconds;
  }
}
