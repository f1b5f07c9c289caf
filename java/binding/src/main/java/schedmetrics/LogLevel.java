package schedmetrics;

/** How grave a log line is. */
public enum LogLevel {
  /** The host's reports look wrong. */
  WARNING,
  /** The library could not do its work. */
  ERROR
}
