package schedmetrics;

/**
 * A state of a resource set, a task or an application. The constants serve every registry; a state that was declared or
 * found belongs to its own.
 */
public final class State {
  /** The resource set {@code allocated}: usage. */
  public static final State ALLOCATED = new State(Header.ALLOCATED, StateKind.RESOURCES, "allocated", Phase.USAGE);
  /** The resource set {@code pending}: usage. */
  public static final State PENDING = new State(Header.PENDING, StateKind.RESOURCES, "pending", Phase.USAGE);
  /** The resource set {@code preempting}: usage. */
  public static final State PREEMPTING = new State(Header.PREEMPTING, StateKind.RESOURCES, "preempting", Phase.USAGE);
  /** The resource set {@code reserved}: usage. */
  public static final State RESERVED = new State(Header.RESERVED, StateKind.RESOURCES, "reserved", Phase.USAGE);
  /** The resource set {@code revocable_allocated}: usage. */
  public static final State REVOCABLE_ALLOCATED =
      new State(Header.REVOCABLE_ALLOCATED, StateKind.RESOURCES, "revocable_allocated", Phase.USAGE);
  /** The resource set {@code guaranteed}: a setting. */
  public static final State GUARANTEED = new State(Header.GUARANTEED, StateKind.RESOURCES, "guaranteed", Phase.SETTING);
  /** The resource set {@code max}: a setting. */
  public static final State MAX = new State(Header.MAX, StateKind.RESOURCES, "max", Phase.SETTING);
  /** The resource set {@code fair_share}: a setting. */
  public static final State FAIR_SHARE = new State(Header.FAIR_SHARE, StateKind.RESOURCES, "fair_share", Phase.SETTING);
  /** The resource set {@code total}: a setting. */
  public static final State TOTAL = new State(Header.TOTAL, StateKind.RESOURCES, "total", Phase.SETTING);
  /** The resource set {@code revocable_total}: a setting. */
  public static final State REVOCABLE_TOTAL =
      new State(Header.REVOCABLE_TOTAL, StateKind.RESOURCES, "revocable_total", Phase.SETTING);

  /** The task state {@code pending}: waiting. */
  public static final State TASK_PENDING = new State(Header.TASK_PENDING, StateKind.TASK, "pending", Phase.WAITING);
  /** The task state {@code running}: holding. */
  public static final State TASK_RUNNING = new State(Header.TASK_RUNNING, StateKind.TASK, "running", Phase.HOLDING);
  /** The task state {@code finished}: ended. */
  public static final State TASK_FINISHED = new State(Header.TASK_FINISHED, StateKind.TASK, "finished", Phase.ENDED);
  /** The task state {@code failed}: ended. */
  public static final State TASK_FAILED = new State(Header.TASK_FAILED, StateKind.TASK, "failed", Phase.ENDED);
  /** The task state {@code killed}: ended. */
  public static final State TASK_KILLED = new State(Header.TASK_KILLED, StateKind.TASK, "killed", Phase.ENDED);
  /** The task state {@code evicted}: ended. */
  public static final State TASK_EVICTED = new State(Header.TASK_EVICTED, StateKind.TASK, "evicted", Phase.ENDED);
  /** The task state {@code lost}: ended. */
  public static final State TASK_LOST = new State(Header.TASK_LOST, StateKind.TASK, "lost", Phase.ENDED);

  /** The application state {@code pending}: waiting. */
  public static final State APP_PENDING = new State(Header.APP_PENDING, StateKind.APP, "pending", Phase.WAITING);
  /** The application state {@code running}: holding. */
  public static final State APP_RUNNING = new State(Header.APP_RUNNING, StateKind.APP, "running", Phase.HOLDING);
  /** The application state {@code completed}: ended. */
  public static final State APP_COMPLETED = new State(Header.APP_COMPLETED, StateKind.APP, "completed", Phase.ENDED);
  /** The application state {@code failed}: ended. */
  public static final State APP_FAILED = new State(Header.APP_FAILED, StateKind.APP, "failed", Phase.ENDED);
  /** The application state {@code killed}: ended. */
  public static final State APP_KILLED = new State(Header.APP_KILLED, StateKind.APP, "killed", Phase.ENDED);
  /** The application state {@code rejected}: ended. */
  public static final State APP_REJECTED = new State(Header.APP_REJECTED, StateKind.APP, "rejected", Phase.ENDED);

  /** The id of every state that is declared or found where there is no library. */
  static final int WITHOUT_LIBRARY = -1;

  final int id;
  private final StateKind kind;
  private final String name;
  private final Phase phase;

  State(int id, StateKind kind, String name, Phase phase) {
    this.id = id;
    this.kind = kind;
    this.name = name;
    this.phase = phase;
  }

  static int idOrNone(State state) {
    return state == null ? Header.NO_STATE : state.id;
  }

  /** {@link #PENDING} is the one resource set that reads like a state of work, and there can mean nothing else. */
  int idOfWork(State pending) {
    return id == Header.PENDING ? pending.id : id;
  }

  /** Returns what this is a state of. */
  public StateKind kind() {
    return kind;
  }

  /** Returns the name that pages show. */
  public String name() {
    return name;
  }

  /** Returns what the state means to the library. */
  public Phase phase() {
    return phase;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof State && id == ((State) other).id && name.equals(((State) other).name);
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
