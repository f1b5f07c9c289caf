package schedmetrics;

/** What a queue is owed of one type and what it has taken, from {@link Queue#readBalance}. None is summed upward. */
public final class Balance {
  private final Reading fields;

  Balance(byte[] struct) {
    fields = Reading.of(struct);
  }

  /** Returns how much more it would hold if its guarantee were kept. */
  public double guaranteedShortfall() {
    return fields.getDouble(Header.Balance.GUARANTEED_SHORTFALL);
  }

  /** Returns how much more it would hold if it had its fair share. */
  public double fairShareShortfall() {
    return fields.getDouble(Header.Balance.FAIR_SHARE_SHORTFALL);
  }

  /** Returns what it holds that no guarantee covers. */
  public double borrowed() {
    return fields.getDouble(Header.Balance.BORROWED);
  }
}
