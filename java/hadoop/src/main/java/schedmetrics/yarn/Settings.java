package schedmetrics.yarn;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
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
  private static final String TOKEN = PREFIX + "token.secret";
  private static final String HIDDEN = "<redacted>";

  /** The value that {@link #HIDDEN} stands for. */
  private static volatile String hiddenToken;

  private final Configuration configuration;

  /** Refuses an unknown property, since a misspelt token would leave the pages open. */
  Settings(Configuration configuration) {
    this.configuration = configuration;
    Set<String> known = new TreeSet<>(Arrays.asList("address", "allowed-hosts", "interval", "max-users", "public-ids",
        "show-task-ids", "tls.cert-file", "tls.client-ca-file", "tls.key-file", "token.file", "token.secret"));
    Arrays.stream(Limit.values()).map(Settings::property).forEach(known::add);
    for (String name : configuration.getPropsWithPrefix(PREFIX).keySet()) {
      if (!known.contains(name)) {
        throw new IllegalArgumentException(PREFIX + name + " is unknown. After " + PREFIX + " comes one of " + known);
      }
    }
  }

  /** Hadoop 3.3 shows every property at {@code /conf}. A value that is set here outlasts a reload of the files. */
  static void hideToken(Configuration... configurations) {
    for (Configuration configuration : configurations) {
      String token = configuration.get(TOKEN, HIDDEN);
      if (!token.equals(HIDDEN)) {
        hiddenToken = token;
        configuration.set(TOKEN, HIDDEN);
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
    Registry.Builder builder = Registry.builder().requireLibrary(true).queueHistograms(true)
        .showTaskIds(isOn("show-task-ids"))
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
    return Exporter.builder().address(configuration.getTrimmed(PREFIX + "address", ""))
        .allowedHosts(configuration.getTrimmedStrings(PREFIX + "allowed-hosts"))
        .tls(path("tls.cert-file"), path("tls.key-file")).tlsClientCaFile(path("tls.client-ca-file"))
        .publicIds(isOn("public-ids")).token(token());
  }

  /** Empty for none. One that is given and blank is refused, since it would leave the pages open. */
  private String token() throws IOException {
    char[] secret = configuration.getPassword(TOKEN);
    String token = secret == null ? null : HIDDEN.equals(new String(secret)) ? hiddenToken : new String(secret);
    if (configuration.get(PREFIX + "token.file") != null) {
      if (secret != null) {
        throw new IllegalArgumentException("give " + PREFIX + "token.file or " + TOKEN + ", and not both");
      }
      token = new String(Files.readAllBytes(path("token.file")), StandardCharsets.UTF_8).replace("\uFEFF", "");
    } else if (secret == null) {
      return "";
    }
    if (token == null || token.trim().isEmpty()) {
      throw new IllegalArgumentException("the token is empty");
    }
    return token.trim();
  }

  /** Hadoop's own reading takes a misspelt word for the default. */
  private boolean isOn(String property) {
    String word = configuration.getTrimmed(PREFIX + property, "false");
    if (!word.matches("(?i)true|false")) {
      throw invalid(PREFIX + property, "true or false");
    }
    return Boolean.parseBoolean(word);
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
