package schedmetrics.yarn;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.nodelabels.RMNodeLabelsManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.util.resource.Resources;
import schedmetrics.Queue;
import schedmetrics.Registry;
import schedmetrics.State;

/** The partitions and their queues. Any thread may add one; only a poll sets and removes them. */
final class Queues {
  private final Registry registry;
  private final ResourceTypes types;
  private final Map<String, Partition> byLabel = new ConcurrentHashMap<>();

  private static final class Partition {
    final Queue top;
    final Map<String, Queue> byPath = new ConcurrentHashMap<>();

    Partition(Queue top) {
      this.top = top;
    }
  }

  Queues(Registry registry, ResourceTypes types) {
    this.registry = registry;
    this.types = types;
  }

  Queue top(String label) {
    return partition(label).top;
  }

  Queue queue(String label, String path) {
    Partition partition = partition(label);
    Queue known = partition.byPath.get(path);
    return known != null ? known : partition.byPath.computeIfAbsent(path, partition.top::registerQueue);
  }

  /** Reports the settings. Gives the removal of what has gone, to be run once work has moved out of it. */
  Runnable poll(CapacityScheduler scheduler, RMNodeLabelsManager labelManager) {
    // Listed before Hadoop's, so that what a hook adds meanwhile is not taken for gone.
    Map<String, Set<String>> gone = new HashMap<>();
    byLabel.forEach((label, partition) -> gone.put(label, new HashSet<>(partition.byPath.keySet())));
    Set<String> labels = new HashSet<>(labelManager.getClusterNodeLabelNames());
    labels.add(RMNodeLabelsManager.NO_LABEL);

    Resource cluster = scheduler.getClusterResource();
    registry.cluster().setResources(State.TOTAL, types.setting(cluster));
    for (String label : labels) {
      Resource total = labelManager.getResourceByLabel(label, cluster);
      Metrics.tolerateRefusal(() -> top(label).setResources(State.TOTAL, types.setting(total)));
    }
    for (String label : labels) {
      reportSubtree(scheduler.getRootQueue(), label, gone.getOrDefault(label, new HashSet<>()));
    }
    return () -> gone.forEach((label, paths) -> remove(label, paths, labels.contains(label)));
  }

  /**
   * Returns whether the queue is shown in the partition: from when it, or a descendant, first has capacity or work
   * there. Each queue that is found is taken out of those that were shown.
   */
  private boolean reportSubtree(CSQueue from, String label, Set<String> wereShown) {
    boolean isShown = wereShown.remove(from.getQueuePath()) || !Resources.isNone(from.getEffectiveCapacity(label));
    List<CSQueue> children = from.getChildQueues();
    for (CSQueue child : children == null ? Collections.<CSQueue>emptyList() : children) {
      isShown |= reportSubtree(child, label, wereShown);
    }
    // The root is the partition itself, which has a verdict of its own. So it has no guarantee or limit here.
    if (isShown && from.getParent() != null) {
      Metrics.tolerateRefusal(() -> report(from, label, children == null));
    }
    return isShown;
  }

  private void report(CSQueue from, String label, boolean isLeaf) {
    Queue queue = queue(label, from.getQueuePath());
    Resource guaranteed = from.getEffectiveCapacityDown(label, from.getMinimumAllocation());
    queue.setResources(State.GUARANTEED, types.setting(guaranteed));
    // Rounded down, the whole partition would read as a limit just short of its end.
    queue.setResources(State.MAX, types.setting(from.getEffectiveMaxCapacity(label)));
    if (isLeaf) {
      queue.setResources(State.RESERVED, types.amounts(from.getQueueResourceUsage().getReserved(label)));
    }
  }

  private void remove(String label, Set<String> paths, boolean partitionStays) {
    Partition partition = byLabel.get(label);
    if (!partitionStays) {
      registry.removePartition(name(label));
      byLabel.remove(label);
      return;
    }
    // A child's path is the longer, and it must go before its parent takes it along.
    paths.stream().sorted((one, other) -> other.length() - one.length()).forEach(path -> {
      Metrics.tolerateRefusal(() -> partition.top.removeQueue(path));
      partition.byPath.remove(path);
    });
  }

  private Partition partition(String label) {
    Partition known = byLabel.get(label);
    return known != null ? known
        : byLabel.computeIfAbsent(label, absent -> new Partition(registry.registerPartition(name(label))));
  }

  /** No label can start with an underscore, so one that is called "default" stays apart from the nameless one. */
  private static String name(String label) {
    if (label.isEmpty()) {
      return "default";
    }
    return label.equals("default") ? "_default" : label;
  }
}
