import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.io.DataInputByteBuffer;
import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.yarn.api.ContainerManagementProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.StartContainerRequest;
import org.apache.hadoop.yarn.api.protocolrecords.StartContainersRequest;
import org.apache.hadoop.yarn.api.protocolrecords.StartContainersResponse;
import org.apache.hadoop.yarn.api.protocolrecords.StopContainersResponse;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerState;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.ipc.YarnRPC;
import org.apache.hadoop.yarn.security.ContainerTokenIdentifier;
import org.apache.hadoop.yarn.server.api.protocolrecords.NMContainerStatus;
import org.apache.hadoop.yarn.server.api.protocolrecords.NodeHeartbeatRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.NodeHeartbeatResponse;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerResponse;
import org.apache.hadoop.yarn.server.api.protocolrecords.ReplaceLabelsOnNodeRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.UnRegisterNodeManagerRequest;
import org.apache.hadoop.yarn.server.api.records.NodeAction;
import org.apache.hadoop.yarn.server.api.records.NodeHealthStatus;
import org.apache.hadoop.yarn.server.api.records.NodeStatus;
import org.apache.hadoop.yarn.server.utils.BuilderUtils;
import org.apache.hadoop.yarn.util.Records;

/** A NodeManager that runs nothing. */
final class Node implements Cluster.Heartbeat {
  final NodeId id;
  final Map<ContainerId, Container> running = new LinkedHashMap<>();
  boolean isHealthy = true;

  private final Cluster cluster;
  private final Resource capacity;
  private final String label;
  private final List<ContainerStatus> exited = new ArrayList<>();
  private RegisterNodeManagerResponse registration;
  private int responseId;

  Node(Cluster cluster, Resource capacity, String label) throws IOException, YarnException {
    this.cluster = cluster;
    this.capacity = capacity;
    this.label = label;
    id = NodeId.newInstance(Cluster.HOST, listen());
    if (!label.isEmpty()) {
      cluster.admin().replaceLabelsOnNode(ReplaceLabelsOnNodeRequest.newInstance(Map.of(id, Set.of(label))));
    }
    register();
  }

  private Node(Cluster cluster, Resource capacity, NodeId id) {
    this.cluster = cluster;
    this.capacity = capacity;
    this.id = id;
    label = "";
  }

  /**
   * Adds nodes that come with running containers, as after a failover, which is much quicker than granting them. They
   * do not listen, so the jobs must be unmanaged: only a master's launch calls a node.
   */
  static void fill(Cluster cluster, int nodes, int containersEach) throws IOException, YarnException {
    List<Job> jobs = new ArrayList<>(cluster.jobs.values());
    for (int n = 0; n < nodes; n++) {
      Resource full = Resource.newInstance(1024 * containersEach, containersEach);
      Node node = new Node(cluster, full, NodeId.newInstance(Cluster.HOST, 1 + n));
      for (int serial = n * containersEach; serial < (n + 1) * containersEach; serial++) {
        ApplicationAttemptId attempt = ApplicationAttemptId.newInstance(jobs.get(serial % jobs.size()).id, 1);
        ContainerId container = ContainerId.newContainerId(attempt, 1000 + serial);
        node.start(container, Resource.newInstance(1024, 1), Priority.newInstance(1));
      }
      node.register();
      if (n == 0) {
        // One heartbeat is enough to keep the scheduler from looking stuck.
        cluster.nodes.put("first", node);
      }
    }
  }

  /** A node under the other name of the loopback. It does not listen, so add it once the masters run. */
  static Node spare(Cluster cluster, Resource capacity) throws IOException, YarnException {
    Node node = new Node(cluster, capacity, NodeId.newInstance("localhost", 1));
    node.register();
    return node;
  }

  void exit(ContainerId container, int status) {
    if (running.remove(container) != null) {
      exited.add(ContainerStatus.newInstance(container, ContainerState.COMPLETE, "", status));
    }
  }

  void stop() throws IOException, YarnException {
    cluster.tracker.unRegisterNodeManager(UnRegisterNodeManagerRequest.newInstance(id));
  }

  @Override
  public void beat() throws IOException, YarnException {
    List<ContainerStatus> statuses = new ArrayList<>(exited);
    running.keySet().forEach(it -> statuses.add(ContainerStatus.newInstance(it, ContainerState.RUNNING, "", 0)));
    NodeStatus status = NodeStatus.newInstance(id, responseId, statuses, List.of(),
        NodeHealthStatus.newInstance(isHealthy, "", 0), null, null, List.of());
    NodeHeartbeatResponse response = cluster.tracker.nodeHeartbeat(NodeHeartbeatRequest.newInstance(status,
        registration.getContainerTokenMasterKey(), registration.getNMTokenMasterKey(), null));
    if (response.getNodeAction() == NodeAction.RESYNC) {
      register();
      return;
    }
    responseId = response.getResponseId();
    exited.clear();
    response.getContainersToCleanup().forEach(container -> exit(container, 137));
  }

  private void register() throws IOException, YarnException {
    List<NMContainerStatus> statuses = new ArrayList<>();
    for (Container container : running.values()) {
      NMContainerStatus status = NMContainerStatus.newInstance(container.getId(), 0, ContainerState.RUNNING,
          container.getResource(), "", 0, container.getPriority(), System.currentTimeMillis());
      status.setNodeLabelExpression(label);
      statuses.add(status);
    }
    registration = cluster.tracker.registerNodeManager(
        RegisterNodeManagerRequest.newInstance(id, 0, capacity, "3", statuses, List.of()));
    responseId = 0;
  }

  private void start(ContainerId container, Resource resource, Priority priority) {
    running.put(container, Container.newInstance(container, id, "", resource, priority, null));
  }

  /** Serves the ResourceManager's calls that launch and stop an application master. */
  private int listen() {
    Class<?> protocol = ContainerManagementProtocol.class;
    Object service = Proxy.newProxyInstance(protocol.getClassLoader(), new Class<?>[] {protocol},
        (proxy, method, arguments) -> arguments[0] instanceof StartContainersRequest request
            ? launch(request.getStartContainerRequests().get(0)) : Records.newRecord(StopContainersResponse.class));
    Server server = YarnRPC.create(Cluster.CONFIGURATION)
        .getServer(protocol, service, new InetSocketAddress(Cluster.HOST, 0), Cluster.CONFIGURATION, null, 1);
    server.start();
    return server.getPort();
  }

  private StartContainersResponse launch(StartContainerRequest request) throws IOException {
    ContainerTokenIdentifier master = BuilderUtils.newContainerTokenIdentifier(request.getContainerToken());
    ByteBuffer tokens = request.getContainerLaunchContext().getTokens();
    Credentials credentials = new Credentials();
    try (DataInputByteBuffer in = new DataInputByteBuffer()) {
      in.reset(tokens);
      credentials.readTokenStorageStream(in);
    }
    synchronized (cluster) {
      start(master.getContainerID(), master.getResource(), master.getPriority());
      cluster.jobs.values().stream()
          .filter(job -> job.id.equals(master.getContainerID().getApplicationAttemptId().getApplicationId()))
          .forEach(job -> job.launch(master.getContainerID(), credentials.getAllTokens().iterator().next()));
    }
    return Records.newRecord(StartContainersResponse.class);
  }
}
