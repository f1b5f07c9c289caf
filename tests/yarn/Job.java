import java.io.IOException;
import java.security.PrivilegedAction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.api.ApplicationMasterProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.protocolrecords.FinishApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.GetNewApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.ContainerUpdateType;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceBlacklistRequest;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.api.records.UpdateContainerRequest;
import org.apache.hadoop.yarn.exceptions.ApplicationMasterNotRegisteredException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.util.Records;

/** An application and its master. An unmanaged one never has a master, and asks for nothing. */
final class Job implements Cluster.Heartbeat {
  final ApplicationId id;

  private final Cluster cluster;
  private final String user;
  private final Map<Priority, ResourceRequest> outstanding = new HashMap<>();
  private final List<ResourceRequest> unsent = new ArrayList<>();
  private final List<String> blacklist = new ArrayList<>();
  private final List<UpdateContainerRequest> updates = new ArrayList<>();
  private ContainerId master;
  private ApplicationMasterProtocol scheduler;
  private boolean registered;
  private int responseId;

  Job(Cluster cluster, String queue, String user, int masterMb, boolean unmanaged) throws IOException, YarnException {
    this.cluster = cluster;
    this.user = user;
    ApplicationClientProtocol client =
        UserGroupInformation.createRemoteUser(user).doAs((PrivilegedAction<ApplicationClientProtocol>) cluster::client);
    id = client.getNewApplication(GetNewApplicationRequest.newInstance()).getApplicationId();
    client.submitApplication(SubmitApplicationRequest.newInstance(ApplicationSubmissionContext.newInstance(id, "job",
        queue, Priority.newInstance(0), Records.newRecord(ContainerLaunchContext.class), unmanaged, true, 2,
        Resource.newInstance(masterMb, 1))));
  }

  void launch(ContainerId container, Token<?> token) {
    master = container;
    SecurityUtil.setTokenService(token, cluster.schedulerAddress);
    UserGroupInformation identity = UserGroupInformation.createRemoteUser(user);
    identity.addToken(token);
    scheduler = identity.doAs((PrivilegedAction<ApplicationMasterProtocol>)
        () -> Cluster.connect(ApplicationMasterProtocol.class, cluster.schedulerAddress));
    registered = false;
  }

  /** The count replaces the last one of this priority. */
  void ask(int priority, int count, Resource each, String label) {
    ResourceRequest request =
        ResourceRequest.newInstance(Priority.newInstance(priority), ResourceRequest.ANY, each, count, true, label);
    outstanding.put(request.getPriority(), request);
    unsent.add(request);
  }

  /** Asks for one container on this host and no other. */
  void pin(int priority, Resource each, String host) {
    for (String place : List.of(host, "/default-rack", ResourceRequest.ANY)) {
      unsent.add(ResourceRequest.newInstance(Priority.newInstance(priority), place, each, 1, place.equals(host), ""));
    }
  }

  void blacklist(String host) {
    blacklist.add(host);
  }

  /** Asks for so many containers of 8 GB, each under a request id of its own. */
  void scatter(int count) {
    for (int i = 1; i <= count; i++) {
      unsent.add(ResourceRequest.newBuilder().priority(Priority.newInstance(99)).allocationRequestId(i)
          .resourceName(ResourceRequest.ANY).capability(Resource.newInstance(8192, 1)).numContainers(1).build());
    }
  }

  void exitOne(int status) {
    Container container = anyWorker();
    node(container).exit(container.getId(), status);
  }

  void resizeOne(Resource larger) {
    Container container = anyWorker();
    updates.add(UpdateContainerRequest.newInstance(container.getVersion(), container.getId(),
        ContainerUpdateType.INCREASE_RESOURCE, larger, null));
  }

  void finish(FinalApplicationStatus status) throws IOException, YarnException, InterruptedException {
    var request = FinishApplicationMasterRequest.newInstance(status, "", "");
    while (!scheduler.finishApplicationMaster(request).getIsUnregistered()) {
      Thread.sleep(50);
    }
    cluster.nodes.values().forEach(node -> node.exit(master, 0));
  }

  @Override
  public void beat() throws IOException, YarnException {
    if (scheduler == null) {
      return;
    }
    if (!registered) {
      scheduler.registerApplicationMaster(RegisterApplicationMasterRequest.newInstance(Cluster.HOST, 0, ""));
      registered = true;
      responseId = 0;
      unsent.addAll(outstanding.values());
    }
    try {
      ResourceBlacklistRequest shunned = ResourceBlacklistRequest.newInstance(blacklist, List.of());
      take(scheduler.allocate(AllocateRequest.newInstance(responseId, 0, unsent, List.of(), updates, shunned)));
    } catch (ApplicationMasterNotRegisteredException afterFailover) {
      registered = false;
    }
  }

  private void take(AllocateResponse response) {
    responseId = response.getResponseId();
    unsent.clear();
    updates.clear();
    for (Container granted : response.getAllocatedContainers()) {
      ResourceRequest ask = outstanding.get(granted.getPriority());
      ask.setNumContainers(Math.max(0, ask.getNumContainers() - 1));
      node(granted).running.put(granted.getId(), granted);
    }
    response.getUpdatedContainers().stream().map(update -> update.getContainer())
        .forEach(resized -> node(resized).running.put(resized.getId(), resized));
  }

  private Container anyWorker() {
    return cluster.nodes.values().stream().flatMap(node -> node.running.values().stream())
        .filter(it -> it.getId().getApplicationAttemptId().getApplicationId().equals(id) && !it.getId().equals(master))
        .findFirst().orElseThrow();
  }

  private Node node(Container container) {
    return cluster.nodes.values().stream().filter(it -> it.id.equals(container.getNodeId())).findFirst().orElseThrow();
  }
}
