package schedmetrics;

/** What a registry has a limit on, with the default of each. */
public enum Limit {
  /** Queues, ancestors included: 100,000. */
  QUEUES,
  /** Segments in a path: 32. */
  DEPTH,
  /** Bytes in a path: 1,024. */
  PATH_BYTES,
  /** Resource types: 1,024. */
  RESOURCE_TYPES,
  /** Live tasks: 10 million. */
  TASKS,
  /** Live applications: 10 million. */
  APPS,
  /** Combinations of a task status's state, source and reason: 100,000. */
  STATUSES,
  /** Series of instruments: 1 million. */
  SERIES,
  /** Bytes of those series' cells: 2 GiB. */
  SERIES_BYTES,
  /** Pull gauges: 10,000. */
  PULL_GAUGES,
  /** Families of instruments, the built-in ones included: 10,000. */
  FAMILIES,
  /** Bytes in an id, a name, a label value or a help text: 4,096. */
  TEXT_BYTES
}
