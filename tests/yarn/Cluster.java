import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ha.HAServiceProtocol;
import org.apache.hadoop.ha.protocolPB.HAServiceProtocolClientSideTranslatorPB;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.KillApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.MoveApplicationAcrossQueuesRequest;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.NodeLabel;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.ipc.YarnRPC;
import org.apache.hadoop.yarn.server.api.ResourceManagerAdministrationProtocol;
import org.apache.hadoop.yarn.server.api.ResourceTracker;
import org.apache.hadoop.yarn.server.api.protocolrecords.AddToClusterNodeLabelsRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.RefreshQueuesRequest;

/**
 * Plays the NodeManagers, application masters, users and operator of a real ResourceManager, over its RPC protocols. It
 * reads a command from each line, and answers {@code ok} or what went wrong.
 */
public final class Cluster {
  static final String HOST = "127.0.0.1";
  static final Configuration CONFIGURATION = new YarnConfiguration();

  private static final long BEAT_MILLIS = 100;

  final InetSocketAddress schedulerAddress;
  final ResourceTracker tracker;
  final Map<String, Node> nodes = new LinkedHashMap<>();
  final Map<String, Job> jobs = new LinkedHashMap<>();

  private final InetSocketAddress clientAddress;
  private final InetSocketAddress adminAddress;
  private boolean silent;

  private Cluster(Iterator<String> ports) {
    clientAddress = new InetSocketAddress(HOST, number(ports));
    schedulerAddress = new InetSocketAddress(HOST, number(ports));
    tracker = connect(ResourceTracker.class, new InetSocketAddress(HOST, number(ports)));
    adminAddress = new InetSocketAddress(HOST, number(ports));
  }

  /** Takes the ports of the client, scheduler, resource tracker and admin services. */
  public static void main(String[] ports) throws IOException {
    CONFIGURATION.setInt("ipc.client.connect.max.retries", 0);
    Cluster cluster = new Cluster(Arrays.asList(ports).iterator());
    new Thread(cluster::beatForEver).start();
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = commands.readLine(); line != null; line = commands.readLine()) {
      try {
        cluster.run(Arrays.asList(line.split(" ")).iterator());
        System.out.println("ok");
      } catch (Exception failure) {
        failure.printStackTrace();
        System.out.println(failure.toString().replace('\n', ' '));
      }
    }
    System.exit(0);
  }

  static <T> T connect(Class<T> protocol, InetSocketAddress address) {
    return protocol.cast(YarnRPC.create(CONFIGURATION).getProxy(protocol, address, CONFIGURATION));
  }

  ApplicationClientProtocol client() {
    return connect(ApplicationClientProtocol.class, clientAddress);
  }

  private synchronized void run(Iterator<String> words) throws Exception {
    // So that the jobs know of every grant that the test has seen.
    beat();
    String command = words.next();
    switch (command) {
      case "active", "standby" -> transition(command);
      case "refresh" -> admin().refreshQueues(RefreshQueuesRequest.newInstance());
      case "label" -> admin().addToClusterNodeLabels(
          AddToClusterNodeLabelsRequest.newInstance(Collections.singletonList(NodeLabel.newInstance(words.next()))));
      case "silence", "resume" -> silent = command.equals("silence");
      case "node" -> nodes.put(words.next(), new Node(this, resource(words), label(words)));
      case "stop" -> nodes.remove(words.next()).stop();
      case "crash" -> nodes.remove(words.next());
      case "spare" -> nodes.put("spare", Node.spare(this, resource(words)));
      case "sick" -> nodes.get(words.next()).isHealthy = false;
      case "submit", "unmanaged" -> jobs.put(words.next(), new Job(this, words.next(), words.next(),
          words.hasNext() ? number(words) : 1024, command.equals("unmanaged")));
      case "ask" -> job(words).ask(number(words), number(words), resource(words), label(words));
      case "pin" -> job(words).pin(number(words), resource(words), words.next());
      case "blacklist" -> job(words).blacklist(words.next());
      case "scatter" -> job(words).scatter(number(words));
      case "exit" -> job(words).exitOne(number(words));
      case "resize" -> job(words).resizeOne(resource(words));
      case "finish" -> jobs.remove(words.next()).finish(FinalApplicationStatus.SUCCEEDED);
      case "fail" -> jobs.remove(words.next()).finish(FinalApplicationStatus.FAILED);
      case "kill" -> client().forceKillApplication(KillApplicationRequest.newInstance(jobs.remove(words.next()).id));
      case "move" -> client().moveApplicationAcrossQueues(
          MoveApplicationAcrossQueuesRequest.newInstance(job(words).id, words.next()));
      case "fill" -> Node.fill(this, number(words), number(words));
      default -> throw new IllegalArgumentException(command);
    }
  }

  private void transition(String to) throws IOException {
    var request = new HAServiceProtocol.StateChangeRequestInfo(HAServiceProtocol.RequestSource.REQUEST_BY_USER);
    try (var service = new HAServiceProtocolClientSideTranslatorPB(adminAddress, CONFIGURATION)) {
      if (to.equals("active")) {
        service.transitionToActive(request);
      } else {
        service.transitionToStandby(request);
      }
    }
  }

  ResourceManagerAdministrationProtocol admin() {
    return connect(ResourceManagerAdministrationProtocol.class, adminAddress);
  }

  private synchronized void beatForEver() {
    try {
      while (true) {
        beat();
        wait(BEAT_MILLIS);
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void beat() {
    if (silent) {
      return;
    }
    List<Heartbeat> all = new ArrayList<>(nodes.values());
    all.addAll(jobs.values());
    for (Heartbeat member : all) {
      try {
        member.beat();
      } catch (IOException | YarnException failure) {
        System.err.println("a heartbeat failed, as it does during a failover: " + failure);
      }
    }
  }

  private Job job(Iterator<String> words) {
    return jobs.get(words.next());
  }

  private static int number(Iterator<String> words) {
    return Integer.parseInt(words.next());
  }

  private static Resource resource(Iterator<String> words) {
    return Resource.newInstance(number(words), number(words));
  }

  private static String label(Iterator<String> words) {
    return words.hasNext() ? words.next() : "";
  }

  interface Heartbeat {
    void beat() throws IOException, YarnException;
  }
}
