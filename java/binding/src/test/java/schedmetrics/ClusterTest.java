package schedmetrics;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static schedmetrics.Support.START;
import static schedmetrics.Support.manual;
import static schedmetrics.Support.refused;
import static schedmetrics.Support.sample;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import schedmetrics.SchedMetricsException.Conflict;
import schedmetrics.SchedMetricsException.Gone;
import schedmetrics.SchedMetricsException.NotFound;

/** Verdicts, partitions and nodes. */
class ClusterTest {
  private final Registry registry = manual().build();
  private final Queue queue = registry.registerQueue("root.a");
  private final Resource gpu = registry.registerResource("gpu");

  @AfterEach
  void close() {
    registry.close();
  }

  private ResourceSet gpus(double amount) {
    return new ResourceSet().add(gpu, amount);
  }

  private static String verdicts(Queue queue) {
    Verdicts read = queue.readVerdicts();
    return (read.starved() ? "starved " : "") + (read.limited() ? "limited " : "")
        + (read.underused() ? "underused " : "") + read.starvedSeconds() + " " + read.limitedSeconds() + " "
        + read.underusedSeconds();
  }

  @Test
  void eachVerdictIsReadBack() {
    registry.cluster().setResource(State.TOTAL, gpu, 8);
    queue.setResource(State.GUARANTEED, gpu, 4);
    queue.setResource(State.MAX, gpu, Double.POSITIVE_INFINITY);
    queue.reportTask(new Task().id("held").state(State.TASK_RUNNING).heldAs(State.RESERVED).resources(gpus(1)));
    queue.reportTask("t", State.TASK_PENDING, gpus(2));
    registry.setTime(START.plusSeconds(3));
    assertEquals("starved 3.0 0.0 0.0", verdicts(queue));
    assertEquals("underused 0.0 0.0 3.0", verdicts(registry.cluster()));
    assertEquals(1, registry.cluster().readHeld(Scope.SUBTREE, gpu));
    assertEquals(0, registry.cluster().readHeld(Scope.OWN, gpu));

    queue.setResource(State.MAX, gpu, 2);
    registry.setTime(START.plusSeconds(8));
    assertEquals("limited 3.0 5.0 0.0", verdicts(queue));
  }

  @Test
  void aTaskAndItsQueueSayWhatStandsInTheWay() {
    Queue borrower = registry.registerQueue("root.b");
    registry.cluster().setResource(State.TOTAL, gpu, 8);
    queue.setResource(State.GUARANTEED, gpu, 4);
    queue.setResource(State.FAIR_SHARE, gpu, 3);
    borrower.setResource(State.MAX, gpu, 7);
    borrower.reportTask("hog", State.TASK_RUNNING, gpus(7));
    borrower.reportTask("more", State.TASK_PENDING, gpus(1));
    queue.reportTask(new Task().id("t").state(State.TASK_PENDING).count(3).resources(gpus(2)));
    registry.setTime(START.plusSeconds(10));

    assertEquals("FULL - root.a", finding("t"));
    assertEquals("LIMIT root.b -", finding("more"));
    assertEquals("null - -", finding("hog"));
    assertTrue(registry.readTask("t").get().explanation().contains("needs 2"));
    Waiting full = registry.cluster().readObstacle(Scope.SUBTREE, Obstacle.FULL);
    assertEquals("3 30.0 10.0", full.tasks() + " " + full.seconds() + " " + queue.readStarvedWaitSeconds());
    Balance balance = queue.readBalance(gpu);
    assertEquals("4.0 3.0 0.0 7.0", balance.guaranteedShortfall() + " " + balance.fairShareShortfall() + " "
        + balance.borrowed() + " " + borrower.readBalance(gpu).borrowed());
  }

  private String finding(String id) {
    TaskInfo task = registry.readTask(id).get();
    return task.obstacle().orElse(null) + " " + task.limitingQueue().orElse("-") + " "
        + task.starvedQueue().orElse("-");
  }

  @Test
  void aNodeCountsInEachOfItsPartitionsAndOnceInTheCluster() {
    registry.registerPartition("debug");
    Queue top = registry.registerPartition("batch");
    top.reportNode(new Node().id("n").state("Ready").capacity(gpus(8)).free(gpus(3)).also("debug"));
    assertEquals(6, sample(registry, "sched_partition_node_resource", "state", "free"));
    assertEquals(3, sample(registry, "sched_node_resource", "state", "free"));
    refused(NotFound.class, "absent", () -> top.reportNode(new Node().id("n").also("absent")));
  }

  @Test
  void anIgnoredTypeStarvesNoQueue() {
    Resource vcores = registry.declareResource(Resource.builder("vcores").ignored(true).unit("cores").scale(0.001));
    assertEquals(registry.registerResource("vcores"), vcores);
    queue.setResource(State.GUARANTEED, vcores, 4);
    queue.reportTask("t", State.TASK_PENDING, new ResourceSet().add(vcores, 1));
    assertEquals("0.0 0.0 0.0", verdicts(queue));

    queue.reportTask("u", State.TASK_PENDING, gpus(1));
    refused(Conflict.class, "gpu", () -> registry.declareResource(Resource.builder("gpu").ignored(true)));
  }

  @Test
  void aStaleHostSaysWhy() {
    registry.setStale("the source is down");
    assertEquals(1, sample(registry, "sched_stale"));
    registry.setStale("");
    assertEquals(0, sample(registry, "sched_stale"));
  }

  @Test
  void aResetCanKeepTheSettings() {
    queue.setResource(State.GUARANTEED, gpu, 4);
    List<Consumer<ResetOption[]>> resets = Arrays.asList(queue::resetWith, registry::resetWith);
    for (Consumer<ResetOption[]> reset : resets) {
      queue.reportTask("t", State.TASK_RUNNING, gpus(1));
      reset.accept(new ResetOption[] {ResetOption.KEEP_SETTINGS});
      assertEquals(0, queue.readHeld(Scope.OWN, gpu));
      assertEquals(1, queue.readTotals(Scope.OWN).allocations());
      reset.accept(new ResetOption[] {ResetOption.KEEP_SETTINGS, ResetOption.COUNTERS});
      assertEquals(0, queue.readTotals(Scope.OWN).allocations());
      assertEquals(4, queue.readResource(Scope.OWN, State.GUARANTEED, gpu));
    }
  }

  @Test
  void aPartitionIsATreeOfItsOwn() {
    Queue top = registry.registerPartition("big");
    Queue twin = top.registerQueue("root.a");
    twin.reportTask("t", State.TASK_RUNNING, gpus(2));
    assertEquals(0, queue.readHeld(Scope.OWN, gpu));
    assertEquals(1, sample(registry, "sched_partition_tasks", "partition", "big"));

    top.removeQueue("root.a");
    assertThrows(Gone.class, () -> twin.readTotals(Scope.OWN));
    assertEquals(0, queue.readTotals(Scope.OWN).releases());
    assertEquals(1, top.readTotals(Scope.SUBTREE).releases());
    registry.removePartition("big");
    assertThrows(Gone.class, top::readVerdicts);
  }

  @Test
  void shapesAreFittedNodeByNode() {
    Queue cluster = registry.cluster();
    registry.declareShape("four", gpus(4));
    Node node = new Node().capacity(gpus(8));
    cluster.reportNode(node.id("gone").free(gpus(8)));
    cluster.reportNode(node.id("old").free(gpus(3)));
    long mark = registry.mark();
    cluster.reportNode(node.id("new").free(gpus(7)));
    cluster.reportNode(node.id("down").state("draining"));
    registry.removeNode("gone");
    assertEquals(1, sample(registry, "sched_shape_fits", "shape", "four"));
    assertEquals(10, sample(registry, "sched_node_resource", "state", "free"));
    assertEquals(16, sample(registry, "sched_node_resource", "state", "capacity"));
    assertEquals(1, sample(registry, "sched_nodes", "state", "draining"));

    assertEquals(1, cluster.sweepNodes(mark));
    assertEquals(7, sample(registry, "sched_node_resource", "state", "free"));
  }
}
