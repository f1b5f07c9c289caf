package schedmetrics;

import java.util.Objects;
import java.util.function.BiConsumer;

/** Takes log lines from the native library, which calls its method. */
final class Log {
  private final BiConsumer<LogLevel, String> listener;
  private final ClassLoader contextLoader = Thread.currentThread().getContextClassLoader();

  Log(BiConsumer<LogLevel, String> listener) {
    this.listener = Objects.requireNonNull(listener, "listener");
  }

  void write(int level, String message) {
    ClassLoader previous = ContextLoader.swap(contextLoader);
    try {
      listener.accept(LogLevel.of(level), message);
    } finally {
      ContextLoader.swap(previous);
    }
  }
}
