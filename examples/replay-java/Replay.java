import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import schedmetrics.Registry;
import schedmetrics.SchedMetricsException;
import schedmetrics.View;

/** Feeds an event log through the Java binding, as docs/replay.md describes. */
public final class Replay {
  private Replay() {}

  /** Takes {@code [--view NAME] [--listen ADDRESS] FILE}. */
  public static void main(String[] arguments) throws InterruptedException {
    Map<String, String> options = new HashMap<>();
    String file = null;
    for (int i = 0; i < arguments.length; i++) {
      String argument = arguments[i];
      if (argument.matches("--view|--listen") && i + 1 < arguments.length) {
        options.put(argument, arguments[++i]);
      } else if (file == null && (argument.equals("-") || !argument.startsWith("-"))) {
        file = argument;
      } else {
        usage();
      }
    }
    if (file == null) {
      usage();
    }
    try (InputStream input = file.equals("-") ? System.in : new FileInputStream(file);
        Registry registry = replay(new EventLog(input), view(options.getOrDefault("--view", "native")))) {
      if (options.containsKey("--listen")) {
        serve(registry, options.get("--listen"));
      } else {
        // Not System.out, which hides a failure to write.
        registry.render("/metrics", new FileOutputStream(FileDescriptor.out));
      }
    } catch (IOException | SchedMetricsException failure) {
      System.err.println("replay: " + failure.getMessage());
      System.exit(1);
    }
  }

  private static void usage() {
    System.err.println("usage: replay-java [--view NAME] [--listen ADDRESS] FILE");
    System.exit(2);
  }

  private static View view(String name) throws IOException {
    return Arrays.stream(View.values())
        .filter(view -> view.name().toLowerCase(Locale.ROOT).equals(name))
        .findAny()
        .orElseThrow(() -> new IOException("unknown view \"" + name + "\""));
  }

  private static Registry replay(EventLog log, View view) throws IOException {
    try {
      String[] fields = log.next();
      Instant start = fields == null ? Instant.EPOCH : EventLog.time(fields[0]);
      Registry registry = Registry.builder().view(view).manualClock(start).history().windows().build();
      Events events = new Events(registry);
      for (; fields != null; fields = log.next()) {
        events.apply(fields);
      }
      return registry;
    } catch (IllegalArgumentException | SchedMetricsException refusal) {
      throw new IOException("line " + log.lineNumber() + ": " + refusal.getMessage(), refusal);
    }
  }

  private static void serve(Registry registry, String address) throws InterruptedException {
    String bound = registry.startExporter(address).address();
    // A signal is how serving is meant to end, and the JVM would report it as a failure.
    Runtime.getRuntime().addShutdownHook(new Thread(() -> Runtime.getRuntime().halt(0)));
    System.out.println("listening on http://" + bound);
    System.out.flush();
    Thread.currentThread().join();
  }
}
