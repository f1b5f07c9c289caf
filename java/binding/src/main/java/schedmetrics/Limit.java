package schedmetrics;

/** What a registry has a limit on, with the default of each. */
public enum Limit {
  /** Queues, ancestors included: 100,000. */
  QUEUES(Header.Options.MAX_QUEUES),
  /** Segments in a path: 32. */
  DEPTH(Header.Options.MAX_DEPTH),
  /** Bytes in a path: 1,024. */
  PATH_BYTES(Header.Options.MAX_PATH_BYTES),
  /** Resource types: 1,024. */
  RESOURCE_TYPES(Header.Options.MAX_RESOURCE_TYPES),
  /** Live tasks: 10 million. */
  TASKS(Header.Options.MAX_TASKS),
  /** Live applications: 10 million. */
  APPS(Header.Options.MAX_APPS),
  /** Combinations of a task status's state, source and reason: 100,000. */
  STATUSES(Header.Options.MAX_STATUSES),
  /** Series of instruments: 1 million. */
  SERIES(Header.Options.MAX_SERIES),
  /** Bytes of those series' cells: 2 GiB. */
  SERIES_BYTES(Header.Options.MAX_SERIES_BYTES),
  /** Pull gauges: 10,000. */
  PULL_GAUGES(Header.Options.MAX_PULL_GAUGES),
  /** Families of instruments, the built-in ones included: 10,000. */
  FAMILIES(Header.Options.MAX_FAMILIES),
  /** Bytes in an id, a name, a label value or a help text: 4,096. */
  TEXT_BYTES(Header.Options.MAX_TEXT_BYTES),
  /** Bytes that all pages being made or sent may hold together: 256 MiB. */
  PAGE_BYTES(Header.Options.MAX_PAGE_BYTES),
  /** Reported nodes: 1 million. */
  NODES(Header.Options.MAX_NODES),
  /** Pairs of a preempted queue and its preemptor, beyond which the preemptor is {@code (other)}: 10,000. */
  PREEMPTION_PAIRS(Header.Options.MAX_PREEMPTION_PAIRS),
  /** Bytes of all that the model holds: 2 GiB, or half of the process's cap on memory if that is less. */
  MODEL_BYTES(Header.Options.MAX_MODEL_BYTES);

  final int offset;

  Limit(int offset) {
    this.offset = offset;
  }
}
