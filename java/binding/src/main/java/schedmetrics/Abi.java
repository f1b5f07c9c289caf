package schedmetrics;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Values as the native library takes them. The build makes {@code Header}, which has the C header's numbers. */
final class Abi {
  private Abi() {}

  static <E extends Enum<E>> E constant(E[] constants, Predicate<E> hasTheNumber) {
    for (E constant : constants) {
      if (hasTheNumber.test(constant)) {
        return constant;
      }
    }
    throw new SchedMetricsException("the library gave a " + constants[0].getClass().getName() + " that the jar lacks");
  }

  static int flag(int flags, int flag, boolean on) {
    return on ? flags | flag : flags & ~flag;
  }

  static long nanos(Instant time) {
    return Math.addExact(Math.multiplyExact(time.getEpochSecond(), TimeUnit.SECONDS.toNanos(1)), time.getNano());
  }

  static long[] nanos(Duration[] durations) {
    return Arrays.stream(durations).mapToLong(Duration::toNanos).toArray();
  }

  static long[] bits(double[] numbers) {
    return Arrays.stream(numbers).mapToLong(Double::doubleToRawLongBits).toArray();
  }

  static long[] bounds(long[] bounds) {
    if (Arrays.stream(bounds).anyMatch(bound -> bound < 0)) {
      throw new SchedMetricsException.InvalidArgument("a bucket's bound is negative: " + Arrays.toString(bounds));
    }
    return bounds;
  }

  /** The library's number is unsigned, and would take a negative one for a vast one. */
  static long positive(long number, String what) {
    if (number <= 0) {
      throw new SchedMetricsException.InvalidArgument(what + " must be positive, not " + number);
    }
    return number;
  }

  static long notNegative(long number, String what) {
    return number == 0 ? 0 : positive(number, what);
  }

  /** Names and values in turn. */
  static String[] flatten(Map<String, String> labels) {
    return labels.entrySet().stream()
        .flatMap(label -> Stream.of(label.getKey(), label.getValue()))
        .toArray(String[]::new);
  }
}
