package schedmetrics;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static schedmetrics.Support.SOAK;
import static schedmetrics.Support.race;
import static schedmetrics.Support.sample;

import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import schedmetrics.SchedMetricsException.Gone;

class RaceTest {
  private static final int WRITERS = 3;
  private static final int ROUNDS = 5000 * SOAK;

  private final Registry registry = Registry.builder().windows(Duration.ofMillis(5)).build();

  @AfterEach
  void close() {
    registry.close();
  }

  /** The text page, by what comes before each value. */
  private Map<String, Double> page() {
    return Arrays.stream(registry.render("/metrics").split("\n")).filter(line -> !line.startsWith("#")).collect(
        Collectors.toMap(line -> line.split(" ")[0], line -> Double.valueOf(line.split(" ")[1])));
  }

  /** Takes a page, and checks what must hold of every page and against the one before. */
  private Map<String, Double> checkedPage(Map<String, Double> before) {
    Map<String, Double> page = page();
    page.forEach((series, value) -> {
      // A removed queue may come back at zero, but nothing above it may fall.
      if (series.matches("\\w+_(total|count|bucket)\\b.*") && !series.contains("root.")) {
        assertTrue(value >= before.getOrDefault(series, 0.0), series + " fell");
      }
      if (series.contains("le=\"+Inf\"")) {
        String count = series.replace("_bucket", "_count").replaceAll(",?le=\"\\+Inf\"", "").replace("{}", "");
        assertEquals(page.get(count), value, series);
      }
    });
    before.clear();
    before.putAll(page);
    return page;
  }

  private static double running(Map<String, Double> page, String queue) {
    return page.getOrDefault("sched_queue_tasks{queue=\"" + queue + "\",state=\"running\"}", 0.0);
  }

  @Test
  void pagesAreConsistentAndTotalsExactWhileTasksMove() throws Exception {
    Queue[] queues = {registry.registerQueue("root.a"), registry.registerQueue("root.b")};
    Counter counter = registry.openMessageCounter("m");
    Timer timer = registry.openLatencyTimer("fit");
    for (int writer = 0; writer < WRITERS; writer++) {
      queues[0].reportTask("t" + writer, State.TASK_RUNNING);
    }
    Map<String, Double> before = new HashMap<>();
    race(WRITERS, writer -> {
      Random random = new Random(writer);
      for (int i = 0; i < 4 * ROUNDS; i++) {
        queues[random.nextInt(2)].reportTask("t" + writer, State.TASK_RUNNING);
        counter.add(2);
        timer.record(1L << random.nextInt(40), NANOSECONDS);
      }
    }, () -> {
      Map<String, Double> page = checkedPage(before);
      assertEquals(WRITERS, running(page, "root"));
      assertEquals(WRITERS, running(page, "root.a") + running(page, "root.b"));
      return null;
    });
    assertEquals(8L * WRITERS * ROUNDS, counter.read(Scope.OWN));
    assertEquals(4L * WRITERS * ROUNDS, timer.read(Scope.OWN).count());
  }

  @Test
  void resetsAndRemovalsLoseNoCountAndLowerNoCounter() throws Exception {
    Queue stays = registry.registerQueue("root.stays");
    Counter counter = registry.openMessageCounter("m");
    Map<String, Double> before = new HashMap<>();
    race(WRITERS, writer -> {
      for (int i = 0; i < ROUNDS; i++) {
        Queue goes = registry.registerQueue("root.goes");
        goes.reportTask("t" + writer, State.TASK_RUNNING);
        goes.reportTask("t" + writer, State.TASK_FINISHED);
        stays.moveCount(null, State.APP_COMPLETED, 1);
        counter.increment();
      }
    }, () -> {
      registry.removeQueue("root.goes");
      Map<String, Double> page = checkedPage(before);
      // A report through the handle of a removed queue goes to its parent.
      assertTrue(running(page, "root.goes") <= running(page, "root") && running(page, "root") <= WRITERS);
      registry.reset();
      return checkedPage(before);
    });
    assertEquals((long) WRITERS * ROUNDS, counter.read(Scope.OWN));
    assertEquals((double) WRITERS * ROUNDS, sample(registry, "sched_apps_entered_total", "state", "completed"));
    assertEquals(0, sample(registry, "sched_tasks"));
  }

  @Test
  void ofRacingEndingsExactlyOneCounts() throws Exception {
    Queue queue = registry.registerQueue("q");
    for (int i = 0; i < ROUNDS; i++) {
      queue.reportTask("t" + i, State.TASK_RUNNING);
    }
    AtomicInteger won = new AtomicInteger();
    race(2, writer -> {
      for (int i = 0; i < ROUNDS; i++) {
        won.addAndGet(queue.reportTask("t" + i, writer == 0 ? State.TASK_FINISHED : State.TASK_KILLED) ? 1 : 0);
      }
    }, this::page);
    assertEquals(ROUNDS, won.get());
    assertEquals(ROUNDS, queue.readTotals(Scope.OWN).releases());
    assertEquals(2.0 * ROUNDS, sample(registry, "sched_tasks_entered_total"));
  }

  /** As in a failover: the metrics are closed and made anew while the old ones are in use. */
  @Test
  void closeMayRaceWithEveryKindOfCall() throws Exception {
    AtomicReference<Registry> current = new AtomicReference<>(registry);
    AtomicInteger failovers = new AtomicInteger();
    AtomicInteger answered = new AtomicInteger();
    race(WRITERS, writer -> {
      while (failovers.get() < 40 * SOAK || answered.get() == 0) {
        Registry used = current.get();
        try {
          Timer timer = used.openLatencyTimer("fit");
          Queue queue = used.registerQueue("root.q" + writer);
          PullGauge gauge = used.findFamily("nodes").openPullGauge(() -> 1, "of" + writer);
          for (int i = 0; i < 100; i++) {
            timer.record(i, NANOSECONDS);
            queue.reportTask("t" + i, State.TASK_RUNNING);
          }
          assertTrue(used.render("/metrics").contains("sched_start_time_seconds"));
          gauge.close();
          answered.incrementAndGet();
        } catch (Gone closed) {
          used.countMessage("after the close");
        }
      }
    }, () -> {
      Thread.sleep(failovers.get() % 20);
      current.getAndSet(Registry.builder().history(Duration.ofMillis(1), 10).build()).close();
      if (failovers.incrementAndGet() % 10 == 0) {
        System.gc();
      }
      return null;
    });
    current.get().close();
  }
}
