package schedmetrics;

/** The totals of a queue. */
public final class QueueTotals {
  private final long allocations;
  private final long releases;
  private final long containers;
  private final long waits;
  private final double waitSeconds;
  private final double oldestWaitSeconds;
  private final double starvedSeconds;

  QueueTotals(long[] fields) {
    allocations = fields[0];
    releases = fields[1];
    containers = fields[2];
    waits = fields[3];
    waitSeconds = Double.longBitsToDouble(fields[4]);
    oldestWaitSeconds = Double.longBitsToDouble(fields[5]);
    starvedSeconds = Double.longBitsToDouble(fields[6]);
  }

  /** Returns the times that a task began to hold resources. */
  public long allocations() {
    return allocations;
  }

  /** Returns the times that a task ceased to hold resources. */
  public long releases() {
    return releases;
  }

  /** Returns the ledger's holding tasks, plus direct allocations, less direct releases. */
  public long containers() {
    return containers;
  }

  /** Returns the number of waits that have ended. */
  public long waits() {
    return waits;
  }

  /** Returns the sum of the waits that have ended. */
  public double waitSeconds() {
    return waitSeconds;
  }

  /** Returns the age of the oldest waiting task, or 0. */
  public double oldestWaitSeconds() {
    return oldestWaitSeconds;
  }

  /** Returns {@link Verdicts#starvedSeconds}, which is the queue's own in either scope. */
  public double starvedSeconds() {
    return starvedSeconds;
  }
}
