import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import schedmetrics.Queue;
import schedmetrics.Registry;
import schedmetrics.Scope;
import schedmetrics.State;

/**
 * Removes a large subtree while more virtual threads report than there are carriers. A native call keeps its carrier,
 * so if the reporters waited for the whole removal, no other virtual thread would run. It prints in how many tenths of
 * the removal one did, and the removal's milliseconds.
 */
public final class Removal {
  private static final int REPORTERS = 16;
  private static final int TASKS_IN_A_QUEUE = 10;

  private Removal() {}

  /** Takes the number of queues to remove. */
  public static void main(String[] arguments) throws Exception {
    Registry registry = Registry.builder().build();
    for (int i = Integer.parseInt(arguments[0]); i > 0; i--) {
      Queue queue = registry.registerQueue("goes.q" + i);
      for (int task = 0; task < TASKS_IN_A_QUEUE; task++) {
        queue.reportTask(i + "/" + task, State.TASK_RUNNING);
      }
    }
    // By name, since this is compiled for Java 8.
    ExecutorService threads =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    AtomicBoolean isOver = new AtomicBoolean();
    Queue stays = registry.registerQueue("stays");
    List<Future<?>> running = new ArrayList<>();
    for (int i = 0; i < REPORTERS; i++) {
      String id = "reporter" + i;
      running.add(threads.submit(() -> repeat(isOver, () -> stays.reportTask(id, State.TASK_RUNNING))));
    }
    List<Long> bystanderRuns = new ArrayList<>();
    running.add(threads.submit(() -> repeat(isOver, () -> bystanderRuns.add(System.nanoTime()))));
    while (stays.readCount(Scope.OWN, State.TASK_RUNNING).current() < REPORTERS) {
      Thread.sleep(10);
    }

    long start = System.nanoTime();
    registry.removeQueue("goes");
    long end = System.nanoTime();
    isOver.set(true);
    for (Future<?> thread : running) {
      thread.get();
    }
    System.out.println(bystanderRuns.stream().filter(time -> start <= time && time < end)
        .map(time -> 10 * (time - start) / (end - start)).distinct().count() + " " + (end - start) / 1_000_000);
  }

  private static void repeat(AtomicBoolean isOver, Runnable step) {
    while (!isOver.get()) {
      step.run();
      LockSupport.parkNanos(1_000_000);
    }
  }
}
