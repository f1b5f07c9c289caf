package schedmetrics;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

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

  void head(int status, String[] headers) throws IOException {
    begun = true;
    body = responder.begin(status, Abi.pairs(headers, 0));
  }

  /** What a client sent is the client's fault. Once the reply has begun, the refusal came from the host's own code. */
  void answerBadRequest(SchedMetricsException refusal) throws IOException {
    if (begun) {
      throw refusal;
    }
    head(400, new String[] {"Content-Type", "text/plain; charset=utf-8", "X-Content-Type-Options", "nosniff"});
    body.write((refusal.getMessage() + "\n").getBytes(StandardCharsets.UTF_8));
  }

  void write(byte[] buffer, int length) throws IOException {
    body.write(buffer, 0, length);
  }
}
