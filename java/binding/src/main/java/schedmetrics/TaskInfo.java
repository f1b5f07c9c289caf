package schedmetrics;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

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
  private final String[] dimensions;
  /** Each type's id, and then the bits of its amount. */
  private final long[] amounts;

  private TaskInfo(byte[] id, String[] texts, long[] numbers, long[] amounts) {
    this.id = id;
    partition = texts[0];
    queue = texts[1];
    state = new State((int) numbers[0], StateKind.TASK, texts[2], Phase.of(numbers[1]));
    cause = numbers[2] == Header.NO_CAUSE ? null : new Cause((int) numbers[2], texts[3]);
    together = (numbers[3] & Header.REPORT_TOGETHER) != 0;
    count = numbers[4];
    waited = Duration.ofNanos(numbers[5]);
    ran = Duration.ofNanos(numbers[6]);
    dimensions = Arrays.copyOfRange(texts, 4, 4 + Header.MAX_DIMENSIONS);
    this.amounts = amounts;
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
    for (int i = 0; i < amounts.length; i += 2) {
      if (amounts[i] == resource.id) {
        return Double.longBitsToDouble(amounts[i + 1]);
      }
    }
    return 0;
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

  /** Takes tasks from the native library, which calls its method. */
  static final class Collector {
    final List<TaskInfo> tasks = new ArrayList<>();

    void add(byte[] id, String[] texts, long[] numbers, long[] amounts) {
      tasks.add(new TaskInfo(id, texts, numbers, amounts));
    }
  }
}
