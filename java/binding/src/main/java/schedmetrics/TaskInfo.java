package schedmetrics;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** A live task as it stood when it was read, from {@link Registry#readTask(String)} and its like. */
public final class TaskInfo {
  private final byte[] id;
  private final String partition;
  private final String queue;
  private final State state;
  private final Cause cause;
  private final boolean together;
  private final boolean spread;
  private final long count;
  private final Duration waited;
  private final Duration ran;
  private final String app;
  private final String name;
  private final String note;
  private final Obstacle obstacle;
  private final String explanation;
  private final String limitingQueue;
  private final String starvedQueue;
  private final String[] dimensions = new String[Header.MAX_DIMENSIONS];
  /** By the type's id. */
  private final Map<Integer, Double> amounts = new HashMap<>();

  private TaskInfo(Reading task) {
    id = task.getBytes(Header.TaskInfo.ID);
    partition = task.getText(Header.TaskInfo.PARTITION);
    queue = task.getText(Header.TaskInfo.QUEUE);
    state = new State(task.getInt(Header.TaskInfo.STATE), StateKind.TASK, task.getText(Header.TaskInfo.STATE_NAME),
        Phase.of(task.getInt(Header.TaskInfo.PHASE)));
    int causeId = task.getInt(Header.TaskInfo.CAUSE);
    cause = causeId == Header.NO_CAUSE ? null : new Cause(causeId, task.getText(Header.TaskInfo.CAUSE_NAME));
    together = (task.getInt(Header.TaskInfo.FLAGS) & Header.REPORT_TOGETHER) != 0;
    spread = (task.getInt(Header.TaskInfo.FLAGS) & Header.REPORT_SPREAD) != 0;
    count = task.getLong(Header.TaskInfo.COUNT);
    waited = Duration.ofNanos(task.getLong(Header.TaskInfo.WAIT_NS));
    ran = Duration.ofNanos(task.getLong(Header.TaskInfo.RUN_NS));
    app = task.getText(Header.TaskInfo.APP);
    name = task.getText(Header.TaskInfo.NAME);
    note = task.getText(Header.TaskInfo.NOTE);
    int obstacleNumber = task.getInt(Header.TaskInfo.OBSTACLE);
    obstacle = obstacleNumber == Header.NOT_WAITING ? null : Obstacle.of(obstacleNumber);
    explanation = task.getText(Header.TaskInfo.EXPLANATION);
    int verdicts = task.getInt(Header.TaskInfo.VERDICTS);
    limitingQueue = (verdicts & Header.LIMITED) == 0 ? null : task.getText(Header.TaskInfo.LIMITING_QUEUE);
    starvedQueue = (verdicts & Header.STARVED) == 0 ? null : task.getText(Header.TaskInfo.STARVED_QUEUE);
    Arrays.setAll(dimensions, index -> task.getText(Header.TaskInfo.DIMENSIONS + index * Header.Str.BYTES));
    for (int i = 0; i < task.getLong(Header.TaskInfo.RESOURCE_COUNT); i++) {
      Reading amount = task.follow(Header.TaskInfo.RESOURCES).item(i, Header.Amount.BYTES);
      amounts.put(amount.getInt(Header.Amount.RESOURCE), amount.getDouble(Header.Amount.AMOUNT));
    }
  }

  /** Makes a call that lends tasks to a reader, and gives them. */
  static List<TaskInfo> collect(Consumer<LongConsumer> call) {
    List<TaskInfo> tasks = new ArrayList<>();
    call.accept(address -> tasks.add(new TaskInfo(Reading.at(address))));
    return tasks;
  }

  /** Returns the id, read as UTF-8. */
  public String id() {
    return new String(id, StandardCharsets.UTF_8);
  }

  /** Returns the id's exact bytes. */
  public byte[] idBytes() {
    return id.clone();
  }

  /** Returns the id of its application, or the empty string. */
  public String app() {
    return app;
  }

  /** Returns what people call it, or the empty string. */
  public String name() {
    return name;
  }

  /** Returns the name of its partition, or the empty string. */
  public String partition() {
    return partition;
  }

  /** Returns the path of its queue, or the empty string for the cluster or a partition's top. */
  public String queue() {
    return queue;
  }

  /** Returns its state. */
  public State state() {
    return state;
  }

  /** Returns what the host says of why it waits, if it does. */
  public Optional<Cause> cause() {
    return Optional.ofNullable(cause);
  }

  /** Returns the scheduler's own words for why it waits, or the empty string. */
  public String note() {
    return note;
  }

  /** Returns what the library finds in its way, if it waits. */
  public Optional<Obstacle> obstacle() {
    return Optional.ofNullable(obstacle);
  }

  /** Returns that obstacle in a sentence with its figures, or the empty string. The wording may change. */
  public String explanation() {
    return explanation;
  }

  /** Returns the path of the queue whose limit is its obstacle, if one is. A top's is empty. */
  public Optional<String> limitingQueue() {
    return Optional.ofNullable(limitingQueue);
  }

  /** Returns the path of the lowest queue that it starves, if it does. A top's is empty. */
  public Optional<String> starvedQueue() {
    return Optional.ofNullable(starvedQueue);
  }

  /** Returns how many identical tasks the id stands for. */
  public long count() {
    return count;
  }

  /** Returns whether they start all at once or not at all. */
  public boolean together() {
    return together;
  }

  /** Returns whether its ask is a sum over several nodes. */
  public boolean spread() {
    return spread;
  }

  /** Returns what each of them asks for or holds of a type, or 0. */
  public double amount(Resource resource) {
    return amounts.getOrDefault(resource.id, 0.0);
  }

  /** Returns its value of a dimension, or the empty string. */
  public String dimension(Dimension dimension) {
    return dimensions[dimension.index];
  }

  /** Returns its wait so far, while it waits or is paused, and otherwise zero. */
  public Duration waited() {
    return waited;
  }

  /** Returns its run so far, while it holds, and otherwise zero. */
  public Duration ran() {
    return ran;
  }

  @Override
  public String toString() {
    return id() + " " + state;
  }
}
