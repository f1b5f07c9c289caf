package schedmetrics;

import java.io.IOException;
import java.io.OutputStream;

/** Takes a page from the native library, which calls its methods. */
final class PageWriter {
  static final int BUFFER_BYTES = 1 << 15;

  private final Responder responder;
  private OutputStream body;

  PageWriter(Responder responder, OutputStream body) {
    this.responder = responder;
    this.body = body;
  }

  void head(int status, String[] headers) throws IOException {
    body = responder.begin(status, Abi.pairs(headers, 0));
  }

  void write(byte[] buffer, int length) throws IOException {
    body.write(buffer, 0, length);
  }
}
