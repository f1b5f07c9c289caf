package schedmetrics;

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
 * <p>Only a whole list is swept. If fetching it throws, the sweep is never reached. If a report is bad input, the rest
 * are still applied, and the sweep throws that refusal instead of sweeping. A report at a limit is logged as any other
 * is, and keeps a live task from being swept.
 */
public final class Reconcile implements AutoCloseable {
  private static final int REPORTS_TO_A_CALL = 256;

  private final Queue top;
  private final long mark;
  private final Batch batch;
  /** Null while the list is whole. */
  private RuntimeException firstRefusal;
  private boolean hasThrown;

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
    } catch (NullPointerException | SchedMetricsException refusal) {
      remember(refusal);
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
      remember(refusal);
    }
  }

  /** Applies the reports that it still holds. A sweep and {@link #close} do so by themselves. */
  public void flush() {
    try {
      batch.report();
    } catch (SchedMetricsException refusal) {
      remember(refusal);
    }
  }

  private void remember(RuntimeException refusal) {
    firstRefusal = firstRefusal == null ? refusal : firstRefusal;
  }

  private void requireWhole() {
    flush();
    if (firstRefusal != null) {
      hasThrown = true;
      throw firstRefusal;
    }
  }

  /**
   * Says that the list has ended, and ends each task of the subtree that neither it nor an event has named.
   *
   * @param ending an ended state, or null to forget the tasks uncounted
   * @return how many were swept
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

  /** Applies the reports that it still holds, and sweeps nothing. It throws a refusal that no sweep has thrown. */
  @Override
  public void close() {
    flush();
    if (!hasThrown) {
      requireWhole();
    }
  }
}
