package schedmetrics.yarn;

import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands between Hadoop's threads and the plugin, since whatever escapes on one of them ends the process. It names no
 * class of the binding, so it loads without that jar.
 */
final class Hooks {
  static final Logger LOG = LoggerFactory.getLogger("schedmetrics.yarn");

  /** Null while the plugin is off or the ResourceManager stands by. */
  static volatile Term current;

  private static final long QUIET_NANOS = TimeUnit.MINUTES.toNanos(1);
  private static volatile long loggedAt = System.nanoTime() - QUIET_NANOS;

  private Hooks() {}

  static void onEvent(Consumer<Term> handler) {
    guard(() -> {
      Term term = current;
      if (term != null && term.isPolled()) {
        handler.accept(term);
      }
    });
  }

  static void guard(Runnable work) {
    try {
      work.run();
    } catch (Throwable failure) {
      long now = System.nanoTime();
      if (now - loggedAt >= QUIET_NANOS) {
        loggedAt = now;
        LOG.warn("schedmetrics missed an update. Further failures within a minute are not logged.", failure);
      }
    }
  }
}
