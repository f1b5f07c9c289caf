package schedmetrics;

/** How a queue is judged, from {@link Queue#readVerdicts}. The times are its own, and are not summed upward. */
public final class Verdicts {
  private final Reading fields;

  Verdicts(byte[] struct) {
    fields = Reading.of(struct);
  }

  /** Returns whether the queue's guarantee now owes a waiting task a start. */
  public boolean starved() {
    return (fields.getInt(Header.Verdicts.CURRENT) & Header.STARVED) != 0;
  }

  /** Returns whether the queue's own limit now keeps a task waiting. */
  public boolean limited() {
    return (fields.getInt(Header.Verdicts.CURRENT) & Header.LIMITED) != 0;
  }

  /** Returns whether a task now waits with nothing in its way. Only the cluster and partitions are judged so. */
  public boolean underused() {
    return (fields.getInt(Header.Verdicts.CURRENT) & Header.UNDERUSED) != 0;
  }

  /** Returns the time that it has been starved. */
  public double starvedSeconds() {
    return fields.getDouble(Header.Verdicts.STARVED_SECONDS);
  }

  /** Returns the time that it has been limited. */
  public double limitedSeconds() {
    return fields.getDouble(Header.Verdicts.LIMITED_SECONDS);
  }

  /** Returns the time that it has been underused. */
  public double underusedSeconds() {
    return fields.getDouble(Header.Verdicts.UNDERUSED_SECONDS);
  }
}
