package schedmetrics;

import java.util.Objects;
import java.util.function.BiConsumer;

/** Takes log lines from the native library, which calls its method. */
final class Log {
  private final BiConsumer<LogLevel, String> listener;

  Log(BiConsumer<LogLevel, String> listener) {
    this.listener = Objects.requireNonNull(listener, "listener");
  }

  void write(int level, String message) {
    listener.accept(Abi.constant(LogLevel.values(), level), message);
  }
}
