package schedmetrics.prometheus;

import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Exemplars;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.InfoSnapshot;
import io.prometheus.metrics.model.snapshots.InfoSnapshot.InfoDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricMetadata;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.NativeHistogramBuckets;
import io.prometheus.metrics.model.snapshots.Unit;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Turns a {@code MetricFamily} of the protobuf page into the client's snapshot. */
final class Families {
  // The numbers of io.prometheus.client.
  private static final int TYPE_COUNTER = 0;
  private static final int TYPE_HISTOGRAM = 4;
  private static final int FAMILY_NAME = 1;
  private static final int FAMILY_HELP = 2;
  private static final int FAMILY_TYPE = 3;
  private static final int FAMILY_METRIC = 4;
  private static final int FAMILY_UNIT = 5;
  private static final int METRIC_LABEL = 1;
  private static final int METRIC_GAUGE = 2;
  private static final int METRIC_COUNTER = 3;
  private static final int METRIC_HISTOGRAM = 7;
  private static final int LABEL_NAME = 1;
  private static final int LABEL_VALUE = 2;
  private static final int VALUE = 1;
  private static final int COUNTER_CREATED = 3;
  private static final int HISTOGRAM_COUNT = 1;
  private static final int HISTOGRAM_SUM = 2;
  private static final int HISTOGRAM_BUCKET = 3;
  private static final int HISTOGRAM_SCHEMA = 5;
  private static final int HISTOGRAM_ZERO_THRESHOLD = 6;
  private static final int HISTOGRAM_ZERO_COUNT = 7;
  private static final int HISTOGRAM_POSITIVE_SPAN = 12;
  private static final int HISTOGRAM_POSITIVE_DELTA = 13;
  private static final int HISTOGRAM_CREATED = 15;
  private static final int BUCKET_CUMULATIVE_COUNT = 1;
  private static final int BUCKET_UPPER_BOUND = 2;
  private static final int SPAN_OFFSET = 1;
  private static final int SPAN_LENGTH = 2;
  private static final int TIMESTAMP_SECONDS = 1;
  private static final int TIMESTAMP_NANOS = 2;

  private Families() {}

  static String name(Message family) {
    return family.text(FAMILY_NAME);
  }

  /** Throws {@code IllegalArgumentException} for what the client does not allow. */
  static MetricSnapshot snapshot(Message family) {
    if (family.integer(FAMILY_TYPE) == TYPE_COUNTER) {
      return new CounterSnapshot(metadata(family, "_total"), points(family, Families::counter));
    }
    if (family.integer(FAMILY_TYPE) == TYPE_HISTOGRAM) {
      return new HistogramSnapshot(metadata(family, ""), points(family, Families::histogram));
    }
    // The client keeps this suffix for a type of its own, which it shows as a gauge of 1.
    if (name(family).endsWith("_info") && points(family, Families::gaugeValue).stream().allMatch(it -> it == 1)) {
      return new InfoSnapshot(metadata(family, "_info"), points(family, it -> new InfoDataPointSnapshot(labels(it))));
    }
    return new GaugeSnapshot(
        metadata(family, ""), points(family, it -> new GaugeDataPointSnapshot(gaugeValue(it), labels(it), null)));
  }

  /** The client adds the suffix of the type itself. */
  private static MetricMetadata metadata(Message family, String suffix) {
    String name = name(family).replaceFirst(suffix + "$", "");
    String unit = family.text(FAMILY_UNIT);
    return new MetricMetadata(name, family.text(FAMILY_HELP), unit.isEmpty() ? null : new Unit(unit));
  }

  private static <T> List<T> points(Message family, Function<Message, T> point) {
    List<T> points = new ArrayList<>();
    family.messages(FAMILY_METRIC).forEach(metric -> points.add(point.apply(metric)));
    return points;
  }

  private static Labels labels(Message metric) {
    Labels.Builder labels = Labels.builder();
    metric.messages(METRIC_LABEL).forEach(label -> labels.label(label.text(LABEL_NAME), label.text(LABEL_VALUE)));
    return labels.build();
  }

  private static long millis(Message timestamp) {
    return timestamp.integer(TIMESTAMP_SECONDS) * 1000 + timestamp.integer(TIMESTAMP_NANOS) / 1_000_000;
  }

  private static double gaugeValue(Message metric) {
    return metric.message(METRIC_GAUGE).real(VALUE);
  }

  private static CounterDataPointSnapshot counter(Message metric) {
    Message counter = metric.message(METRIC_COUNTER);
    long created = millis(counter.message(COUNTER_CREATED));
    return new CounterDataPointSnapshot(counter.real(VALUE), labels(metric), null, created);
  }

  private static HistogramDataPointSnapshot histogram(Message metric) {
    Message histogram = metric.message(METRIC_HISTOGRAM);
    int schema = histogram.has(HISTOGRAM_SCHEMA) ? (int) Message.signed(histogram.integer(HISTOGRAM_SCHEMA))
        : HistogramSnapshot.CLASSIC_HISTOGRAM;
    return new HistogramDataPointSnapshot(classicBuckets(histogram), schema, histogram.integer(HISTOGRAM_ZERO_COUNT),
        histogram.real(HISTOGRAM_ZERO_THRESHOLD), nativeBuckets(histogram), NativeHistogramBuckets.EMPTY,
        histogram.real(HISTOGRAM_SUM), labels(metric), Exemplars.EMPTY, millis(histogram.message(HISTOGRAM_CREATED)));
  }

  /** The client's are not cumulative, and end with the one for infinity. */
  private static ClassicHistogramBuckets classicBuckets(Message histogram) {
    ClassicHistogramBuckets.Builder buckets = ClassicHistogramBuckets.builder();
    long below = 0;
    for (Message bucket : histogram.messages(HISTOGRAM_BUCKET)) {
      buckets.bucket(bucket.real(BUCKET_UPPER_BOUND), bucket.integer(BUCKET_CUMULATIVE_COUNT) - below);
      below = bucket.integer(BUCKET_CUMULATIVE_COUNT);
    }
    return buckets.bucket(Double.POSITIVE_INFINITY, histogram.integer(HISTOGRAM_COUNT) - below).build();
  }

  private static NativeHistogramBuckets nativeBuckets(Message histogram) {
    NativeHistogramBuckets.Builder buckets = NativeHistogramBuckets.builder();
    ByteBuffer deltas = histogram.bytes(HISTOGRAM_POSITIVE_DELTA);
    int index = 0;
    long count = 0;
    for (Message span : histogram.messages(HISTOGRAM_POSITIVE_SPAN)) {
      index += (int) Message.signed(span.integer(SPAN_OFFSET));
      for (long left = span.integer(SPAN_LENGTH); left > 0; left--) {
        count += Message.signed(Message.varint(deltas));
        buckets.bucket(index++, count);
      }
    }
    return buckets.build();
  }
}
