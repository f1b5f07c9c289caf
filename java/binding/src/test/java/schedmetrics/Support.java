package schedmetrics;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.function.Executable;

/** What the tests share. */
final class Support {
  /** How many times longer the stress tests run. */
  static final int SOAK = Integer.getInteger("schedmetrics.soak", 1);
  static final Instant START = Instant.ofEpochSecond(1_700_000_000);
  /** Only a hang takes this long, even on a loaded machine. */
  static final long PATIENCE_SECONDS = 120L * SOAK;

  private Support() {}

  static Registry.Builder manual() {
    return Registry.builder().manualClock(START);
  }

  static Map<String, String> labels(String... namesAndValues) {
    Map<String, String> labels = new HashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      labels.put(namesAndValues[i], namesAndValues[i + 1]);
    }
    return labels;
  }

  static double sample(Registry registry, String name, String... labels) {
    return registry.readSample(name, labels(labels));
  }

  static List<Sample> samples(Registry registry, View view, String name) {
    List<Sample> samples = new ArrayList<>();
    registry.visit(view, samples::add);
    samples.removeIf(sample -> !sample.name().equals(name));
    return samples;
  }

  static void refused(Class<? extends RuntimeException> type, String cause, Executable call) {
    String message = assertThrows(type, call).getMessage();
    assertTrue(message.contains(cause), message);
  }

  /** The first round may allocate. One object in every tenth of the others would fail. */
  static void assertAllocatesNothing(int rounds, IntConsumer round) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    @SuppressWarnings("deprecation")
    long thread = Thread.currentThread().getId();
    round.accept(0);
    long before = threads.getThreadAllocatedBytes(thread);
    for (int i = 1; i < rounds; i++) {
      round.accept(i);
    }
    long allocated = threads.getThreadAllocatedBytes(thread) - before;
    assertTrue(allocated < rounds, allocated + " bytes");
  }

  /** Collects garbage until the condition holds. */
  static void eventually(String what, BooleanSupplier condition) throws InterruptedException {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      assertTrue(System.nanoTime() - start < TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS), "gave up on " + what);
      System.gc();
      Thread.sleep(10);
    }
  }

  /** Runs numbered writers, and repeats the disturbance until they are done. A failure of any is the test's. */
  static void race(int writers, IntConsumer write, Callable<?> disturbance) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(writers);
    try {
      List<Future<?>> writing = new ArrayList<>();
      for (int i = 0; i < writers; i++) {
        int number = i;
        writing.add(threads.submit(() -> write.accept(number)));
      }
      do {
        disturbance.call();
      } while (!writing.stream().allMatch(Future::isDone));
      for (Future<?> writer : writing) {
        writer.get();
      }
    } finally {
      threads.shutdownNow();
    }
  }
}
