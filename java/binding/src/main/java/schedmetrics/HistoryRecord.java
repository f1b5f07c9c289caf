package schedmetrics;

import java.time.Instant;

/** One sample of the history. */
public final class HistoryRecord {
  private final Instant time;
  private final long apps;
  private final long containers;

  HistoryRecord(long[] fields, int start) {
    time = Instant.EPOCH.plusNanos(fields[start]);
    apps = fields[start + 1];
    containers = fields[start + 2];
  }

  /** Returns when it fell due. */
  public Instant time() {
    return time;
  }

  /** Returns the cluster's running applications, or -1 if they could not be read. */
  public long apps() {
    return apps;
  }

  /** Returns the cluster's running containers, or -1 if they could not be read. */
  public long containers() {
    return containers;
  }
}
