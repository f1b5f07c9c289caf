package schedmetrics;

import java.util.Arrays;

/** One series of a histogram family. Recording takes no lock and allocates nothing. */
public class Histogram extends Series {
  // The offsets in a stripe. The sum wraps, so the flips of its top bit are counted.
  private static final int SUM = 0;
  private static final int FLIPS = Long.BYTES;
  private static final int COUNTS = 2 * Long.BYTES;

  final Slots slots;

  Histogram(Registry registry, long handle) {
    this(registry, handle, Cells.of(handle));
  }

  private Histogram(Registry registry, long handle, Cells cells) {
    super(registry, Reclaimer.Type.HISTOGRAM, handle, cells);
    if (words == null) {
      slots = null;
    } else {
      slots = registry.slotsByAddress.computeIfAbsent(cells.slotBounds, address -> new Slots(cells));
      Atomics.keepReachable(this);
    }
  }

  /** Records a value, in nanoseconds for a timer. A negative one is counted as refused. */
  public final void record(long value) {
    if (words == null || value < 0) {
      nativeHistogramRecord(handle, value);
      return;
    }
    // A removed series has given its pages back, and a write would take them again.
    if (isRemoved()) {
      return;
    }
    int stripe = stripe();
    Atomics.getAndAdd(words, stripe + COUNTS + slots.slotOf(value) * Long.BYTES, 1);
    long before = Atomics.getAndAdd(words, stripe + SUM, value);
    if ((before ^ before + value) < 0) {
      Atomics.getAndAdd(words, stripe + FLIPS, 1);
    }
    Atomics.keepReachable(this);
  }

  /**
   * Reads the recordings and any quantiles of them, from 0 to 1. It resets nothing.
   *
   * @throws SchedMetricsException.InvalidArgument for a window while windows are off, or for quantiles of a family that
   *     keeps none
   */
  public final Summary read(Scope scope, double... quantiles) {
    long[] bits = Arrays.stream(quantiles).mapToLong(Double::doubleToRawLongBits).toArray();
    return new Summary(nativeHistogramRead(handleToRead(), scope.number, bits));
  }

  private native void nativeHistogramRecord(long histogram, long value);
  private native long[] nativeHistogramRead(long histogram, int scope, long[] quantiles);
}
