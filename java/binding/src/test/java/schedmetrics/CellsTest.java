package schedmetrics;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static schedmetrics.Support.SOAK;
import static schedmetrics.Support.manual;
import static schedmetrics.Support.race;
import static schedmetrics.Support.sample;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import schedmetrics.SchedMetricsException.NotFound;

/** Writing in place. */
class CellsTest {
  private final Registry registry = manual().build();

  @AfterEach
  void close() {
    registry.close();
  }

  private static long[] words(Series series, int count) {
    return IntStream.range(0, count).map(i -> series.firstStripe + i * Long.BYTES).mapToLong(series.words::getLong)
        .toArray();
  }

  private Series openVector(String[] fields, String name) {
    if (fields[0].equals("histogram")) {
      long[] bounds = Arrays.stream(fields).skip(1).mapToLong(Long::parseLong).toArray();
      return registry.declareFamily(Family.builder(Kind.HISTOGRAM, name).buckets(bounds).quantiles(false))
          .openHistogram();
    }
    return fields[0].equals("gauge") ? registry.declareFamily(Family.builder(Kind.GAUGE, name)).openGauge()
        : registry.declareFamily(Family.builder(Kind.COUNTER, name)).openCounter();
  }

  private static void write(Series series, String value) {
    if (series instanceof Counter) {
      ((Counter) series).add(Long.parseLong(value));
    } else if (series instanceof Gauge) {
      ((Gauge) series).set(Double.parseDouble(value));
    } else {
      ((Histogram) series).record(Long.parseLong(value));
    }
  }

  @Test
  void eachWriteChangesTheWordsThatTheSharedVectorsSay() throws IOException {
    Series series = null;
    long[] expected = {};
    int writes = 0;
    for (String line : Files.readAllLines(Paths.get("../../tests/cells/layout-1.txt"))) {
      String[] fields = line.split(" ");
      if (fields[0].matches("counter|gauge|histogram")) {
        series = openVector(fields, "after" + writes);
        expected = new long[1];
      } else if (fields[0].equals("slot_bounds")) {
        long[] bounds = Arrays.stream(fields).skip(1).mapToLong(Long::parseUnsignedLong).toArray();
        assertArrayEquals(bounds, ((Histogram) series).slots.bounds);
        expected = new long[2 + bounds.length];
      } else if (fields[0].equals("first_slots")) {
        char[] table = new char[Integer.parseInt(fields[1])];
        for (String step : Arrays.copyOfRange(fields, 2, fields.length)) {
          String[] parts = step.split("=");
          Arrays.fill(table, Integer.parseInt(parts[0]), table.length, (char) Integer.parseInt(parts[1]));
        }
        assertArrayEquals(table, ((Histogram) series).slots.firstSlots);
      } else if (fields[0].equals("write")) {
        write(series, fields[1]);
        for (String change : Arrays.copyOfRange(fields, 2, fields.length)) {
          expected[Integer.parseInt(change.split("=")[0])] = Long.parseUnsignedLong(change.split("=")[1]);
        }
        assertArrayEquals(expected, words(series, expected.length), line);
        writes++;
      }
    }
    assertTrue(writes > 20, writes + " writes");
  }

  @Test
  void aWriteInPlaceHasTheResultOfANativeCall() {
    List<String> pages = new ArrayList<>();
    for (boolean inPlace : new boolean[] {true, false}) {
      try (Registry other = manual().build()) {
        Counter counter = other.openMessageCounter("m");
        Gauge gauge = other.findFamily("nodes").gauges().get("up");
        Timer timer = other.openLatencyTimer("fit");
        assertTrue(counter.words != null && gauge.words != null && timer.words != null);
        Random random = new Random(1);
        for (int i = 0; i < 50_000; i++) {
          long value = random.nextLong() >> random.nextInt(64);
          double delta = i < 49_990 ? value : Double.MAX_VALUE;
          if (inPlace) {
            counter.add(value >> 20);
            gauge.add(delta);
            timer.record(value, NANOSECONDS);
          } else {
            Native.counterAdd(counter, value >> 20);
            Native.gaugeAdd(gauge, delta);
            Native.histogramRecord(timer, value);
          }
        }
        double[] ranks = IntStream.rangeClosed(0, 2000).mapToDouble(rank -> rank / 2000.0).toArray();
        pages.add(other.render("/metrics") + Arrays.toString(timer.read(Scope.OWN, ranks).quantiles()));
        assertEquals("false false", gauge.isRemoved() + " " + Native.isRemoved(gauge));
        gauge.remove();
        assertEquals("true true", gauge.isRemoved() + " " + Native.isRemoved(gauge));
      }
    }
    assertEquals(pages.get(0), pages.get(1));
  }

  @Test
  void theFirstWriterKeepsTheFirstStripeAndOthersStayOffIt() throws Exception {
    Counter counter = registry.openMessageCounter("m");
    counter.add(5);
    for (int i = 0; i < 40; i++) {
      Thread other = new Thread(counter::increment);
      other.start();
      other.join();
    }
    counter.add(5);
    assertEquals(10, words(counter, 1)[0]);
    assertEquals(50, counter.read(Scope.OWN));
  }

  @Test
  void racingAddsToAGaugeAreAllCounted() throws Exception {
    Gauge gauge = registry.findFamily("nodes").openGauge("up");
    race(3, writer -> IntStream.range(0, 200_000).forEach(i -> gauge.add(0.5)), () -> gauge.read(Scope.OWN));
    assertEquals(300_000, gauge.read(Scope.OWN));
  }

  @Test
  void aRemovedSeriesTakesWritesAndLeavesItsSuccessorAlone() {
    Timer stale = registry.openLatencyTimer("fit");
    stale.record(1, NANOSECONDS);
    stale.remove();
    assertThrows(NotFound.class, () -> sample(registry, "sched_latency_seconds_count"));
    Timer successor = registry.openLatencyTimer("fit");
    successor.record(2, NANOSECONDS);
    stale.record(4, NANOSECONDS);
    stale.remove();
    assertEquals(1, sample(registry, "sched_latency_seconds_count"));
    assertEquals(2, successor.read(Scope.OWN).sum());
  }

  /** Were cells freed under a writer, it would crash, or count in the series that got them next. */
  @Test
  void writesMayRaceWithRemovalsClosesAndCollections() throws Exception {
    AtomicReference<Timer> timer = new AtomicReference<>(registry.openLatencyTimer("fit"));
    AtomicReference<Counter> counter = new AtomicReference<>(registry.openMessageCounter("m"));
    AtomicInteger rounds = new AtomicInteger();
    race(2, writer -> {
      while (rounds.get() < 60 * SOAK) {
        timer.get().record(1000, NANOSECONDS);
        counter.get().increment();
      }
    }, () -> {
      try (Registry brief = manual().build()) {
        timer.set(brief.openLatencyTimer("fit"));
        counter.set(brief.openMessageCounter("m"));
        Thread.yield();
        if (rounds.incrementAndGet() % 2 == 0) {
          timer.get().remove();
          counter.get().remove();
        }
      }
      System.gc();
      String unwritten = "unwritten" + rounds.get();
      Timer newTimer = registry.openLatencyTimer(unwritten);
      Counter newCounter = registry.openMessageCounter(unwritten);
      Thread.yield();
      assertEquals(0, newTimer.read(Scope.OWN).count() + newCounter.read(Scope.OWN));
      return null;
    });
  }

  @Test
  void anAddressIsFoundOnEitherSideOfABuffersEdge() {
    assertNull(Memory.bufferOf(0));
    for (long address : new long[] {4096, (1L << 40) + 4088, (1L << 40) + 4096, (1L << 47) - 8}) {
      assertNotNull(Memory.bufferOf(address));
      assertTrue(Memory.bufferOf(address).limit() - Memory.offsetOf(address) >= 1 << 30);
      assertEquals(0, Memory.offsetOf(address) % Long.BYTES);
    }
  }
}
