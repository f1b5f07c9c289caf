package schedmetrics;

/** What a family's series are. */
public enum Kind {
  /** A whole number that only rises. */
  COUNTER,
  /** A finite double. */
  GAUGE,
  /** A distribution of whole numbers. */
  HISTOGRAM,
  /** A histogram that takes nanoseconds, and shows seconds on a page. */
  TIMER
}
