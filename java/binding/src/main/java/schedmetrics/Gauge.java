package schedmetrics;

/** One series of a gauge family. Writing takes no lock and allocates nothing. */
public final class Gauge extends Owner {
  Gauge(Registry registry, long handle) {
    super(registry, Reclaimer.Type.GAUGE, handle);
  }

  /** Sets the value. NaN and infinities are counted as refused. */
  public void set(double value) {
    nativeGaugeSet(handle, value);
  }

  /** Adds to the value. A sum that is not finite is counted as refused. */
  public void add(double delta) {
    nativeGaugeAdd(handle, delta);
  }

  /** Reads the value. Pull gauges are not part of a subtree here. */
  public double read(Scope scope) {
    return nativeGaugeRead(handle, scope.number);
  }

  private native void nativeGaugeSet(long gauge, double value);
  private native void nativeGaugeAdd(long gauge, double delta);
  private native double nativeGaugeRead(long gauge, int scope);
}
