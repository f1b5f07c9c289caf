package schedmetrics;

/** A system whose names and pages a registry offers beside its own. */
public enum View {
  /** Only the library's own names. */
  NATIVE(Header.VIEW_NATIVE),
  /** Apache YuniKorn: {@code /ws/v1/metrics} and its two histories. */
  YUNIKORN(Header.VIEW_YUNIKORN),
  /** The Apache Mesos master: {@code /metrics/snapshot}. */
  MESOS(Header.VIEW_MESOS),
  /** The Hadoop YARN ResourceManager: {@code /jmx}. */
  YARN(Header.VIEW_YARN);

  final int number;

  View(int number) {
    this.number = number;
  }
}
