package schedmetrics;

/** One series of a histogram family. Recording takes no lock and allocates nothing. */
public final class Histogram extends Distribution {
  Histogram(Registry registry, long handle) {
    super(registry, handle);
  }

  /** Records a value. A negative one is counted as refused. */
  public void record(long value) {
    recordWhole(value);
  }

  /**
   * Records a value in a family with {@linkplain Family.Builder#fractionalBuckets fractional buckets}. It is a native
   * call. NaN, infinity, a negative value and any value in another family are counted as refused.
   */
  public void record(double value) {
    Native.histogramRecordDouble(this, value);
  }
}
