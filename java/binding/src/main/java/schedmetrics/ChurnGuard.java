package schedmetrics;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * Asks for a collection when a host opens and removes series faster than a large heap collects their objects.
 *
 * <p>Only a collection shows that no thread can still write through a handle, and the JVM cannot see the native bytes
 * that wait for it. The JDK does the same for direct buffers. A collection is dear, so slower churn never causes one.
 */
final class ChurnGuard {
  /** With their queues' handles and their objects, these take about 30 MB. */
  static final int MOST_UNCOLLECTED = 1 << 15;
  static final long WINDOW_NANOS = TimeUnit.SECONDS.toNanos(15);
  static final ChurnGuard OF_THE_PROCESS = new ChurnGuard(1024, System::nanoTime, System::gc);
  private static final int REST_PER_COLLECTION_TIME = 9;

  private final int seriesPerSample;
  private final LongSupplier clock;
  private final Runnable collect;
  private final AtomicLong opened = new AtomicLong();
  private final List<Opening> samples = new ArrayList<>();
  private long restsUntil;

  private static final class Opening extends WeakReference<Series> {
    final long time;

    Opening(Series series, long time) {
      super(series);
      this.time = time;
    }

    boolean isRemovedAndUncollected() {
      Series series = get();
      return series != null && series.isRemoved();
    }
  }

  ChurnGuard(int seriesPerSample, LongSupplier clock, Runnable collect) {
    this.seriesPerSample = seriesPerSample;
    this.clock = clock;
    this.collect = collect;
    restsUntil = clock.getAsLong();
  }

  void noteOpened(Series series) {
    if (opened.incrementAndGet() % seriesPerSample == 0) {
      sample(series);
    }
  }

  private synchronized void sample(Series series) {
    long now = clock.getAsLong();
    samples.removeIf(opening -> now - opening.time > WINDOW_NANOS || opening.get() == null);
    samples.add(new Opening(series, now));
    long uncollected = seriesPerSample * samples.stream().filter(Opening::isRemovedAndUncollected).count();
    if (uncollected >= MOST_UNCOLLECTED && now - restsUntil >= 0) {
      samples.clear();
      collect.run();
      long end = clock.getAsLong();
      restsUntil = end + REST_PER_COLLECTION_TIME * (end - now);
    }
  }
}
