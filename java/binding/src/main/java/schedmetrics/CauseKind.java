package schedmetrics;

/** What a cause means to the verdicts. */
public enum CauseKind {
  /** The scheduler may start the task, so it is part of its queue's demand. */
  ELIGIBLE(Header.ELIGIBLE_CAUSE),
  /** Policy bars the task, so it starves no queue. */
  LIMITED(Header.LIMITED_CAUSE);

  final int number;

  CauseKind(int number) {
    this.number = number;
  }
}
