import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import schedmetrics.Cause;
import schedmetrics.Counter;
import schedmetrics.Dimension;
import schedmetrics.Family;
import schedmetrics.Kind;
import schedmetrics.Node;
import schedmetrics.Queue;
import schedmetrics.Registry;
import schedmetrics.Resource;
import schedmetrics.ResourceSet;
import schedmetrics.Scope;
import schedmetrics.SeriesByLabel;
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

      Task task = new Task(); // one for each thread, filled again for each report
      queue.reportTask(task.id("job").state(State.TASK_PENDING).count(3).resources(eight)
          .dimension(user, "ann").cause(Cause.CAPACITY).waited(Duration.ofMinutes(20)));
      queue.reportTask(task.clear().id("job/0").from("job").state(State.TASK_RUNNING));

      for (TaskInfo waiting : queue.listWaiting(Scope.SUBTREE, 10)) {
        System.out.println(waiting.count() + " of " + waiting.dimension(user) + "'s wait for " + waiting.cause().get());
      }
      System.out.println("starved: " + queue.readVerdicts().starved());

      List<String> running = Arrays.asList("job/0");
      long mark = registry.mark();
      running.forEach(id -> queue.reportTask(id, State.TASK_RUNNING));
      long lost = registry.cluster().sweepTasks(mark, State.TASK_LOST);
      System.out.println("lost: " + lost);

      Family family = registry.declareFamily(Family.builder(Kind.COUNTER, "retries").labelNames("node", "reason"));
      SeriesByLabel<Counter> retries = family.counters();
      retries.get("n1", "timeout").increment();
      System.out.println("retries: " + family.openCounter("n1", "timeout").read(Scope.OWN));
    }
  }
}
