package schedmetrics.yarn;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import schedmetrics.Node;
import schedmetrics.ResourceSet;

/**
 * Reports the NodeManagers. One that has failed keeps its capacity, which so counts as unusable. One that is not
 * expected back has none: YARN lists those for good, and they would add up to an outage.
 */
final class Nodes {
  /** A node that has been away for this long was most likely given up, as a cloud's are. */
  private static final long EXPECTED_BACK_NANOS = TimeUnit.DAYS.toNanos(1);

  private final Metrics metrics;
  private final RMContext context;
  /** When each was last registered, or else first listed. */
  private final Map<NodeId, Long> lastSeen = new HashMap<>();
  /** When each was first listed. */
  private final Map<NodeId, Long> firstSeen = new HashMap<>();
  /** By host, when a NodeManager last came up there. With ephemeral ports, one that restarts has a new id. */
  private final Map<String, Long> lastArrival = new HashMap<>();
  /** The hosts and racks that the scheduler has. Hadoop's own lookup logs each miss. */
  private final Set<String> places = new HashSet<>();

  Nodes(Metrics metrics, RMContext context) {
    this.metrics = metrics;
    this.context = context;
  }

  void poll(List<? extends SchedulerNode> scheduled) {
    long now = System.nanoTime();
    Collection<RMNode> registered = context.getRMNodes().values();
    for (RMNode node : registered) {
      if (lastSeen.put(node.getNodeID(), now) == null) {
        lastArrival.put(node.getHostName(), now);
      }
    }
    Set<NodeId> reported = new HashSet<>();
    places.clear();
    for (SchedulerNode node : scheduled) {
      Collections.addAll(places, node.getNodeName(), node.getRackName());
      reported.add(node.getNodeID());
      // What a reserved node has left is kept for one container, which does not fit in it yet.
      ResourceSet free = node.getReservedContainer() == null ? amounts(node.getUnallocatedResource()) : null;
      report(node.getPartition(), describe(node.getRMNode(), node.getTotalResource(), now).free(free));
    }
    // The scheduler does not have those that are unhealthy, lost or shut down.
    Stream.concat(registered.stream(), context.getInactiveRMNodes().values().stream())
        .filter(node -> reported.add(node.getNodeID()))
        .forEach(node -> report(label(node), describe(node, node.getTotalCapability(), now)));
    lastSeen.keySet().retainAll(reported);
    firstSeen.keySet().retainAll(reported);
    lastArrival.values().removeIf(arrival -> now - arrival > EXPECTED_BACK_NANOS);
  }

  /** Whether this poll found a host or a rack of this name. */
  boolean has(String place) {
    return places.contains(place);
  }

  private Node describe(RMNode node, Resource capacity, long now) {
    NodeState state = node.getState();
    long seen = lastSeen.computeIfAbsent(node.getNodeID(), id -> now);
    long first = firstSeen.computeIfAbsent(node.getNodeID(), id -> now);
    // One that crashed stays registered until it expires, so its successor may have come long before that.
    long left = state == NodeState.LOST ? first : seen;
    boolean isGone = state == NodeState.DECOMMISSIONING || state == NodeState.DECOMMISSIONED
        || now - seen > EXPECTED_BACK_NANOS || lastArrival.getOrDefault(node.getHostName(), left) - left > 0;
    String name = state == NodeState.RUNNING ? "active" : state.name().toLowerCase(Locale.ROOT);
    return new Node().id(node.getNodeID().toString()).state(name).capacity(isGone ? null : amounts(capacity));
  }

  private ResourceSet amounts(Resource resource) {
    return resource == null ? null : metrics.types.amounts(resource);
  }

  private static String label(RMNode node) {
    Set<String> labels = node.getNodeLabels();
    return labels == null || labels.isEmpty() ? "" : labels.iterator().next();
  }

  private void report(String label, Node node) {
    Metrics.tolerateRefusal(() -> metrics.queues.top(label).reportNode(node));
  }
}
