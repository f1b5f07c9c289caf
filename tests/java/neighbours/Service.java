import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import schedmetrics.Dimension;
import schedmetrics.Family;
import schedmetrics.Kind;
import schedmetrics.Node;
import schedmetrics.Queue;
import schedmetrics.Registry;
import schedmetrics.Resource;
import schedmetrics.ResourceSet;
import schedmetrics.State;
import schedmetrics.Task;
import schedmetrics.prometheus.RegistryCollector;

/** A service that has Micrometer's page already. It writes that page and the registry's own, in two formats each. */
public final class Service {
  private static final String PROTOBUF =
      "application/vnd.google.protobuf; proto=io.prometheus.client.MetricFamily; encoding=delimited";
  private static final Instant START = Instant.ofEpochSecond(1_700_000_000);

  private Service() {}

  /** Takes the folder to write to. */
  public static void main(String[] arguments) throws IOException {
    Registry registry = Registry.builder().manualClock(START).constantLabel("zone", "\u00E9").build();
    PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    meters.getPrometheusRegistry().register(new RegistryCollector(registry));

    meters.counter("logins").increment();
    schedule(registry);
    Path folder = Paths.get(arguments[0]);
    try (OutputStream text = Files.newOutputStream(folder.resolve("theirs.txt"));
        OutputStream protobuf = Files.newOutputStream(folder.resolve("theirs.bin"));
        OutputStream ownText = Files.newOutputStream(folder.resolve("ours.txt"));
        OutputStream ownProtobuf = Files.newOutputStream(folder.resolve("ours.bin"))) {
      meters.scrape(text);
      meters.scrape(protobuf, PROTOBUF);
      registry.render("/metrics", ownText);
      registry.respond("GET", "/metrics", Collections.singletonMap("Accept", PROTOBUF)::get,
          (status, headers) -> ownProtobuf);
    }
    registry.declareFamily(Family.builder(Kind.GAUGE, "rack")).openGauge().set(3);
    registry.declareFamily(Family.builder(Kind.GAUGE, "rack_info")).openGauge().set(1);
    Files.write(folder.resolve("clash.txt"), meters.scrape().getBytes(StandardCharsets.UTF_8));
    registry.close();
    meters.scrape();
    System.out.print(meters.scrape());
  }

  private static void schedule(Registry registry) {
    Resource gpu = registry.registerResource("gpu");
    ResourceSet four = new ResourceSet().add(gpu, 4);
    Dimension user = registry.declareDimension(Dimension.builder("user").waits(true));
    Queue top = registry.registerPartition("big");
    top.reportNode(new Node().id("n").capacity(four).free(four));
    for (Queue queue : new Queue[] {registry.registerQueue("root.a"), top.registerQueue("root.\"b\"")}) {
      queue.setResources(State.GUARANTEED, four);
      queue.setResource(State.MAX, gpu, Double.POSITIVE_INFINITY);
      for (int i = 0; i < 100; i++) {
        Task task = new Task().id(queue.hashCode() + "/" + i).resources(four).dimension(user, "ann");
        queue.reportTask(task.state(i < 90 ? State.TASK_RUNNING : State.TASK_PENDING).waited(Duration.ofSeconds(i)));
        registry.recordLatency("fit", Duration.ofNanos((long) i * i * i * i));
      }
      queue.reportTask(new Task().id(queue.hashCode() + "/0").state(State.TASK_EVICTED).by("root.c").reason("r"));
    }
    registry.declareFamily(Family.builder(Kind.HISTOGRAM, "size").unit("bytes").quantiles(false))
        .openHistogram().record(7);
    registry.declareFamily(Family.builder(Kind.TIMER, "unused")).openTimer();
    registry.setTime(START.plusSeconds(60));
  }
}
