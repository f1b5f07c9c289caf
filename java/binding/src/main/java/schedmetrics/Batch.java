package schedmetrics;

import java.util.Arrays;
import java.util.Objects;

/**
 * Reports of tasks that cross into the library in one call, from {@link Registry#newBatch}. A batch is for one thread.
 * Keep it: once it has grown to its size, it allocates nothing. A few hundred reports have most of the gain.
 *
 * <pre>{@code
 * for (Grant grant : grants) {
 *   batch.add(queue, task.clear().id(grant.id).state(State.TASK_RUNNING));
 * }
 * batch.report();
 * }</pre>
 */
public final class Batch {
  private final Registry registry;
  private final Packer packed = new Packer(Header.Task.LAYOUT);
  /** They keep the handles from being freed. */
  private Queue[] queues = new Queue[16];
  private long[] handles = new long[queues.length];
  private byte[] statuses = new byte[queues.length];
  private int reported;

  Batch(Registry registry) {
    this.registry = registry;
  }

  /** Adds a copy of a report in a queue, so the task can be filled again at once. */
  public Batch add(Queue queue, Task task) {
    int index = packed.count;
    if (index == queues.length) {
      handles = Arrays.copyOf(handles, 2 * index);
      statuses = Arrays.copyOf(statuses, 2 * index);
      queues = Arrays.copyOf(queues, 2 * index);
    }
    queues[index] = Objects.requireNonNull(queue, "queue");
    handles[index] = queue.handle;
    packed.add(task.complete());
    return this;
  }

  /** As {@link #add}, with this mark in place of the task's. */
  void addListed(Queue queue, Task task, long mark) {
    add(queue, task);
    packed.setLong(Header.Task.MARK, mark);
  }

  /** Returns how many reports wait to be sent. */
  public int size() {
    return packed.count;
  }

  /**
   * Applies the reports in order, as {@link Queue#reportTask(Task)} would, and empties the batch. A report that is
   * refused does not stop those after it. Other threads' calls go on meanwhile.
   *
   * @throws SchedMetricsException for the first report that is bad input, once all the others are applied
   */
  public void report() {
    // Were two threads to share a batch by mistake, one must not let go of the queues under the other's call.
    synchronized (packed) {
      reported = packed.count;
      // This stands if the library is never reached.
      Arrays.fill(statuses, 0, reported, (byte) (registry.hasLibrary() ? Header.INTERNAL : Header.OK));
      try {
        Native.reportTasks(registry, queues, handles, packed.words, packed.data, reported, statuses);
      } finally {
        Arrays.fill(handles, 0, reported, 0);
        Arrays.fill(queues, 0, reported, null);
        packed.clear();
      }
    }
  }

  /** Returns what became of a report in the last {@link #report}, by the order of adding and from 0. */
  public Outcome outcome(int index) {
    if (index < 0 || index >= reported) {
      throw new IndexOutOfBoundsException("there is no report " + index + " among the " + reported + " that were sent");
    }
    return Outcome.of(statuses[index]);
  }
}
