import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import schedmetrics.Counter;
import schedmetrics.Exporter;
import schedmetrics.Family;
import schedmetrics.Gauge;
import schedmetrics.Histogram;
import schedmetrics.Kind;
import schedmetrics.Limit;
import schedmetrics.Phase;
import schedmetrics.PullGauge;
import schedmetrics.Queue;
import schedmetrics.QueueTotals;
import schedmetrics.Registry;
import schedmetrics.Resource;
import schedmetrics.ResourceSet;
import schedmetrics.SchedMetricsException;
import schedmetrics.Scope;
import schedmetrics.State;
import schedmetrics.StateKind;
import schedmetrics.Task;
import schedmetrics.View;

/** A host that follows the docs of release 1.0. */
public final class Host {
  private Host() {}

  /** Takes no arguments. */
  public static void main(String[] arguments) throws IOException {
    reportDirectly();
    try (Registry registry = Registry.builder().namePrefix("old").constantLabel("user", "ops")
        .manualClock(Instant.ofEpochSecond(100)).limit(Limit.QUEUES, 2).build()) {
      report(registry);
      show(registry);
    }
  }

  private static void report(Registry registry) {
    Queue queue = registry.registerQueue("root.a");
    try {
      registry.registerQueue("root.b");
      check(false, "the limit");
    } catch (SchedMetricsException.LimitReached refusal) {
      check(!refusal.getMessage().isEmpty(), "the message");
    }
    Resource cpu = registry.registerResource("cpu");
    queue.setResources(State.GUARANTEED, new ResourceSet().add(cpu, 8));
    queue.reportApp("job", State.APP_RUNNING);
    queue.reportTask("one", State.TASK_PENDING, new ResourceSet().add(cpu, 2));
    registry.setTime(Instant.ofEpochSecond(103));
    queue.reportTask(new Task().id("one").state(State.TASK_RUNNING).source("agent").reason("started"));
    queue.restoreTask(new Task().id(new byte[] {'2'}).state(State.TASK_PENDING), Duration.ofSeconds(5));
    QueueTotals totals = queue.readTotals(Scope.OWN);
    check(totals.allocations() == 1 && totals.waitSeconds() == 3 && totals.oldestWaitSeconds() == 5, "the totals");
  }

  private static void show(Registry registry) throws IOException {
    registry.declareFamily(Family.builder(Kind.COUNTER, "preempted")).openCounter().add(4);
    Histogram batch = registry.declareFamily(Family.builder(Kind.HISTOGRAM, "batch").buckets(10)).openHistogram();
    batch.record(7);
    check(batch.read(Scope.OWN, 0.5).quantiles()[0] == 7, "the summary");
    PullGauge nodes = registry.findFamily("nodes").openPullGauge(() -> 3, "active");
    try (Exporter exporter = registry.startExporter(Exporter.builder().address("127.0.0.1:0").token("t"))) {
      check(exporter.address().equals("127.0.0.1:" + exporter.port()), "the address");
    }
    List<Long> found = new ArrayList<>();
    registry.visit(View.NATIVE, it -> found.add(it.name().equals("old_batch") ? it.buckets().get(10.0) : 0));
    check(found.contains(1L), "the visit");
    registry.respond("GET", "/metrics", header -> null, (status, headers) -> {
      check(status == 200, "the status");
      return System.out;
    });
    System.out.flush();
    nodes.close();
  }

  private static void reportDirectly() {
    List<String> log = new ArrayList<>();
    try (Registry registry = Registry.builder().log((level, line) -> log.add(line)).history()
        .manualClock(Instant.EPOCH).build()) {
      Queue queue = registry.registerQueue("root");
      State held = registry.declareState(StateKind.TASK, "held", Phase.PAUSED);
      check(registry.findState(StateKind.TASK, "held").phase() == Phase.PAUSED, "the phase");
      queue.setCount(held, 5);
      queue.moveCount(held, State.TASK_RUNNING, 2);
      check(queue.readCount(Scope.OWN, held).current() == 3, "the count");
      Resource cpu = registry.registerResource("cpu");
      queue.setResource(State.TOTAL, cpu, 1.5);
      check(queue.readResource(Scope.OWN, State.TOTAL, cpu) == 1.5, "the amount");
      Gauge gauge = registry.declareFamily(Family.builder(Kind.GAUGE, "level").perQueue(true)).openGauge(queue);
      gauge.set(1);
      gauge.add(0.5);
      check(gauge.read(Scope.OWN) == 1.5, "the gauge");
      Counter messages = registry.openMessageCounter("ping");
      registry.countMessage("ping");
      check(messages.read(Scope.OWN) == 1, "the counter");
      registry.setNodes("lost", 2);
      check(registry.readSample("sched_nodes", Collections.singletonMap("state", "lost")) == 2, "the sample");
      registry.addHistory(-1, 6);
      queue.countReleases(9);
      registry.setTime(Instant.ofEpochSecond(60));
      check(registry.readHistory().get(0).containers() == 6 && !log.isEmpty(), "the history and its log");
    }
  }

  private static void check(boolean holds, String what) {
    if (!holds) {
      throw new AssertionError(what);
    }
  }
}
