package schedmetrics;

/** One series of a gauge family. Writing takes no lock and allocates nothing. */
public final class Gauge extends Series {
  Gauge(Registry registry, long handle) {
    super(registry, Reclaimer.Type.GAUGE, handle);
  }

  /** Sets the value. NaN and infinities are counted as refused. */
  public void set(double value) {
    if (words == null || !Double.isFinite(value)) {
      Native.gaugeSet(this, value);
      return;
    }
    Atomics.set(words, firstStripe, Double.doubleToRawLongBits(value));
    Atomics.keepReachable(this);
  }

  /** Adds to the value. A sum that is not finite is counted as refused. */
  public void add(double delta) {
    if (words == null || !addInPlace(delta)) {
      Native.gaugeAdd(this, delta);
    }
  }

  /** Leaves a sum that is not finite to the library, which counts the refusal. */
  private boolean addInPlace(double delta) {
    while (true) {
      long bits = Atomics.get(words, firstStripe);
      double sum = Double.longBitsToDouble(bits) + delta;
      if (!Double.isFinite(sum)) {
        return false;
      }
      if (Atomics.compareAndSet(words, firstStripe, bits, Double.doubleToRawLongBits(sum))) {
        Atomics.keepReachable(this);
        return true;
      }
    }
  }

  /** Reads the value. Pull gauges are not part of a subtree here. */
  public double read(Scope scope) {
    return Native.gaugeRead(toRead(), scope.number);
  }
}
