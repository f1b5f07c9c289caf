package schedmetrics;

import java.time.Instant;

/** One sample of the history. */
public final class HistoryRecord {
  private final Instant time;
  private final long apps;
  private final long containers;

  HistoryRecord(Reading record) {
    time = Instant.EPOCH.plusNanos(record.getLong(Header.HistoryRecord.TIME_NS));
    apps = record.getLong(Header.HistoryRecord.APPS);
    containers = record.getLong(Header.HistoryRecord.CONTAINERS);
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
