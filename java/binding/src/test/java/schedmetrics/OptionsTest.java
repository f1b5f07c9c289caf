package schedmetrics;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static schedmetrics.Support.START;
import static schedmetrics.Support.manual;
import static schedmetrics.Support.sample;
import static schedmetrics.Support.samples;

import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class OptionsTest {
  @Test
  void namesFollowTheOptions() {
    Registry.Builder options = manual().namePrefix("rm").separator("/").constantLabel("zone", "a").rollUp(false);
    try (Registry registry = options.build()) {
      registry.registerQueue("top/a.b").countAllocations(2);
      assertEquals(2, sample(registry, "rm_queue_allocations_total", "queue", "top/a.b", "zone", "a"));
      assertEquals(0, sample(registry, "rm_queue_allocations_total", "queue", "top"));
      assertEquals(START.getEpochSecond(), sample(registry, "rm_start_time_seconds"));
    }
  }

  @Test
  void periodsFollowTheOptions() {
    try (Registry registry = manual().history(Duration.ofSeconds(2), 3).windows(Duration.ofSeconds(7)).build()) {
      Timer timer = registry.openLatencyTimer("fit");
      timer.record(5, NANOSECONDS);
      registry.setTime(START.plusSeconds(6));
      assertEquals(1, timer.read(Scope.OPEN_WINDOW).count());
      registry.setTime(START.plusSeconds(8));
      assertEquals(0, timer.read(Scope.OPEN_WINDOW).count());
      assertEquals(5, timer.read(Scope.LAST_WINDOW).mean());
      assertEquals(START.plusSeconds(4), registry.readHistory().get(0).time());
    }
  }

  @Test
  void eachLimitSetsItsOwn() {
    Registry.Builder builder = manual();
    Map<String, Double> expected = new TreeMap<>();
    for (Limit limit : Limit.values()) {
      long most = (limit == Limit.PAGE_BYTES || limit == Limit.MODEL_BYTES ? 50_000_000 : 5000) + limit.ordinal();
      builder.limit(limit, most);
      expected.put(limit.name().toLowerCase(Locale.ROOT), (double) most);
    }
    Map<String, Double> shown = new TreeMap<>();
    try (Registry registry = builder.build()) {
      samples(registry, View.NATIVE, "sched_library_limit")
          .forEach(it -> shown.put(it.labels().get("limit"), it.value()));
    }
    // The page shows the limits that can fill up.
    assertTrue(shown.size() >= 11, shown.toString());
    expected.keySet().retainAll(shown.keySet());
    assertEquals(expected, shown);
  }

  @Test
  void theLedgersHistogramsFollowTheOptions() {
    for (boolean on : new boolean[] {false, true}) {
      try (Registry registry = manual().queueHistograms(on).waitBuckets(Duration.ofSeconds(3)).build()) {
        Queue queue = registry.registerQueue("q");
        queue.reportTask(new Task().id("t").state(State.TASK_RUNNING).waited(Duration.ofSeconds(2)));
        queue.reportTask("t", State.TASK_FINISHED);
        assertEquals("{3.0=1}", samples(registry, View.NATIVE, "sched_wait_seconds").get(0).buckets().toString());
        assertEquals(on, registry.render("/metrics").contains("sched_queue_run_seconds_count"));
      }
    }
  }

  @Test
  void theStatusPageFollowsTheOptions() {
    for (boolean on : new boolean[] {false, true}) {
      try (Registry registry = manual().showTaskIds(on).build()) {
        Resource cpu = registry.declareResource(Resource.builder("cpu").unit("thirds").scale(0.333));
        registry.registerQueue("q").reportTask("a-secret-id", State.TASK_PENDING, new ResourceSet().add(cpu, 1));
        String status = registry.render("/status?queue=q");
        assertEquals(on, status.contains("a-secret-id"));
        assertTrue(status.contains("thirds") && status.contains("0.333"), status);
      }
    }
  }

  @Test
  void eachViewHasItsOwnPage() {
    String[] pages = {"/metrics", "/ws/v1/metrics", "/metrics/snapshot", "/jmx"};
    for (View view : View.values()) {
      try (Registry registry = manual().view(view).build()) {
        registry.declareFamily(Family.builder(Kind.GAUGE, "g").yunikornName("in_yunikorn").mesosName("in_mesos")
            .yarnName("in_yarn")).openGauge().set(1);
        String name = view == View.NATIVE ? "sched_g" : "in_" + view.name().toLowerCase(Locale.ROOT);
        assertTrue(registry.render(pages[view.ordinal()]).contains(name), name);
      }
    }
  }

  @Test
  void legacyNamesCanBeLeftOut() {
    int[] lengths = new int[2];
    for (int i = 0; i < 2; i++) {
      try (Registry registry = manual().view(View.YUNIKORN).legacyNames(i == 1).build()) {
        registry.registerQueue("root.a").reportApp("a", State.APP_RUNNING);
        lengths[i] = registry.render("/ws/v1/metrics").length();
      }
    }
    assertTrue(lengths[0] < lengths[1], Arrays.toString(lengths));
  }

  @Test
  void theLibraryHasTheVersionOfTheBuild() {
    assertEquals(System.getProperty("project.version"), Registry.version());
  }
}
