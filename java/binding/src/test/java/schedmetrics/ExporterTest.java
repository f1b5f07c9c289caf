package schedmetrics;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static schedmetrics.Support.PATIENCE_SECONDS;
import static schedmetrics.Support.manual;
import static schedmetrics.Support.refused;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import schedmetrics.SchedMetricsException.InvalidArgument;

/** The options that guard an exporter. */
class ExporterTest {
  private static final String PASSWORD = "password";

  private final Registry registry = manual().build();
  private final Exporter.Builder options =
      Exporter.builder().address("127.0.0.1:0").timeout(Duration.ofSeconds(PATIENCE_SECONDS));
  @TempDir
  Path folder;

  @AfterEach
  void close() {
    registry.close();
  }

  private static HttpURLConnection connect(String scheme, Exporter exporter) throws IOException {
    URI page = URI.create(scheme + "://" + exporter.address() + "/metrics");
    return (HttpURLConnection) page.toURL().openConnection(Proxy.NO_PROXY);
  }

  @Test
  void onlyAllowedHostsAreServed() throws IOException {
    try (Exporter allows = registry.startExporter(options.allowedHosts("metrics.example", "127.0.0.1"));
        Exporter bars = registry.startExporter(options.allowedHosts("metrics.example"))) {
      assertEquals(200, connect("http", allows).getResponseCode());
      assertEquals(421, connect("http", bars).getResponseCode());
    }
  }

  /** What the flag does beyond loopback is tested in src/http, with no socket. */
  @Test
  void theOperatorsWordReachesTheLibrary() {
    assertEquals(0, options.fields.getInt(Header.ExporterOptions.FLAGS));
    registry.startExporter(options.publicIds(true)).close();
    assertEquals(Header.EXPORTER_PUBLIC_IDS, options.fields.getInt(Header.ExporterOptions.FLAGS));
    options.fields.setFlag(Header.ExporterOptions.FLAGS, 1 << 30, true);
    refused(InvalidArgument.class, "flags", () -> registry.startExporter(options));
  }

  private KeyStore selfSigned() throws Exception {
    Path file = folder.resolve("keys.p12");
    String keytool = Paths.get(System.getProperty("java.home"), "bin", "keytool").toString();
    assertEquals(0, new ProcessBuilder(keytool, "-genkeypair", "-alias", "own", "-keyalg", "RSA", "-dname", "CN=test",
        "-ext", "san=ip:127.0.0.1", "-keystore", file.toString(), "-storepass", PASSWORD).start().waitFor());
    KeyStore keys = KeyStore.getInstance("PKCS12");
    try (InputStream in = Files.newInputStream(file)) {
      keys.load(in, PASSWORD.toCharArray());
    }
    return keys;
  }

  private Path pem(String label, byte[] content) throws IOException {
    return Files.write(folder.resolve(label), Arrays.asList("-----BEGIN " + label + "-----",
        Base64.getMimeEncoder().encodeToString(content), "-----END " + label + "-----"));
  }

  private static int status(Exporter exporter, KeyStore keys, boolean showsCertificate)
      throws IOException, GeneralSecurityException {
    TrustManagerFactory trusted = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trusted.init(keys);
    KeyManagerFactory own = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    own.init(keys, PASSWORD.toCharArray());
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(showsCertificate ? own.getKeyManagers() : null, trusted.getTrustManagers(), null);
    HttpsURLConnection connection = (HttpsURLConnection) connect("https", exporter);
    connection.setSSLSocketFactory(context.getSocketFactory());
    return connection.getResponseCode();
  }

  @Test
  void tlsServesAnyClientOrOnlyThoseWithACertificate() throws Exception {
    KeyStore keys = selfSigned();
    Path certificate = pem("CERTIFICATE", keys.getCertificate("own").getEncoded());
    Path key = pem("PRIVATE KEY", keys.getKey("own", PASSWORD.toCharArray()).getEncoded());
    try (Exporter open = registry.startExporter(options.tls(certificate, key));
        Exporter strict = registry.startExporter(options.tlsClientCaFile(certificate))) {
      assertEquals(200, status(open, keys, false));
      assertEquals(200, status(strict, keys, true));
      assertThrows(IOException.class, () -> status(strict, keys, false));
    }
    refused(InvalidArgument.class, "absent.pem",
        () -> registry.startExporter(options.tls(certificate, folder.resolve("absent.pem"))));
  }
}
