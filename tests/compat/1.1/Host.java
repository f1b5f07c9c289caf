import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import schedmetrics.App;
import schedmetrics.Cause;
import schedmetrics.CauseKind;
import schedmetrics.Dimension;
import schedmetrics.Node;
import schedmetrics.Queue;
import schedmetrics.Registry;
import schedmetrics.Resource;
import schedmetrics.ResourceSet;
import schedmetrics.Scope;
import schedmetrics.State;
import schedmetrics.Task;
import schedmetrics.TaskInfo;
import schedmetrics.Timer;

/** A host that follows the docs of release 1.1: partitions, nodes, causes, dimensions, arrays and sweeps. */
public final class Host {
  private Host() {}

  /** Takes no arguments. */
  public static void main(String[] arguments) throws IOException {
    try (Registry registry = Registry.builder().manualClock(Instant.ofEpochSecond(100)).queueHistograms(true)
        .showTaskIds(true).waitBuckets(Duration.ofMinutes(1)).build()) {
      report(registry);
      registry.findFamily("messages_total").counters().get("heartbeat").increment();
      try (Timer.Span span = registry.openLatencyTimer("scheduling").start()) {
        registry.respond("GET", "/metrics", header -> null, (status, headers) -> System.out);
      }
      System.out.flush();
    }
  }

  private static void report(Registry registry) {
    Resource gpu = registry.declareResource(Resource.builder("gpu").unit("GPUs"));
    Dimension user = registry.declareDimension(Dimension.builder("user").waits(true));
    Cause licence = registry.declareCause("licence", CauseKind.LIMITED);
    Queue top = registry.registerPartition("p");
    Queue queue = top.registerQueue("ml");
    ResourceSet eight = new ResourceSet().add(gpu, 8);
    ResourceSet all = new ResourceSet().add(gpu, 32);
    registry.declareShape("eight", eight);
    top.reportNode(new Node().id("n1").capacity(all).free(all));
    queue.setResource(State.GUARANTEED, gpu, 16);
    registry.setLeader(true);

    Task task = new Task();
    queue.reportTask(task.id("job").state(State.TASK_PENDING).count(3).resources(eight)
        .dimension(user, "ann").cause(Cause.CAPACITY).waited(Duration.ofSeconds(20)));
    queue.reportTask(task.clear().id("barred").state(State.TASK_PENDING).cause(licence));
    queue.reportApp(new App().id("app").state(State.APP_RUNNING).waited(Duration.ofSeconds(5)));
    registry.setTime(Instant.ofEpochSecond(110));

    TaskInfo longest = top.listWaiting(Scope.SUBTREE, 10).get(0);
    check(queue.readVerdicts().starved(), "the verdict");
    check(longest.count() == 3 && longest.dimension(user).equals("ann") && longest.cause().isPresent(), "the list");
    check(registry.readTask("job").isPresent() && !registry.readTask("none").isPresent(), "the task");

    queue.reportTask(task.clear().id("job/0").from("job").state(State.TASK_RUNNING));
    registry.setTime(Instant.ofEpochSecond(120));
    check(queue.reportTask(task.clear().id("job/0").state(State.TASK_EVICTED).by("prod")), "the ending");
    queue.reportTask(task.existing(true));

    long mark = registry.mark();
    queue.restoreTask(task.clear().id("job").state(State.TASK_PENDING), Duration.ofSeconds(5));
    check(registry.cluster().sweepTasks(mark, State.TASK_LOST) == 1, "the sweep");
  }

  private static void check(boolean holds, String what) {
    if (!holds) {
      throw new AssertionError(what);
    }
  }
}
