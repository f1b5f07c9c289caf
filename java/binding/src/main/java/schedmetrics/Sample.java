package schedmetrics;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** One series of a snapshot, from {@link Registry#visit}. */
public final class Sample {
  private final Kind kind;
  private final String name;
  private final String help;
  private final String unit;
  private final Map<String, String> labels;
  private final double value;
  private final long count;
  private final Map<Double, Long> buckets = new LinkedHashMap<>();

  Sample(Reading sample) {
    kind = Kind.of(sample.getInt(Header.Sample.KIND));
    name = sample.getText(Header.Sample.NAME);
    help = sample.getText(Header.Sample.HELP);
    unit = sample.getText(Header.Sample.UNIT);
    labels = sample.follow(Header.Sample.LABELS).labels(sample.getLong(Header.Sample.LABEL_COUNT));
    value = sample.getDouble(Header.Sample.VALUE);
    count = sample.getLong(Header.Sample.COUNT);
    for (int i = 0; i < sample.getLong(Header.Sample.BUCKET_COUNT); i++) {
      Reading bucket = sample.follow(Header.Sample.BUCKETS).item(i, Header.Bucket.BYTES);
      buckets.put(bucket.getDouble(Header.Bucket.BOUND), bucket.getLong(Header.Bucket.COUNT));
    }
  }

  /** Returns what the series is. A timer is a histogram here. */
  public Kind kind() {
    return kind;
  }

  /** Returns the family's whole name in the view. */
  public String name() {
    return name;
  }

  /** Returns what the family measures. */
  public String help() {
    return help;
  }

  /** Returns the family's unit, or the empty string. */
  public String unit() {
    return unit;
  }

  /** Returns the labels in the page's order, not escaped. */
  public Map<String, String> labels() {
    return labels;
  }

  /** Returns a counter's or gauge's value, or a histogram's sum. */
  public double value() {
    return value;
  }

  /** Returns a histogram's count. */
  public long count() {
    return count;
  }

  /** Returns a histogram's finite bounds, rising and in the unit of the page, each with the recordings up to it. */
  public Map<Double, Long> buckets() {
    return Collections.unmodifiableMap(buckets);
  }

  @Override
  public String toString() {
    return name() + labels() + " " + value();
  }
}
