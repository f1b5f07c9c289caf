import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/** The lines of an event log. What is malformed throws {@code IllegalArgumentException}. */
final class EventLog {
  private static final Pattern BLANKS = Pattern.compile("[ \t]+");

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
    Syntax.require(line.indexOf('\0') < 0, "the line holds a NUL");
    Syntax.require(line.indexOf('\r') < 0, "the line holds a lone carriage return");
    return line;
  }
}
