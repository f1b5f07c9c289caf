package schedmetrics;

/** What became of one report of a {@link Batch}. */
public enum Outcome {
  /** It was taken as given. So is one that is older than what the ledger knows, although it changes nothing. */
  TAKEN,
  /** The state changed, but a detail was dropped, or the report went to another queue since its own was removed. */
  ADJUSTED,
  /** It ended a task that is not live. */
  UNKNOWN_ID,
  /** It was dropped at a {@link Limit}. */
  AT_LIMIT,
  /** It was bad input, and changed nothing. */
  REFUSED;

  static Outcome of(int status) {
    switch (status) {
      case Header.OK:
        return TAKEN;
      case Header.ADJUSTED:
        return ADJUSTED;
      case Header.UNKNOWN_ID:
        return UNKNOWN_ID;
      case Header.LIMIT:
        return AT_LIMIT;
      default:
        return REFUSED;
    }
  }
}
