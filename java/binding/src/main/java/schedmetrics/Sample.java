package schedmetrics;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** One series of a snapshot, from {@link Registry#visit}. */
public final class Sample {
  /** The name, the help and the unit; then each label's name and value. */
  private final String[] texts;
  /** The kind, the value and the count; then each bucket's bound and count. */
  private final long[] numbers;

  private Sample(String[] texts, long[] numbers) {
    this.texts = texts;
    this.numbers = numbers;
  }

  /** Returns what the series is. A timer is a histogram here. */
  public Kind kind() {
    return Kind.of(numbers[0]);
  }

  /** Returns the family's whole name in the view. */
  public String name() {
    return texts[0];
  }

  /** Returns what the family measures. */
  public String help() {
    return texts[1];
  }

  /** Returns the family's unit, or the empty string. */
  public String unit() {
    return texts[2];
  }

  /** Returns the labels in the page's order, not escaped. */
  public Map<String, String> labels() {
    return Abi.pairs(texts, 3);
  }

  /** Returns a counter's or gauge's value, or a histogram's sum. */
  public double value() {
    return Double.longBitsToDouble(numbers[1]);
  }

  /** Returns a histogram's count. */
  public long count() {
    return numbers[2];
  }

  /** Returns a histogram's finite bounds, rising and in the unit of the page, each with the recordings up to it. */
  public Map<Double, Long> buckets() {
    Map<Double, Long> buckets = new LinkedHashMap<>();
    for (int i = 3; i < numbers.length; i += 2) {
      buckets.put(Double.longBitsToDouble(numbers[i]), numbers[i + 1]);
    }
    return Collections.unmodifiableMap(buckets);
  }

  @Override
  public String toString() {
    return name() + labels() + " " + value();
  }

  /** Takes samples from the native library, which calls its method. */
  static final class Visitor {
    private final Consumer<? super Sample> consumer;

    Visitor(Consumer<? super Sample> consumer) {
      this.consumer = Objects.requireNonNull(consumer, "visitor");
    }

    void visit(String[] texts, long[] numbers) {
      consumer.accept(new Sample(texts, numbers));
    }
  }
}
