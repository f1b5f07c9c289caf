package schedmetrics;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * An HTTP server for one registry's pages, from {@link Registry#startExporter}. It serves until it is closed, whether
 * or not it is still referred to, and answers 503 once its registry is closed. It does not keep the JVM alive.
 */
public final class Exporter extends Owner implements AutoCloseable {
  private static final Set<Exporter> SERVING = ConcurrentHashMap.newKeySet();

  Exporter(Registry registry, long handle) {
    super(registry, Reclaimer.Type.EXPORTER, handle);
    SERVING.add(this);
  }

  /** Begins the options of an exporter, for {@link Registry#startExporter(Exporter.Builder)}. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns the address that was bound, as {@code 127.0.0.1:9464} or {@code [::1]:9464}. */
  public String address() {
    return Native.exporterAddress(this);
  }

  /** Returns the port that was bound. */
  public int port() {
    return Native.exporterPort(this);
  }

  /** Closes the port and the connections, and joins the exporter's threads. It may be repeated. */
  @Override
  public void close() {
    Native.stopExporter(this);
    SERVING.remove(this);
  }

  /** The options of an exporter. */
  public static final class Builder {
    final Fields fields = new Fields(Header.ExporterOptions.LAYOUT);
    String address = "";

    Builder() {}

    /** Sets {@code host:port} or {@code [IPv6]:port}; port 0 picks a free one. The default is 127.0.0.1:9464. */
    public Builder address(String address) {
      this.address = Objects.requireNonNull(address, "address");
      return this;
    }

    /** Sets a token that every request must carry, as a bearer's or as a password. The default, or "", is none. */
    public Builder token(String token) {
      fields.point(Header.ExporterOptions.TOKEN, Objects.requireNonNull(token, "token"));
      return this;
    }

    /** Sets the open connections beyond which the oldest idle one is closed. The default is 64. */
    public Builder maxConnections(int maxConnections) {
      fields.setLong(Header.ExporterOptions.MAX_CONNECTIONS, Abi.positive(maxConnections, "maxConnections"));
      return this;
    }

    /** Sets how long a client may take to send a request or to read a reply. The default is 10 seconds. */
    public Builder timeout(Duration timeout) {
      fields.setLong(Header.ExporterOptions.TIMEOUT_NS, Abi.positive(timeout.toNanos(), "the timeout"));
      return this;
    }

    /** Serves HTTPS, from PEM files of a certificate with its chain and of its key. They are read again on a change. */
    public Builder tls(Path certificate, Path key) {
      fields.point(Header.ExporterOptions.TLS_CERT_FILE, certificate.toString());
      fields.point(Header.ExporterOptions.TLS_KEY_FILE, key.toString());
      return this;
    }

    /** With {@link #tls}, takes only clients with a certificate from one of the authorities in this PEM file. */
    public Builder tlsClientCaFile(Path authorities) {
      fields.point(Header.ExporterOptions.TLS_CLIENT_CA_FILE, authorities.toString());
      return this;
    }

    /**
     * Says that anyone who reaches the port may see ids, names and notes. Off by default: they then need loopback, a
     * token or a client's certificate. Either way they need {@link Registry.Builder#showTaskIds}.
     */
    public Builder publicIds(boolean on) {
      fields.setFlag(Header.ExporterOptions.FLAGS, Header.EXPORTER_PUBLIC_IDS, on);
      return this;
    }

    /**
     * Sets the names, without ports, that a request's {@code Host} may have. With none, the default, an exporter on
     * loopback with no token takes only loopback's names, and any other takes all.
     */
    public Builder allowedHosts(String... hosts) {
      String names = Arrays.stream(hosts).map(Objects::requireNonNull).collect(joining(","));
      fields.point(Header.ExporterOptions.ALLOWED_HOSTS, names);
      return this;
    }
  }
}
