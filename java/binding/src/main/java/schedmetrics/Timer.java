package schedmetrics;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * One series of a timer family: a histogram of durations. Recording takes no lock and allocates nothing.
 *
 * <pre>{@code
 * try (Timer.Span span = timer.start()) {
 *   schedule();
 * }
 * }</pre>
 */
public final class Timer extends Distribution {
  Timer(Registry registry, long handle) {
    super(registry, handle);
  }

  /** Records a duration. A negative one is counted as refused. */
  public void record(Duration duration) {
    recordWhole(duration.toNanos());
  }

  /** As {@link #record(Duration)}, with no object. */
  public void record(long amount, TimeUnit unit) {
    recordWhole(unit.toNanos(amount));
  }

  /** Starts to time something, by {@link System#nanoTime}. */
  public Span start() {
    return new Span();
  }

  /** A stretch of time that is recorded when it is closed. */
  public final class Span implements AutoCloseable {
    private final long started = System.nanoTime();
    private boolean closed;

    Span() {}

    /** Records the time since the start, the first time only. */
    @Override
    public void close() {
      if (!closed) {
        closed = true;
        recordWhole(System.nanoTime() - started);
      }
    }
  }
}
