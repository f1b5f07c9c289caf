import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import schedmetrics.LogLevel;
import schedmetrics.Registry;
import schedmetrics.SchedMetricsException;
import schedmetrics.View;

/** Feeds an event log through the Java binding, as docs/replay.md describes. */
public final class Replay {
  private Replay() {}

  /** Takes {@code [--view NAME] [--listen ADDRESS] [--until TIME] FILE}. */
  public static void main(String[] arguments) throws InterruptedException {
    Map<String, String> options = new HashMap<>();
    String file = null;
    for (int i = 0; i < arguments.length; i++) {
      String argument = arguments[i];
      if (argument.matches("--view|--listen|--until") && i + 1 < arguments.length) {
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
        Registry registry = replay(new EventLog(input), view(options.getOrDefault("--view", "native")),
            options.containsKey("--until") ? Syntax.time(options.get("--until")) : null)) {
      if (options.containsKey("--listen")) {
        serve(registry, options.get("--listen"));
      } else {
        // Not System.out, which hides a failure to write.
        registry.render("/metrics", new FileOutputStream(FileDescriptor.out));
      }
    } catch (IOException | IllegalArgumentException | SchedMetricsException failure) {
      System.err.println("replay: " + failure.getMessage());
      System.exit(1);
    }
  }

  private static void usage() {
    System.err.println("usage: replay-java [--view NAME] [--listen ADDRESS] [--until TIME] FILE");
    System.exit(2);
  }

  private static View view(String name) throws IOException {
    return Arrays.stream(View.values())
        .filter(view -> view.name().toLowerCase(Locale.ROOT).equals(name))
        .findAny()
        .orElseThrow(() -> new IOException("unknown view \"" + name + "\""));
  }

  /** Gives null at the end of the log, and past {@code until} unless that is null. */
  private static String[] next(EventLog log, Instant until) throws IOException {
    String[] fields = log.next();
    return fields == null || until != null && Syntax.time(fields[0]).isAfter(until) ? null : fields;
  }

  private static Registry replay(EventLog log, View view, Instant until) throws IOException {
    try {
      String[] fields = next(log, until);
      Instant startIfEmpty = until == null ? Instant.EPOCH : until;
      // The binding logs a report that meets a limit, and returns. Here it ends the run.
      List<String> errors = new CopyOnWriteArrayList<>();
      Registry registry = Registry.builder().view(view).history().windows().queueHistograms(true).showTaskIds(true)
          .requireLibrary(true).log((level, message) -> {
            if (level == LogLevel.ERROR) {
              errors.add(message);
            }
          })
          .manualClock(fields == null ? startIfEmpty : Syntax.time(fields[0])).build();
      Events events = new Events(registry);
      for (; fields != null; fields = next(log, until)) {
        events.apply(fields);
        Syntax.require(errors.isEmpty(), String.join("; ", errors));
      }
      if (until != null) {
        registry.setTime(until);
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
