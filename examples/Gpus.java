import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import schedmetrics.Batch;
import schedmetrics.Cause;
import schedmetrics.Dimension;
import schedmetrics.Node;
import schedmetrics.Queue;
import schedmetrics.Reconcile;
import schedmetrics.Registry;
import schedmetrics.Resource;
import schedmetrics.ResourceSet;
import schedmetrics.State;
import schedmetrics.Task;
import schedmetrics.TaskInfo;

/** Reports the work of a GPU cluster, and asks why some of it waits. */
public final class Gpus {
  private Gpus() {}

  /** Takes no arguments. */
  public static void main(String[] arguments) {
    try (Registry registry = Registry.builder().build()) {
      Resource gpu = registry.registerResource("gpu");
      Dimension user = registry.declareDimension(Dimension.builder("user").waits(true));
      Queue queue = registry.registerQueue("root.ml");
      ResourceSet eight = new ResourceSet().add(gpu, 8);
      queue.setResource(State.GUARANTEED, gpu, 16);
      registry.cluster().reportNode(new Node().id("n1").capacity(eight).free(new ResourceSet().add(gpu, 0)));
      registry.cluster().reportNode(new Node().id("n2").capacity(eight).free(new ResourceSet().add(gpu, 0)));
      registry.registerQueue("root.ads").reportTask("borrower", State.TASK_RUNNING, eight);

      Task task = new Task(); // one for each thread, filled again for each report
      queue.reportTask(task.id("job").app("train-7").state(State.TASK_PENDING).count(3).resources(eight)
          .dimension(user, "ann").cause(Cause.CAPACITY).waited(Duration.ofMinutes(20)));
      queue.reportTask(task.clear().id("job/0").from("job").state(State.TASK_RUNNING));

      for (TaskInfo found : registry.findTasks("train-7", 10)) {
        found.obstacle().ifPresent(obstacle -> System.out.println(obstacle + ": " + found.explanation()));
      }
      System.out.println("starved: " + queue.readVerdicts().starved());
      System.out.println("short of: " + queue.readBalance(gpu).guaranteedShortfall());

      Batch batch = registry.newBatch(); // one for each thread, too
      for (String id : Arrays.asList("eval/0", "eval/1")) {
        batch.add(queue, task.clear().id(id).state(State.TASK_PENDING));
      }
      batch.report();

      try (Reconcile list = queue.reconcile()) {
        for (String id : fetchRunning()) {
          list.report(queue, task.clear().id(id).state(State.TASK_RUNNING));
        }
        System.out.println("lost: " + list.sweepTasks(State.TASK_LOST));
      }
    }
  }

  private static List<String> fetchRunning() {
    return Arrays.asList("job/0", "eval/0", "eval/1");
  }
}
