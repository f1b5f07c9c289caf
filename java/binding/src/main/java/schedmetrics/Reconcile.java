package schedmetrics;

import schedmetrics.SchedMetricsException.InvalidArgument;
import schedmetrics.SchedMetricsException.NotFound;

/**
 * One pass over the host's list of all that is live, from {@link Queue#reconcile}. It has taken a mark, so fetch the
 * list after opening it. Its reports never undo a newer event, so other threads need no lock. It is for one thread.
 *
 * <pre>{@code
 * try (Reconcile list = registry.cluster().reconcile()) {
 *   for (Job job : fetchJobs()) {
 *     list.report(queue, task.clear().id(job.id).state(State.TASK_RUNNING));
 *   }
 *   list.sweepTasks(State.TASK_LOST);
 * }
 * }</pre>
 *
 * <p>Only a whole list is swept: if fetching it throws, the sweep is never reached. A report that the library refuses
 * still counts as named, so it neither ends its task nor holds up the rest; {@link #close} then throws the first that
 * was bad input. After a report that could not be sent at all, such as one with no id, a sweep throws instead.
 */
public final class Reconcile implements AutoCloseable {
  private static final int REPORTS_TO_A_CALL = 256;

  private final Queue top;
  private final long mark;
  private final Batch batch;
  /** Null, or the first one that the caller has not had yet. */
  private RuntimeException failure;
  private boolean isWhole = true;

  Reconcile(Queue top) {
    this.top = top;
    mark = top.registry.mark();
    batch = top.registry.newBatch();
  }

  /** Returns the mark that it took, as for {@link Queue#sweepNodes}. */
  public long mark() {
    return mark;
  }

  /** Copies the report of a listed task, and gives it the mark. It is applied with the next few hundred. */
  public void report(Queue queue, Task task) {
    try {
      batch.addListed(queue, task, mark);
    } catch (NullPointerException | SchedMetricsException unsent) {
      remember(unsent, false);
    }
    if (batch.size() == REPORTS_TO_A_CALL) {
      flush();
    }
  }

  /** Applies the report of a listed application, with the mark. */
  public void report(Queue queue, App app) {
    try {
      Packer packed = app.complete().pack().setLong(Header.App.MARK, mark);
      Native.reportApp(queue, packed.words, packed.data);
    } catch (NullPointerException | SchedMetricsException refusal) {
      remember(refusal, isBadInput(refusal));
    }
  }

  /** Applies the reports that it still holds. A sweep and {@link #close} do so by themselves. */
  public void flush() {
    try {
      batch.report();
    } catch (SchedMetricsException refusal) {
      remember(refusal, isBadInput(refusal));
    }
  }

  private static boolean isBadInput(RuntimeException refusal) {
    return refusal instanceof InvalidArgument || refusal instanceof NotFound;
  }

  private void remember(RuntimeException cause, boolean wasSeen) {
    if (failure == null || isWhole && !wasSeen) {
      failure = cause;
    }
    isWhole &= wasSeen;
  }

  private void requireWhole() {
    flush();
    if (!isWhole) {
      RuntimeException cause = failure;
      failure = null;
      throw new IllegalStateException("the list is not swept, since one of its reports could not be sent", cause);
    }
  }

  /**
   * Says that the list has ended, and ends each task of the subtree that neither it nor an event has named.
   *
   * @param ending an ended state, or null to forget the tasks uncounted
   * @return how many were swept
   * @throws IllegalStateException if a report could not be sent, so that the list is not whole
   */
  public long sweepTasks(State ending) {
    requireWhole();
    return top.sweepTasks(mark, ending);
  }

  /** As {@link #sweepTasks}, for applications. */
  public long sweepApps(State ending) {
    requireWhole();
    return top.sweepApps(mark, ending);
  }

  /** Applies the reports that it still holds, and sweeps nothing. It throws the first that was bad input. */
  @Override
  public void close() {
    flush();
    RuntimeException first = failure;
    failure = null;
    if (first != null) {
      throw first;
    }
  }
}
