package schedmetrics;

/** What a registry has a limit on, with the default of each. */
public enum Limit {
  /** Queues, ancestors included: 100,000. */
  QUEUES(Tag.MAX_QUEUES),
  /** Segments in a path: 32. */
  DEPTH(Tag.MAX_DEPTH),
  /** Bytes in a path: 1,024. */
  PATH_BYTES(Tag.MAX_PATH_BYTES),
  /** Resource types: 1,024. */
  RESOURCE_TYPES(Tag.MAX_RESOURCE_TYPES),
  /** Live tasks: 10 million. */
  TASKS(Tag.MAX_TASKS),
  /** Live applications: 10 million. */
  APPS(Tag.MAX_APPS),
  /** Combinations of a task status's state, source and reason: 100,000. */
  STATUSES(Tag.MAX_STATUSES),
  /** Series of instruments: 1 million. */
  SERIES(Tag.MAX_SERIES),
  /** Bytes of those series' cells: 2 GiB. */
  SERIES_BYTES(Tag.MAX_SERIES_BYTES),
  /** Pull gauges: 10,000. */
  PULL_GAUGES(Tag.MAX_PULL_GAUGES),
  /** Families of instruments, the built-in ones included: 10,000. */
  FAMILIES(Tag.MAX_FAMILIES),
  /** Bytes in an id, a name, a label value or a help text: 4,096. */
  TEXT_BYTES(Tag.MAX_TEXT_BYTES),
  /** Bytes that all pages being made or sent may hold together: 256 MiB. */
  PAGE_BYTES(Tag.MAX_PAGE_BYTES),
  /** Reported nodes: 1 million. */
  NODES(Tag.MAX_NODES),
  /** Pairs of a preempted queue and its preemptor, beyond which the preemptor is {@code (other)}: 10,000. */
  PREEMPTION_PAIRS(Tag.MAX_PREEMPTION_PAIRS);

  final int tag;

  Limit(int tag) {
    this.tag = tag;
  }
}
