package schedmetrics;

/** Changes what {@link Registry#resetWith} and {@link Queue#resetWith} clear. */
public enum ResetOption {
  /** Zeroes the counters and histograms too. */
  COUNTERS(Header.RESET_COUNTERS),
  /** Keeps the settings, such as {@link State#GUARANTEED}. */
  KEEP_SETTINGS(Header.RESET_KEEP_SETTINGS);

  private final int flag;

  ResetOption(int flag) {
    this.flag = flag;
  }

  static int flags(ResetOption[] options) {
    int flags = 0;
    for (ResetOption option : options) {
      flags |= option.flag;
    }
    return flags;
  }
}
