package schedmetrics;

/** The waiting for one cause or obstacle, from {@link Queue#readWaiting} or {@link Queue#readObstacle}. */
public final class Waiting {
  private final Reading fields;

  Waiting(byte[] struct) {
    fields = Reading.of(struct);
  }

  /** Returns how many tasks wait for it now. */
  public long tasks() {
    return fields.getLong(Header.Waiting.TASKS);
  }

  /** Returns the time that tasks have waited for it, those that gave up included. */
  public double seconds() {
    return fields.getDouble(Header.Waiting.SECONDS);
  }
}
