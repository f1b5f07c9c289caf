package schedmetrics;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;

/** Takes a page from the native library, which calls its methods. */
final class PageWriter {
  static final int BUFFER_BYTES = 1 << 15;

  private final Responder responder;
  private OutputStream body;
  private boolean begun;

  PageWriter(Responder responder, OutputStream body) {
    this.responder = responder;
    this.body = body;
  }

  void head(int status, long headers, int count) throws IOException {
    begun = true;
    body = responder.begin(status, Reading.at(headers).labels(count));
  }

  /** What a client sent is the client's fault. Once the reply has begun, the refusal came from the host's own code. */
  void answerBadRequest(SchedMetricsException refusal) throws IOException {
    if (begun) {
      throw refusal;
    }
    answer(400, refusal.getMessage());
  }

  void answer(int status, String reason) throws IOException {
    Map<String, String> headers = new LinkedHashMap<>();
    headers.put("Content-Type", "text/plain; charset=utf-8");
    headers.put("X-Content-Type-Options", "nosniff");
    responder.begin(status, headers).write((reason + "\n").getBytes(StandardCharsets.UTF_8));
  }

  void write(byte[] buffer, int length) throws IOException {
    body.write(buffer, 0, length);
  }
}
