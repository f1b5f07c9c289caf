package schedmetrics;

/** A system whose names and pages a registry offers beside its own. */
public enum View {
  /** Only the library's own names. */
  NATIVE,
  /** Apache YuniKorn: {@code /ws/v1/metrics} and its two histories. */
  YUNIKORN,
  /** The Apache Mesos master: {@code /metrics/snapshot}. */
  MESOS,
  /** The Hadoop YARN ResourceManager: {@code /jmx}. */
  YARN
}
