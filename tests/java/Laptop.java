import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import schedmetrics.CauseKind;
import schedmetrics.Dimension;
import schedmetrics.Exporter;
import schedmetrics.Family;
import schedmetrics.Kind;
import schedmetrics.Node;
import schedmetrics.Phase;
import schedmetrics.Queue;
import schedmetrics.Registry;
import schedmetrics.Scope;
import schedmetrics.State;
import schedmetrics.StateKind;
import schedmetrics.Task;
import schedmetrics.View;

/** A host on a platform with no library. It prints what its readings give. */
public final class Laptop {
  private Laptop() {}

  /** With an argument, it asks to fail instead. */
  public static void main(String[] arguments) throws IOException {
    Registry.builder().requireLibrary(arguments.length > 0).build().close();
    try (Registry registry = Registry.builder().history().build();
        Exporter exporter = registry.startExporter("127.0.0.1:0")) {
      Queue queue = registry.registerPartition("big").registerQueue("root.a");
      State paused = registry.declareState(StateKind.TASK, "paused", Phase.PAUSED);
      queue.reportTask(new Task().id("t").state(paused).cause(registry.declareCause("licence", CauseKind.LIMITED))
          .dimension(registry.declareDimension(Dimension.builder("user")), "ann"));
      queue.reportTask("t", registry.findState(StateKind.TASK, "running"));
      registry.cluster().reportNode(new Node().id("n"));
      registry.newBatch().add(queue, new Task().id("t").state(paused)).report();
      queue.rename("root.b");
      Family family = registry.declareFamily(Family.builder(Kind.GAUGE, "heat").labelNames("node"));
      family.gauges().get("n").add(1);
      family.openPullGauge(() -> 1, "m").close();
      registry.openLatencyTimer("fit").record(Duration.ZERO);
      registry.visit(View.NATIVE, System.out::println);
      registry.respond("GET", "/metrics", name -> null, (status, headers) -> {
        System.out.println(status);
        return new ByteArrayOutputStream();
      });
      System.out.println(registry.hasLibrary() + " " + exporter.port() + " " + queue.readTotals(Scope.OWN).waits() + " "
          + registry.openLatencyTimer("fit").read(Scope.OWN, 0.5).quantiles()[0] + " " + registry.readTask("t") + " "
          + registry.readHistory() + " " + registry.readSample("sched_tasks", Collections.emptyMap()) + " "
          + registry.render("/metrics").length());
    }
  }
}
