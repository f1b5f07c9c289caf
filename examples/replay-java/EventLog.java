import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Pattern;

/** The syntax of an event log. What is malformed throws {@code IllegalArgumentException}. */
final class EventLog {
  private static final Pattern BLANKS = Pattern.compile("[ \t]+");
  private static final Pattern TIME = Pattern.compile("0*\\d{1,10}(\\.\\d{1,9})?");
  private static final Pattern WHOLE = Pattern.compile("0*\\d{1,19}");
  private static final Pattern AMOUNT = Pattern.compile("[-+]?(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d++)?");

  private final InputStream input;
  private long lineNumber;

  EventLog(InputStream input) {
    this.input = new BufferedInputStream(input);
  }

  long lineNumber() {
    return lineNumber;
  }

  /** The fields of the next event, or null at the end. */
  String[] next() throws IOException {
    for (String line = readLine(); line != null; line = readLine()) {
      String[] fields = BLANKS.splitAsStream(line).filter(field -> !field.isEmpty()).toArray(String[]::new);
      if (fields.length > 0 && !fields[0].startsWith("#")) {
        return fields;
      }
    }
    return null;
  }

  /** A Reader would end a line at a lone CR, and would report bad UTF-8 lines too early. */
  private String readLine() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int next = input.read();
    if (next < 0) {
      return null;
    }
    for (; next >= 0 && next != '\n'; next = input.read()) {
      bytes.write(next);
    }
    lineNumber++;
    String line;
    try {
      line = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes.toByteArray())).toString();
    } catch (CharacterCodingException malformed) {
      throw new IllegalArgumentException("the line is not valid UTF-8", malformed);
    }
    int start = lineNumber == 1 && line.startsWith("\uFEFF") ? 1 : 0;
    line = line.substring(start, line.length() - (line.endsWith("\r") ? 1 : 0));
    require(line.indexOf('\0') < 0, "the line holds a NUL");
    require(line.indexOf('\r') < 0, "the line holds a lone carriage return");
    return line;
  }

  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }

  private static long nanos(String field, Pattern form, int decimals, String what) {
    BigDecimal nanos = form.matcher(field).matches() ? new BigDecimal(field).movePointRight(decimals) : null;
    require(nanos != null && nanos.toBigInteger().bitLength() < Long.SIZE, "\"" + field + "\" is not " + what);
    return nanos.longValue();
  }

  static Instant time(String field) {
    return Instant.EPOCH.plusNanos(nanos(field, TIME, 9, "a time in seconds, with at most nine decimals"));
  }

  static Duration latency(String field) {
    return Duration.ofNanos(nanos(field, WHOLE, 0, "a whole number of nanoseconds"));
  }

  static double amount(String field) {
    int equals = field.lastIndexOf('=');
    String amount = field.substring(equals + 1);
    require(equals > 0 && AMOUNT.matcher(amount).matches(), "\"" + field + "\" is not TYPE=AMOUNT");
    return Double.parseDouble(amount);
  }
}
