package schedmetrics.yarn;

import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import org.apache.hadoop.conf.Configuration;
import schedmetrics.Dimension;
import schedmetrics.Exporter;
import schedmetrics.Limit;
import schedmetrics.Registry;

/** The {@code schedmetrics.*} properties. */
final class Settings {
  static final long DEFAULT_INTERVAL_MILLIS = 3000;

  private static final String PREFIX = "schedmetrics.";

  private final Configuration configuration;

  /** Refuses an unknown property, since a misspelt token would leave the pages open. */
  Settings(Configuration configuration) {
    this.configuration = configuration;
    Set<String> known = new TreeSet<>(Arrays.asList("address", "allowed-hosts", "interval", "max-users",
        "show-task-ids", "tls.cert-file", "tls.client-ca-file", "tls.key-file", "token.secret"));
    Arrays.stream(Limit.values()).map(Settings::property).forEach(known::add);
    for (String name : configuration.getPropsWithPrefix(PREFIX).keySet()) {
      if (!known.contains(name)) {
        throw new IllegalArgumentException(PREFIX + name + " is unknown. After " + PREFIX + " comes one of " + known);
      }
    }
  }

  long intervalMillis() {
    String name = PREFIX + "interval";
    try {
      return positive(name, configuration.getTimeDuration(name, DEFAULT_INTERVAL_MILLIS, TimeUnit.MILLISECONDS));
    } catch (NumberFormatException notATime) {
      throw invalid(name, "a time such as 3s or 500ms");
    }
  }

  Registry.Builder registry() {
    Registry.Builder builder = Registry.builder().queueHistograms(true)
        .showTaskIds(configuration.getBoolean(PREFIX + "show-task-ids", false))
        .log((level, line) -> Hooks.LOG.warn("schedmetrics: {}", line));
    for (Limit limit : Limit.values()) {
      ifGiven(property(limit), most -> builder.limit(limit, most));
    }
    return builder;
  }

  Dimension.Builder users() {
    Dimension.Builder builder = Dimension.builder("user").waits(true);
    ifGiven("max-users", builder::rows);
    return builder;
  }

  Exporter.Builder exporter() throws IOException {
    Exporter.Builder builder = Exporter.builder().address(configuration.getTrimmed(PREFIX + "address", ""))
        .allowedHosts(configuration.getTrimmedStrings(PREFIX + "allowed-hosts"))
        .tls(path("tls.cert-file"), path("tls.key-file")).tlsClientCaFile(path("tls.client-ca-file"));
    // Hadoop hides a property whose name ends in "secret" from its /conf page.
    char[] token = configuration.getPassword(PREFIX + "token.secret");
    return token == null ? builder : builder.token(new String(token).trim());
  }

  private Path path(String property) {
    return Paths.get(configuration.getTrimmed(PREFIX + property, ""));
  }

  private void ifGiven(String property, LongConsumer use) {
    String name = PREFIX + property;
    try {
      if (configuration.get(name) != null) {
        use.accept(positive(name, configuration.getLong(name, 0)));
      }
    } catch (NumberFormatException notANumber) {
      throw invalid(name, "a whole number");
    }
  }

  private long positive(String name, long value) {
    if (value <= 0) {
      throw invalid(name, "above 0");
    }
    return value;
  }

  private IllegalArgumentException invalid(String name, String wanted) {
    return new IllegalArgumentException(name + " must be " + wanted + ", not \"" + configuration.get(name) + "\"");
  }

  private static String property(Limit limit) {
    return "max-" + limit.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
