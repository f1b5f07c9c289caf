package schedmetrics;

import java.util.Objects;
import java.util.function.DoubleSupplier;
import java.util.function.ToLongFunction;

/**
 * A series of a gauge family whose value comes from a supplier. It lasts, and keeps its registry from being collected,
 * until it is closed or its series, queue or registry goes.
 */
public final class PullGauge implements AutoCloseable {
  private final Registry registry;
  private final DoubleSupplier supplier;
  private final ClassLoader contextLoader = Thread.currentThread().getContextClassLoader();
  private final Reclaimer reclaimer;

  /** The library holds this object until the series goes, so it cannot be collected before. */
  PullGauge(Registry registry, DoubleSupplier supplier, ToLongFunction<PullGauge> open) {
    this.registry = registry;
    this.supplier = Objects.requireNonNull(supplier, "supplier");
    reclaimer = Reclaimer.watch(this, Reclaimer.Type.PULL_GAUGE, open.applyAsLong(this));
  }

  /** Called by the native library. */
  double pull() {
    ClassLoader previous = ContextLoader.swap(contextLoader);
    try {
      return supplier.getAsDouble();
    } finally {
      ContextLoader.swap(previous);
    }
  }

  /** Removes the series. It never waits, so a call of the supplier that has begun goes on. It may be repeated. */
  @Override
  public void close() {
    reclaimer.free();
  }
}
