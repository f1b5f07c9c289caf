package schedmetrics.yarn;

import java.io.IOException;
import java.util.TimerTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.hadoop.ha.HAServiceProtocol.HAServiceState;
import org.apache.hadoop.yarn.util.resource.ResourceCalculator;
import schedmetrics.Cause;
import schedmetrics.CauseKind;
import schedmetrics.Dimension;
import schedmetrics.Exporter;
import schedmetrics.Family;
import schedmetrics.Kind;
import schedmetrics.Registry;
import schedmetrics.SchedMetricsException;
import schedmetrics.Timer;

/** The registry and its exporter. They belong to the process, and outlive failovers. */
final class Metrics {
  /** How long a failover waits for a poll to end. */
  private static final long PATIENCE_SECONDS = 2;
  private static final long WATCH_MILLIS = 1000;

  private static Metrics instance;

  final Registry registry;
  final ResourceTypes types;
  final Queues queues;
  final Dimension user;
  final Cause noMatchingNode;
  final Timer lockTimer;

  private final Timer pollTimer;
  private final Exporter exporter;
  private final Lock polling = new ReentrantLock();

  private Metrics(Registry registry, Settings settings, ResourceCalculator calculator) throws IOException {
    this.registry = registry;
    types = new ResourceTypes(registry, calculator);
    queues = new Queues(registry, types);
    user = registry.declareDimension(settings.users());
    noMatchingNode = registry.declareCause("no_matching_node", CauseKind.LIMITED);
    pollTimer = timer("yarn_poll", "Time that a poll of the ResourceManager took.");
    lockTimer = timer("yarn_lock", "Time that the plugin held an application's lock, or listed the nodes.");
    registry.setLeader(false);
    exporter = registry.startExporter(settings.exporter());
  }

  static synchronized Metrics ofProcess(Settings settings, ResourceCalculator calculator) throws IOException {
    if (instance == null) {
      Registry registry = settings.registry().build();
      try {
        instance = new Metrics(registry, settings, calculator);
      } finally {
        if (instance == null) {
          registry.close();
        }
      }
      instance.startWatchdog();
      Hooks.LOG.info("schedmetrics is listening on {}", instance.exporter.address());
    }
    return instance;
  }

  /** Hadoop does not tell a policy that it was switched off, and the figures would then freeze and look fresh. */
  private void startWatchdog() {
    new java.util.Timer("schedmetrics watchdog", true).schedule(new TimerTask() {
      @Override
      public void run() {
        Hooks.guard(() -> checkPolls());
      }
    }, WATCH_MILLIS, WATCH_MILLIS);
  }

  private synchronized void checkPolls() {
    Term term = Hooks.current;
    if (term == null || !term.isOverdue()) {
      return;
    }
    if (term.context.getHAServiceState() == HAServiceState.ACTIVE) {
      registry.setStale("The ResourceManager has stopped polling. Its monitors were switched off, or a poll hangs.");
    } else {
      standBy();
    }
  }

  /** Goes on past a refusal, as of a queue at a limit. The registry counts it, and the rest is still of use. */
  static void tolerateRefusal(Runnable report) {
    try {
      report.run();
    } catch (SchedMetricsException refusal) {
      Hooks.LOG.debug("schedmetrics refused a report", refusal);
    }
  }

  void poll(Term term) {
    long start = System.nanoTime();
    polling.lock();
    try {
      if (term == Hooks.current) {
        registry.setLeader(true);
        term.poll();
        registry.setStale("");
      }
    } catch (RuntimeException | LinkageError failure) {
      registry.setStale("The last poll of the ResourceManager failed. Its log has the cause.");
      throw failure;
    } finally {
      polling.unlock();
      pollTimer.record(System.nanoTime() - start, TimeUnit.NANOSECONDS);
    }
  }

  /** Forgets the work, which is now another ResourceManager's to show. Counters stay. */
  synchronized void standBy() {
    Hooks.current = null;
    boolean locked = false;
    try {
      locked = polling.tryLock(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    try {
      registry.setLeader(false);
      registry.setStale("");
      registry.reset();
      registry.cluster().sweepNodes(registry.mark());
    } finally {
      if (locked) {
        polling.unlock();
      }
    }
  }

  private Timer timer(String name, String help) {
    return registry.declareFamily(Family.builder(Kind.TIMER, name).help(help)).openTimer();
  }
}
