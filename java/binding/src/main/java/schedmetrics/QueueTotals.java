package schedmetrics;

/** The totals of a queue. */
public final class QueueTotals {
  private final Reading fields;

  QueueTotals(byte[] struct) {
    fields = Reading.of(struct);
  }

  /** Returns the times that a task began to hold resources. */
  public long allocations() {
    return fields.getLong(Header.QueueTotals.ALLOCATIONS);
  }

  /** Returns the times that a task ceased to hold resources. */
  public long releases() {
    return fields.getLong(Header.QueueTotals.RELEASES);
  }

  /** Returns the ledger's holding tasks, plus direct allocations, less direct releases. */
  public long containers() {
    return fields.getLong(Header.QueueTotals.CONTAINERS);
  }

  /** Returns the number of waits that have ended. */
  public long waits() {
    return fields.getLong(Header.QueueTotals.WAITS);
  }

  /** Returns the sum of the waits that have ended. */
  public double waitSeconds() {
    return fields.getDouble(Header.QueueTotals.WAIT_SECONDS);
  }

  /** Returns the age of the oldest waiting task, or 0. */
  public double oldestWaitSeconds() {
    return fields.getDouble(Header.QueueTotals.OLDEST_WAIT_SECONDS);
  }

  /** Returns {@link Verdicts#starvedSeconds}, which is the queue's own in either scope. */
  public double starvedSeconds() {
    return fields.getDouble(Header.QueueTotals.STARVED_SECONDS);
  }
}
