package schedmetrics;

/**
 * A state of a resource set, a task or an application. The constants serve every registry; a state that was declared or
 * found belongs to its own.
 */
public final class State {
  /** The resource set {@code allocated}: usage. */
  public static final State ALLOCATED = new State(256, StateKind.RESOURCES, "allocated", Phase.USAGE);
  /** The resource set {@code pending}: usage. */
  public static final State PENDING = new State(257, StateKind.RESOURCES, "pending", Phase.USAGE);
  /** The resource set {@code preempting}: usage. */
  public static final State PREEMPTING = new State(258, StateKind.RESOURCES, "preempting", Phase.USAGE);
  /** The resource set {@code reserved}: usage. */
  public static final State RESERVED = new State(259, StateKind.RESOURCES, "reserved", Phase.USAGE);
  /** The resource set {@code revocable_allocated}: usage. */
  public static final State REVOCABLE_ALLOCATED =
      new State(260, StateKind.RESOURCES, "revocable_allocated", Phase.USAGE);
  /** The resource set {@code guaranteed}: a setting. */
  public static final State GUARANTEED = new State(261, StateKind.RESOURCES, "guaranteed", Phase.SETTING);
  /** The resource set {@code max}: a setting. */
  public static final State MAX = new State(262, StateKind.RESOURCES, "max", Phase.SETTING);
  /** The resource set {@code fair_share}: a setting. */
  public static final State FAIR_SHARE = new State(263, StateKind.RESOURCES, "fair_share", Phase.SETTING);
  /** The resource set {@code total}: a setting. */
  public static final State TOTAL = new State(264, StateKind.RESOURCES, "total", Phase.SETTING);
  /** The resource set {@code revocable_total}: a setting. */
  public static final State REVOCABLE_TOTAL = new State(265, StateKind.RESOURCES, "revocable_total", Phase.SETTING);

  /** The task state {@code pending}: waiting. */
  public static final State TASK_PENDING = new State(512, StateKind.TASK, "pending", Phase.WAITING);
  /** The task state {@code running}: holding. */
  public static final State TASK_RUNNING = new State(513, StateKind.TASK, "running", Phase.HOLDING);
  /** The task state {@code finished}: ended. */
  public static final State TASK_FINISHED = new State(514, StateKind.TASK, "finished", Phase.ENDED);
  /** The task state {@code failed}: ended. */
  public static final State TASK_FAILED = new State(515, StateKind.TASK, "failed", Phase.ENDED);
  /** The task state {@code killed}: ended. */
  public static final State TASK_KILLED = new State(516, StateKind.TASK, "killed", Phase.ENDED);
  /** The task state {@code evicted}: ended. */
  public static final State TASK_EVICTED = new State(517, StateKind.TASK, "evicted", Phase.ENDED);
  /** The task state {@code lost}: ended. */
  public static final State TASK_LOST = new State(518, StateKind.TASK, "lost", Phase.ENDED);

  /** The application state {@code pending}: waiting. */
  public static final State APP_PENDING = new State(768, StateKind.APP, "pending", Phase.WAITING);
  /** The application state {@code running}: holding. */
  public static final State APP_RUNNING = new State(769, StateKind.APP, "running", Phase.HOLDING);
  /** The application state {@code completed}: ended. */
  public static final State APP_COMPLETED = new State(770, StateKind.APP, "completed", Phase.ENDED);
  /** The application state {@code failed}: ended. */
  public static final State APP_FAILED = new State(771, StateKind.APP, "failed", Phase.ENDED);
  /** The application state {@code killed}: ended. */
  public static final State APP_KILLED = new State(772, StateKind.APP, "killed", Phase.ENDED);
  /** The application state {@code rejected}: ended. */
  public static final State APP_REJECTED = new State(773, StateKind.APP, "rejected", Phase.ENDED);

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
    return state == null ? 0 : state.id;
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
