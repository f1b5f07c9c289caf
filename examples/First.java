import schedmetrics.Queue;
import schedmetrics.Registry;
import schedmetrics.Resource;
import schedmetrics.ResourceSet;
import schedmetrics.State;
import schedmetrics.Timer;

/** Schedules one task, and prints the page. */
public final class First {
  private First() {}

  /** Takes no arguments. */
  @SuppressWarnings("try")
  public static void main(String[] arguments) {
    try (Registry registry = Registry.builder().build()) {
      Queue queue = registry.registerQueue("root.ml");
      Resource cpu = registry.registerResource("cpu");
      Timer scheduling = registry.openLatencyTimer("scheduling");

      queue.reportTask("job/0", State.TASK_PENDING, new ResourceSet().add(cpu, 4));
      try (Timer.Span span = scheduling.start()) {
        queue.reportTask("job/0", State.TASK_RUNNING);
      }
      System.out.print(registry.render("/metrics")); // or registry.startExporter("127.0.0.1:9464")
    }
  }
}
