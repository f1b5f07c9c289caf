package schedmetrics;

import java.util.Arrays;

/** A histogram's recordings, in their own unit: nanoseconds for a timer. */
public final class Summary {
  private final long count;
  private final double sum;
  private final double mean;
  private final double[] quantiles;

  /** The fields are null where there is no library. */
  Summary(long[] given, int quantileCount) {
    long[] fields = given == null ? new long[3 + quantileCount] : given;
    count = fields[0];
    sum = Double.longBitsToDouble(fields[1]);
    mean = Double.longBitsToDouble(fields[2]);
    quantiles = Arrays.stream(fields, 3, fields.length).mapToDouble(Double::longBitsToDouble).toArray();
  }

  /** Returns how many there are. */
  public long count() {
    return count;
  }

  /** Returns their sum. */
  public double sum() {
    return sum;
  }

  /** Returns their mean, or 0 if there are none. */
  public double mean() {
    return mean;
  }

  /** Returns the recording at each quantile that was asked for, within 1.1%, or 0 if there are none. */
  public double[] quantiles() {
    return quantiles.clone();
  }
}
