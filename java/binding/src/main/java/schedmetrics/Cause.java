package schedmetrics;

/** Why a task waits. The constants serve every registry; a cause that was declared or found belongs to its own. */
public final class Cause {
  /** Eligible. A task has it from when it begins to wait, unless another is given. */
  public static final Cause UNKNOWN = new Cause(Header.CAUSE_UNKNOWN, "unknown");
  /** Eligible: too little is free. */
  public static final Cause CAPACITY = new Cause(Header.CAUSE_CAPACITY, "capacity");
  /** Eligible: no node suits it. */
  public static final Cause PLACEMENT = new Cause(Header.CAUSE_PLACEMENT, "placement");
  /** Eligible: other work goes first. */
  public static final Cause PRIORITY = new Cause(Header.CAUSE_PRIORITY, "priority");
  /** Eligible: its whole gang does not fit yet. */
  public static final Cause GANG = new Cause(Header.CAUSE_GANG, "gang");
  /** Limited: a limit of its queue bars it. */
  public static final Cause QUEUE_LIMIT = new Cause(Header.CAUSE_QUEUE_LIMIT, "queue_limit");
  /** Limited: a limit of its user bars it. */
  public static final Cause USER_LIMIT = new Cause(Header.CAUSE_USER_LIMIT, "user_limit");

  final int id;
  private final String name;

  Cause(int id, String name) {
    this.id = id;
    this.name = name;
  }

  /** Returns the name that pages show. */
  public String name() {
    return name;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Cause && id == ((Cause) other).id && name.equals(((Cause) other).name);
  }

  @Override
  public int hashCode() {
    return id;
  }

  @Override
  public String toString() {
    return name;
  }
}
