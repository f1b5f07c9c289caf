package schedmetrics;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static schedmetrics.Support.PATIENCE_SECONDS;
import static schedmetrics.Support.eventually;
import static schedmetrics.Support.labels;
import static schedmetrics.Support.manual;
import static schedmetrics.Support.samples;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ref.WeakReference;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.Scanner;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import schedmetrics.SchedMetricsException.NotFound;
import schedmetrics.SchedMetricsException.SystemFailure;

class PageTest {
  private final Registry registry = manual().build();

  @AfterEach
  void close() {
    registry.close();
  }

  private static String text(InputStream in) {
    try (Scanner scanner = new Scanner(in, "UTF-8")) {
      return scanner.useDelimiter("\\A").next();
    }
  }

  private static HttpURLConnection get(int port, String token) throws IOException {
    HttpURLConnection connection =
        (HttpURLConnection) URI.create("http://127.0.0.1:" + port + "/metrics").toURL().openConnection(Proxy.NO_PROXY);
    connection.setRequestProperty("Accept", "text/plain");
    connection.setRequestProperty("Authorization", "Bearer " + token);
    return connection;
  }

  @Test
  void anyNameComesBackWhole() {
    for (String name : Arrays.asList("q\"\\\n\t", "nul\0", "\u00E9\u961F", "\uD83D\uDE80", "\uDBFF\uDFFF")) {
      registry.countMessage(name);
      assertTrue(samples(registry, View.NATIVE, "sched_messages_total").stream()
          .anyMatch(sample -> sample.labels().get("type").equals(name)), name);
    }
    assertTrue(registry.render("/metrics").contains("{type=\"\uD83D\uDE80\"} 1\n"));
  }

  @Test
  void aLongPageIsTheSameByEveryWay() throws IOException {
    for (int i = 0; i < 1000; i++) {
      registry.registerQueue("root.q" + i);
    }
    String page = registry.render("/metrics");
    assertTrue(page.length() > 2 * PageWriter.BUFFER_BYTES);
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    registry.respond("GET", "/metrics", labels("Accept-Encoding", "gzip")::get, (status, headers) -> {
      assertEquals("200 gzip", status + " " + headers.get("Content-Encoding"));
      return packed;
    });
    assertEquals(page, text(new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray()))));
    try (Exporter exporter = registry.startExporter("127.0.0.1:0")) {
      assertEquals(page, text(get(exporter.port(), "").getInputStream()));
    }
  }

  private String answer(String method, String target, String accept) throws IOException {
    StringBuilder answer = new StringBuilder();
    registry.respond(method, target, labels("Accept", accept)::get, (status, headers) -> {
      answer.append(status).append(' ').append(headers.get("Content-Type").split(";")[0]);
      return new ByteArrayOutputStream();
    });
    return answer.toString();
  }

  @Test
  void anErrorIsAnAnswerToARequest() throws IOException {
    assertEquals("200 application/openmetrics-text", answer("GET", "/metrics", "application/openmetrics-text"));
    assertEquals("404 text/plain", answer("GET", "/jmx", null));
    assertEquals("400 text/plain", answer("GET", "/metrics", new String(new char[1 << 17])));
    assertEquals("405 text/plain", answer("POST", "/metrics", null));
    assertThrows(NotFound.class, () -> registry.render("/jmx"));
    registry.close();
    assertEquals("503 text/plain", answer("GET", "/metrics", null));
  }

  @Test
  void whatACallbackThrowsReachesTheCaller() {
    IOException full = new IOException("full");
    OutputStream failing = new OutputStream() {
      @Override
      public void write(int b) throws IOException {
        throw full;
      }
    };
    assertSame(full, assertThrows(IOException.class, () -> registry.render("/metrics", failing)));
    assertSame(full, assertThrows(IOException.class,
        () -> registry.respond("GET", "/metrics", labels("Accept-Encoding", "gzip")::get, (status, all) -> failing)));
    assertThrows(NullPointerException.class,
        () -> registry.respond("GET", "/metrics", name -> "", (status, all) -> null));
    AtomicInteger visited = new AtomicInteger();
    assertThrows(ArithmeticException.class,
        () -> registry.visit(View.NATIVE, sample -> Math.floorDiv(1, 3 - visited.incrementAndGet())));
    assertEquals(3, visited.get());
  }

  @Test
  void anExporterServesUntilItIsClosed() throws IOException {
    Exporter exporter = registry.startExporter(Exporter.builder().address("127.0.0.1:0").token("secret")
        .maxConnections(8).timeout(Duration.ofSeconds(PATIENCE_SECONDS)));
    int port = exporter.port();
    assertEquals("127.0.0.1:" + port, exporter.address());
    assertThrows(SystemFailure.class, () -> registry.startExporter(exporter.address()));
    assertEquals(401, get(port, "wrong").getResponseCode());
    assertEquals(200, get(port, "secret").getResponseCode());
    registry.close();
    assertEquals(503, get(port, "secret").getResponseCode());
    exporter.close();
    exporter.close();
    try (Registry next = manual().build(); Exporter again = next.startExporter(exporter.address())) {
      assertEquals(port, again.port());
    }
  }

  @Test
  void anExporterNeedsNoReference() throws Exception {
    WeakReference<Exporter> exporter = new WeakReference<>(manual().build().startExporter("127.0.0.1:0"));
    System.gc();
    Reclaimer.freeDead();
    assertEquals(200, get(exporter.get().port(), "").getResponseCode());
    exporter.get().close();
    eventually("its collection", () -> exporter.get() == null);
  }
}
