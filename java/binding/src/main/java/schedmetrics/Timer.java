package schedmetrics;

import java.time.Duration;

/**
 * A histogram of nanoseconds.
 *
 * <pre>{@code
 * try (Timer.Span span = timer.start()) {
 *   schedule();
 * }
 * }</pre>
 */
public final class Timer extends Histogram {
  Timer(Registry registry, long handle) {
    super(registry, handle);
  }

  /** Records a duration. A negative one is counted as refused. */
  public void record(Duration duration) {
    record(duration.toNanos());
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
        record(System.nanoTime() - started);
      }
    }
  }
}
