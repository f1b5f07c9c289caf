package schedmetrics.prometheus;

import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Logger;
import schedmetrics.Registry;
import schedmetrics.SchedMetricsException;

/**
 * Shows a registry's native page through client_java, with native histograms and start times.
 *
 * <pre>{@code
 * PrometheusRegistry.defaultRegistry.register(new RegistryCollector(registry));
 * }</pre>
 *
 * <p>It never fails the host's own scrape. A family that the client refuses is left out, and so is everything once the
 * registry is closed or its page is past its budget. Each such cause is logged once, to {@code java.util.logging}.
 */
public final class RegistryCollector implements MultiCollector {
  private static final Map<String, String> HEADERS = Collections.singletonMap(
      "Accept", "application/vnd.google.protobuf; proto=io.prometheus.client.MetricFamily; encoding=delimited");

  private final Registry registry;
  private final Set<String> loggedCauses = ConcurrentHashMap.newKeySet();

  /** Makes a collector, which takes a snapshot for each scrape. */
  public RegistryCollector(Registry registry) {
    this.registry = Objects.requireNonNull(registry, "registry");
  }

  @Override
  public MetricSnapshots collect() {
    Map<String, MetricSnapshot> snapshots = new HashMap<>();
    for (ByteBuffer page = page(); page.hasRemaining(); ) {
      Message family = Message.next(page);
      try {
        MetricSnapshot snapshot = Families.snapshot(family);
        // To the client, `build` and `build_info` are one name.
        if (snapshots.putIfAbsent(snapshot.getMetadata().getPrometheusName(), snapshot) != null) {
          logOnce(Families.name(family), "another family has its name, less a suffix");
        }
      } catch (IllegalArgumentException refusal) {
        logOnce(Families.name(family), refusal.getMessage());
      }
    }
    return new MetricSnapshots(snapshots.values());
  }

  /** Empty if the registry gives none. */
  private ByteBuffer page() {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    AtomicInteger status = new AtomicInteger();
    try {
      registry.respond("GET", "/metrics", HEADERS::get, (given, headers) -> {
        status.set(given);
        return body;
      });
      if (status.get() == 200) {
        return ByteBuffer.wrap(body.toByteArray());
      }
      if (registry.hasLibrary()) {
        logOnce("the page, with the status " + status + ",", body.toString("UTF-8").trim());
      }
    } catch (IOException | SchedMetricsException failure) {
      logOnce("the page", failure.getMessage());
    }
    return ByteBuffer.allocate(0);
  }

  private void logOnce(String what, String cause) {
    if (loggedCauses.add(what)) {
      Logger.getLogger("schedmetrics").warning(what + " is left out of the scrape: " + cause);
    }
  }
}
