package schedmetrics.hadoop;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import javax.management.Attribute;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.commons.configuration2.SubsetConfiguration;
import org.apache.hadoop.metrics2.MetricsException;
import org.apache.hadoop.metrics2.MetricsRecord;
import org.apache.hadoop.metrics2.MetricsSink;
import org.apache.hadoop.metrics2.MetricsSystem;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import schedmetrics.Family;
import schedmetrics.Kind;
import schedmetrics.PullGauge;
import schedmetrics.Queue;
import schedmetrics.Registry;
import schedmetrics.ResourceSet;
import schedmetrics.State;
import schedmetrics.View;

/** Runs the adapter in Hadoop's own metrics system, and reads it from the platform's MBean server. */
class AdapterTest {
  private static final Instant EPOCH = Instant.ofEpochSecond(1_700_000_000);
  private static final String SCHEDULER = "CapacitySchedulerMetrics";
  private static final MBeanServer SERVER = ManagementFactory.getPlatformMBeanServer();

  private MetricsSystem system;

  @BeforeEach
  void start() {
    system = DefaultMetricsSystem.initialize("ResourceManager");
    CapacitySchedulerMetrics.configure(Registry.builder().manualClock(EPOCH));
  }

  @AfterEach
  void stop() {
    CapacitySchedulerMetrics.destroy();
    DefaultMetricsSystem.shutdown();
  }

  private static ObjectName bean(String source) throws JMException {
    return new ObjectName("Hadoop:service=ResourceManager,name=" + source);
  }

  /** Each attribute's name and type, in order. */
  private static List<String> schema(String source) throws JMException {
    return Arrays.stream(SERVER.getMBeanInfo(bean(source)).getAttributes())
        .map(attribute -> attribute.getName() + " " + attribute.getType()).collect(Collectors.toList());
  }

  private static String[] names(List<String> schema) {
    return schema.stream().map(attribute -> attribute.split(" ")[0]).toArray(String[]::new);
  }

  /** In one reading, since each reading of Hadoop's own class ends its interval. */
  private static Map<String, Object> read(String source, String... names) throws Exception {
    // Outlasts the MBean's cache.
    Thread.sleep(20);
    return SERVER.getAttributes(bean(source), names).asList().stream()
        .collect(Collectors.toMap(Attribute::getName, Attribute::getValue));
  }

  private static Object attribute(String source, String name) throws Exception {
    return read(source, name).get(name);
  }

  /** Both classes have these methods, and no common type. */
  private static void feed(Object metrics) throws ReflectiveOperationException {
    Map<String, long[]> input = new TreeMap<>();
    input.put("addAllocate", new long[] {100, 300});
    input.put("addCommitSuccess", new long[] {20_000_000});
    input.put("addCommitFailure", new long[] {7, 8, 9, 10});
    input.put("addNodeUpdate", new long[] {1, 2, 2});
    input.put("addSchedulerNodeHBInterval", LongStream.rangeClosed(1, 100).toArray());
    for (String method : input.keySet()) {
      for (long value : input.get(method)) {
        metrics.getClass().getMethod(method, long.class).invoke(metrics, value);
      }
    }
  }

  private static List<Object> getters(Object metrics) throws ReflectiveOperationException {
    List<Object> counts = new ArrayList<>();
    for (String name : Arrays.asList("Allocates", "CommitSuccess", "NodeUpdate", "SchedulerNodeHBInterval")) {
      counts.add(metrics.getClass().getMethod("getNumOf" + name).invoke(metrics));
    }
    return counts;
  }

  @Test
  void itAnswersAsHadoopsOwnClassDoes() throws Exception {
    CapacitySchedulerMetrics ours = CapacitySchedulerMetrics.getMetrics();
    feed(ours);
    List<Object> ourGetters = getters(ours);
    ours.registry().setTime(EPOCH.plusSeconds(10));
    List<String> ourSchema = schema(SCHEDULER);
    Map<String, Object> ourValues = read(SCHEDULER, names(ourSchema));
    ourGetters.addAll(getters(ours));
    ours.addAllocate(5);
    ourGetters.addAll(getters(ours));
    CapacitySchedulerMetrics.destroy();

    Class<?> original = Class.forName("org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity." + SCHEDULER);
    Object theirs = original.getMethod("getMetrics").invoke(null);
    try {
      feed(theirs);
      List<Object> theirGetters = getters(theirs);
      // Hadoop closes its window by the real clock, after 10 seconds.
      for (int polls = 0; polls < 1200 && !getters(theirs).get(3).equals(0L); polls++) {
        Thread.sleep(100);
      }
      Map<String, Object> theirValues = read(SCHEDULER, names(ourSchema));
      theirGetters.addAll(getters(theirs));
      original.getMethod("addAllocate", long.class).invoke(theirs, 5);
      theirGetters.addAll(getters(theirs));

      assertEquals(theirGetters, ourGetters);
      assertEquals(new TreeSet<>(schema(SCHEDULER)), new TreeSet<>(ourSchema));
      for (int percentile : new int[] {50, 75, 90, 95, 99}) {
        String name = "SchedulerNodeHBInterval" + percentile + "thPercentileTime";
        assertEquals(percentile, (long) ourValues.remove(name), 1.0, name);
        assertEquals(percentile, (long) theirValues.remove(name), 5.0, name);
      }
      assertEquals(12, ourValues.size());
      assertEquals(theirValues, ourValues);
    } finally {
      original.getMethod("destroy").invoke(null);
    }
  }

  @Test
  void readersTakeNothingFromEachOther() throws Exception {
    List<String> sunk = new CopyOnWriteArrayList<>();
    CapacitySchedulerMetrics metrics = CapacitySchedulerMetrics.getMetrics();
    feed(metrics);
    metrics.registry().setTime(EPOCH.plusSeconds(10));
    system.register("sink", "Keeps what it is sent", new MetricsSink() {
      @Override
      public void init(SubsetConfiguration configuration) {}

      @Override
      public void putMetrics(MetricsRecord record) {
        record.metrics().forEach(it -> sunk.add(String.join(" ", record.context(), record.name(), it.name(),
            it.type().name(), it.value().toString())));
      }

      @Override
      public void flush() {}
    });
    for (int tries = 0; tries < 100 && !sunk.contains("yarn " + SCHEDULER + " AllocateAvgTime GAUGE 200.0"); tries++) {
      system.publishMetricsNow();
    }
    assertTrue(sunk.contains("yarn " + SCHEDULER + " AllocateAvgTime GAUGE 200.0"));
    assertTrue(sunk.contains("yarn " + SCHEDULER + " AllocateNumOps COUNTER 2"));
    assertEquals(200.0, attribute(SCHEDULER, "AllocateAvgTime"));
    assertEquals(200.0, attribute(SCHEDULER, "AllocateAvgTime"));
  }

  @Test
  void aFailoverGivesAFreshBeanAndLeavesOldReferencesHarmless() throws Exception {
    CapacitySchedulerMetrics old = CapacitySchedulerMetrics.getMetrics();
    assertSame(old, CapacitySchedulerMetrics.getMetrics());
    feed(old);
    assertEquals(2L, attribute(SCHEDULER, "AllocateNumOps"));
    CapacitySchedulerMetrics.destroy();
    CapacitySchedulerMetrics.destroy();
    assertFalse(SERVER.isRegistered(bean(SCHEDULER)));

    CapacitySchedulerMetrics fresh = CapacitySchedulerMetrics.getMetrics();
    feed(old);
    assertDoesNotThrow(() -> getters(old));
    assertEquals(0L, attribute(SCHEDULER, "AllocateNumOps"));
    assertEquals(Arrays.asList(0L, 0L, 0L, 0L), getters(fresh));
  }

  @Test
  void sweepsThatOverlapShareASnapshot() throws Exception {
    Registry registry = CapacitySchedulerMetrics.getMetrics().registry();
    IntStream.range(0, 500).forEach(n -> registry.registerQueue("root.q" + n));
    AtomicInteger snapshots = new AtomicInteger();
    PullGauge counting = registry.findFamily("nodes").openPullGauge(snapshots::incrementAndGet, "active");
    ExecutorService sink = Executors.newSingleThreadExecutor();
    Beans beans = new Beans(registry);
    long start = System.nanoTime();
    for (int n = 0; n < 500; n++) {
      String source = "QueueMetrics,q0=root,q1=q" + n;
      assertFalse(beans.read(source).isEmpty());
      assertFalse(sink.submit(() -> beans.read(source)).get().isEmpty());
    }
    // On a slow machine the snapshot also grows old.
    assertTrue(snapshots.get() <= 1 + TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start), snapshots::toString);
    sink.shutdown();
    counting.close();
  }

  @Test
  void aTakenNameIsRefusedUntilItIsFree() throws Exception {
    try (Registry other = Registry.builder().view(View.YARN).build()) {
      new Beans(other).scheduler().register(system);
      assertThrows(MetricsException.class, CapacitySchedulerMetrics::getMetrics);
      system.unregisterSource(SCHEDULER);
    }
    CapacitySchedulerMetrics.getMetrics().addAllocate(1);
    assertEquals(1L, attribute(SCHEDULER, "AllocateNumOps"));
  }

  @Test
  void queuesAndNodesHaveHadoopsNamesAndTypes() throws Exception {
    Registry registry = CapacitySchedulerMetrics.getMetrics().registry();
    Beans beans = new Beans(registry);
    Queue queue = registry.registerQueue("root.a,b");
    queue.reportApp("app", State.APP_PENDING);
    queue.reportTask("c1", State.TASK_RUNNING, new ResourceSet().add(registry.registerResource("memory-mb"), 1024)
        .add(registry.registerResource("vcores"), 2).add(registry.registerResource("yarn.io/gpu"), 1));
    registry.declareFamily(Family.builder(Kind.GAUGE, "used").perQueue(true).yarnName("UsedCapacity"))
        .openGauge(queue).set(0.5);
    registry.setNodes("active", 3);
    Arrays.asList(beans.queue("root"), beans.queue("root.a,b"), beans.cluster()).forEach(it -> it.register(system));

    String leaf = "QueueMetrics,q0=root,q1=\"a,b\"";
    assertEquals("root.a,b", attribute(leaf, "tag.Queue"));
    assertEquals(0.5, attribute(leaf, "UsedCapacity"));
    assertEquals(1L, attribute(leaf, "AllocatedResource.yarn.io/gpu"));
    assertEquals(1024L, attribute("QueueMetrics,q0=root", "AllocatedMB"));
    assertEquals(2, attribute("QueueMetrics,q0=root", "AllocatedVCores"));
    assertEquals(1, attribute("QueueMetrics,q0=root", "AppsSubmitted"));
    assertEquals(3, attribute("ClusterMetrics", "NumActiveNMs"));
    assertEquals("ResourceManager", attribute("ClusterMetrics", "tag.ClusterMetrics"));
    assertThrows(IllegalArgumentException.class, () -> beans.queue("root.never"));

    CapacitySchedulerMetrics.destroy();
    assertEquals("yarn", attribute(leaf, "tag.Context"));
    assertEquals(Collections.emptyList(), beans.read(leaf));
  }
}
