package schedmetrics;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.logging.Level;
import java.util.logging.Logger;

/** What the binding itself has to say of a registry. Without a listener it goes to {@code java.util.logging}. */
final class Warnings {
  private static final long REST_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final Log log;
  /** By level, when the next line may be written. */
  private final AtomicLong[] due = {new AtomicLong(System.nanoTime()), new AtomicLong(System.nanoTime())};

  /** The log may be null. */
  Warnings(Log log) {
    this.log = log;
  }

  /** A host at a limit may meet it with every report, so each level has a line a minute. The page has the counts. */
  void ofCall(int status, String message) {
    LogLevel level = status == Header.LIMIT ? LogLevel.ERROR : LogLevel.WARNING;
    long now = System.nanoTime();
    long next = due[level.ordinal()].get();
    if (now - next >= 0 && due[level.ordinal()].compareAndSet(next, now + REST_NANOS)) {
      write(level, level == LogLevel.ERROR ? "a report was dropped: " + message : message);
    }
  }

  void write(LogLevel level, String message) {
    try {
      if (log == null) {
        Level severity = level == LogLevel.ERROR ? Level.SEVERE : Level.WARNING;
        Logger.getLogger("schedmetrics").logp(severity, null, null, message);
      } else {
        log.write(level.number, message);
      }
    } catch (RuntimeException ignored) {
      // A faulty listener must not fail the host's call.
    }
  }
}
