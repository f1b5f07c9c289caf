package schedmetrics.yarn;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import schedmetrics.Node;

/** Reports the NodeManagers. */
final class Nodes {
  private Nodes() {}

  static void poll(Metrics metrics, RMContext context, List<? extends SchedulerNode> scheduled) {
    Set<NodeId> reported = new HashSet<>();
    for (SchedulerNode node : scheduled) {
      reported.add(node.getNodeID());
      report(metrics, node.getPartition(), describe(node.getRMNode())
          .capacity(metrics.types.amounts(node.getTotalResource()))
          .free(metrics.types.amounts(node.getUnallocatedResource())));
    }
    // The scheduler does not have those that are unhealthy, lost or shut down.
    Stream.concat(context.getRMNodes().values().stream(), context.getInactiveRMNodes().values().stream())
        .filter(node -> reported.add(node.getNodeID()))
        .forEach(node -> report(metrics, label(node), describe(node)));
  }

  private static Node describe(RMNode node) {
    NodeState state = node.getState();
    String name = state == NodeState.RUNNING ? "active" : state.name().toLowerCase(Locale.ROOT);
    return new Node().id(node.getNodeID().toString()).state(name);
  }

  private static String label(RMNode node) {
    Set<String> labels = node.getNodeLabels();
    return labels == null || labels.isEmpty() ? "" : labels.iterator().next();
  }

  private static void report(Metrics metrics, String label, Node node) {
    Metrics.tolerateRefusal(() -> metrics.queues.top(label).reportNode(node));
  }
}
