package schedmetrics;

/** What a family's series are. */
public enum Kind {
  /** A number that only rises. */
  COUNTER(Header.COUNTER),
  /** A finite double. */
  GAUGE(Header.GAUGE),
  /** A distribution of whole numbers or, with {@link Family.Builder#fractionalBuckets}, of any from 0 up. */
  HISTOGRAM(Header.HISTOGRAM),
  /** A histogram that takes durations, and shows seconds on a page. */
  TIMER(Header.TIMER);

  final int number;

  Kind(int number) {
    this.number = number;
  }

  static Kind of(long number) {
    return Abi.constant(values(), constant -> constant.number == number);
  }
}
