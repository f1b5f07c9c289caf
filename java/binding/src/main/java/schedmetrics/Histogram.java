package schedmetrics;

import java.util.Arrays;

/** One series of a histogram family. Recording takes no lock and allocates nothing. */
public class Histogram extends Owner {
  Histogram(Registry registry, long handle) {
    super(registry, Reclaimer.Type.HISTOGRAM, handle);
  }

  /** Records a value, in nanoseconds for a timer. A negative one is counted as refused. */
  public final void record(long value) {
    nativeHistogramRecord(handle, value);
  }

  /**
   * Reads the recordings and any quantiles of them, from 0 to 1. It resets nothing.
   *
   * @throws SchedMetricsException.InvalidArgument for a window while windows are off, or for quantiles of a family that
   *     keeps none
   */
  public final Summary read(Scope scope, double... quantiles) {
    long[] bits = Arrays.stream(quantiles).mapToLong(Double::doubleToRawLongBits).toArray();
    return new Summary(nativeHistogramRead(handle, scope.number, bits));
  }

  private native void nativeHistogramRecord(long histogram, long value);
  private native long[] nativeHistogramRead(long histogram, int scope, long[] quantiles);
}
