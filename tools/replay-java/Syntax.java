import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The fields of an event. What is malformed throws {@code IllegalArgumentException}. */
final class Syntax {
  private static final Pattern TIME = Pattern.compile("0*\\d{1,10}(\\.\\d{1,9})?");
  private static final Pattern SECONDS = Pattern.compile("-?" + TIME.pattern());
  private static final Pattern WHOLE = Pattern.compile("0*\\d{1,19}");
  private static final Pattern COUNT = Pattern.compile("0*[1-9]\\d{0,18}");
  private static final Pattern AMOUNT = Pattern.compile("[-+]?(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d++)?");

  private Syntax() {}

  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }

  static IllegalArgumentException isNot(String name, String field, String what) {
    return new IllegalArgumentException(name + " \"" + field + "\" is not " + what);
  }

  /** Reads a number as a whole count of its last decimal place. A double would round it. */
  private static long fixedPoint(String name, String field, Pattern form, int decimals, String what) {
    BigDecimal number = form.matcher(field).matches() ? new BigDecimal(field).movePointRight(decimals) : null;
    if (number == null || number.abs().toBigInteger().bitLength() >= Long.SIZE) {
      throw isNot(name, field, what);
    }
    return number.longValue();
  }

  static Instant time(String field) {
    return Instant.EPOCH.plusNanos(fixedPoint("the time", field, TIME, 9, "seconds with up to nine decimals"));
  }

  static Duration seconds(String key, String field) {
    return Duration.ofNanos(fixedPoint(key, field, SECONDS, 9, "seconds with up to nine decimals"));
  }

  static Duration latency(String field) {
    return Duration.ofNanos(fixedPoint("the latency", field, WHOLE, 0, "a whole number of nanoseconds"));
  }

  static long count(String key, String field) {
    return fixedPoint(key, field, COUNT, 0, "a whole number from 1 to below 2^63");
  }

  static double amount(String type, String field) {
    if (field.equals("+Inf")) {
      return Double.POSITIVE_INFINITY;
    }
    if (!AMOUNT.matcher(field).matches()) {
      throw isNot("the amount", field, "a decimal number of " + type);
    }
    return Double.parseDouble(field);
  }

  static String oneOf(String field, String... words) {
    if (!Arrays.asList(words).contains(field)) {
      throw isNot("the word", field, String.join("|", words));
    }
    return field;
  }

  static boolean yes(String field) {
    return oneOf(field, "yes", "no").equals("yes");
  }

  /** The constant that the field names, in lower case. */
  static <E extends Enum<E>> E constant(String field, List<E> choices) {
    List<String> words = choices.stream().map(it -> it.name().toLowerCase(Locale.ROOT)).collect(Collectors.toList());
    return choices.get(words.indexOf(oneOf(field, words.toArray(new String[0]))));
  }

  /** The type and what follows it. */
  static String[] splitAmount(String field) {
    int equals = field.lastIndexOf('=');
    if (equals <= 0) {
      throw isNot("the field", field, "TYPE=AMOUNT");
    }
    return new String[] {field.substring(0, equals), field.substring(equals + 1)};
  }

  /** Takes only these keys. */
  static Map<String, String> knownKeys(String event, List<String> fields, String... known) {
    Map<String, String> keys = keys(event, fields);
    for (String key : keys.keySet()) {
      require(Arrays.asList(known).contains(key), "unknown key \"" + key + "\" in " + event);
    }
    return keys;
  }

  static Map<String, String> keys(String event, List<String> fields) {
    Map<String, String> keys = new LinkedHashMap<>();
    for (String field : fields) {
      String[] parts = field.split(":", 2);
      if (parts.length < 2 || parts[0].isEmpty() || parts[1].isEmpty() || field.contains("=")) {
        throw isNot("the field", field, "a KEY:VALUE of " + event);
      }
      require(keys.put(parts[0], parts[1]) == null, "the key \"" + parts[0] + "\" is given twice");
    }
    return keys;
  }
}
