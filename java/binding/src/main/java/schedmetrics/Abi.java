package schedmetrics;

import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Values as the native library takes them. Each enum is in the order of the C header's numbers. */
final class Abi {
  static final int RESET_COUNTERS = 1;

  private Abi() {}

  /** For the enums that the header counts from 1; {@link View} and {@link Scope} start at 0. */
  static int number(Enum<?> constant) {
    return constant.ordinal() + 1;
  }

  static <E extends Enum<E>> E constant(E[] constants, long number) {
    return constants[(int) number - 1];
  }

  static int flag(int flags, int flag, boolean on) {
    return on ? flags | flag : flags & ~flag;
  }

  static long nanos(Instant time) {
    return Math.addExact(Math.multiplyExact(time.getEpochSecond(), TimeUnit.SECONDS.toNanos(1)), time.getNano());
  }

  /** The library's number is unsigned, and would take a negative one for a vast one. */
  static long positive(long number, String what) {
    if (number <= 0) {
      throw new SchedMetricsException.InvalidArgument(what + " must be positive, not " + number);
    }
    return number;
  }

  /** Names and values in turn. */
  static String[] flatten(Map<String, String> labels) {
    return labels.entrySet().stream()
        .flatMap(label -> Stream.of(label.getKey(), label.getValue()))
        .toArray(String[]::new);
  }

  static Map<String, String> pairs(String[] namesAndValues, int start) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (int i = start; i < namesAndValues.length; i += 2) {
      pairs.put(namesAndValues[i], namesAndValues[i + 1]);
    }
    return Collections.unmodifiableMap(pairs);
  }
}
