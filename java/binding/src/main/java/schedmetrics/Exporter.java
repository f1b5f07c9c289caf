package schedmetrics;

import java.time.Duration;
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
    return nativeAddress(handle);
  }

  /** Returns the port that was bound. */
  public int port() {
    return nativePort(handle);
  }

  /** Closes the port and the connections, and joins the exporter's threads. It may be repeated. */
  @Override
  public void close() {
    nativeStop(handle);
    SERVING.remove(this);
  }

  private native String nativeAddress(long exporter);
  private native int nativePort(long exporter);
  private native void nativeStop(long exporter);

  /** The options of an exporter. */
  public static final class Builder {
    String address = "";
    String token = "";
    long maxConnections;
    long timeoutNanos;

    Builder() {}

    /** Sets {@code host:port} or {@code [IPv6]:port}; port 0 picks a free one. The default is 127.0.0.1:9464. */
    public Builder address(String address) {
      this.address = Objects.requireNonNull(address, "address");
      return this;
    }

    /** Sets a bearer token that every request must carry. The default, or an empty one, is none. */
    public Builder token(String token) {
      this.token = Objects.requireNonNull(token, "token");
      return this;
    }

    /** Sets the open connections beyond which the oldest idle one is closed. The default is 64. */
    public Builder maxConnections(int maxConnections) {
      this.maxConnections = Abi.positive(maxConnections, "maxConnections");
      return this;
    }

    /** Sets how long a client may take to send a request or to read a reply. The default is 10 seconds. */
    public Builder timeout(Duration timeout) {
      timeoutNanos = Abi.positive(timeout.toNanos(), "the timeout");
      return this;
    }
  }
}
