package schedmetrics;

/** How grave a log line is. */
public enum LogLevel {
  /** The host's reports look wrong. */
  WARNING(Header.LOG_WARNING),
  /** The library could not do its work. */
  ERROR(Header.LOG_ERROR);

  final int number;

  LogLevel(int number) {
    this.number = number;
  }

  static LogLevel of(long number) {
    return Abi.constant(values(), constant -> constant.number == number);
  }
}
