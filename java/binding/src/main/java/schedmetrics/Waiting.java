package schedmetrics;

/** The waiting for one cause, from {@link Queue#readWaiting}. */
public final class Waiting {
  private final long tasks;
  private final double seconds;

  Waiting(long[] fields) {
    tasks = fields[0];
    seconds = Double.longBitsToDouble(fields[1]);
  }

  /** Returns how many tasks wait for it now. */
  public long tasks() {
    return tasks;
  }

  /** Returns the time that tasks have waited for it, those that gave up included. */
  public double seconds() {
    return seconds;
  }
}
