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

/** A live task as it stood when it was read, from {@link Registry#readTask(String)} or {@link Queue#listWaiting}. */
public final class TaskInfo {
  private final byte[] id;
  private final String partition;
  private final String queue;
  private final State state;
  private final Cause cause;
  private final boolean together;
  private final long count;
  private final Duration waited;
  private final Duration ran;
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
    count = task.getLong(Header.TaskInfo.COUNT);
    waited = Duration.ofNanos(task.getLong(Header.TaskInfo.WAIT_NS));
    ran = Duration.ofNanos(task.getLong(Header.TaskInfo.RUN_NS));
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

  /** Returns why it waits, if it does. */
  public Optional<Cause> cause() {
    return Optional.ofNullable(cause);
  }

  /** Returns how many identical tasks the id stands for. */
  public long count() {
    return count;
  }

  /** Returns whether they start all at once or not at all. */
  public boolean together() {
    return together;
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
