package schedmetrics;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;

/** The host's side of {@link Registry#respond(String, String, java.util.function.Function, Responder)}. */
@FunctionalInterface
public interface Responder {
  /** Sends the reply's HTTP status and headers, and returns the stream for its body, which is left open. */
  OutputStream begin(int status, Map<String, String> headers) throws IOException;
}
