package schedmetrics;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;

/**
 * Helps a host to test its own metrics, with any test framework. Each call makes the whole page.
 *
 * <pre>{@code
 * try (Registry registry = Testing.newRegistry()) {
 *   registry.countMessage("ping");
 *   Testing.assertPage(registry, "sched_messages_total{type=\"ping\"} 1");
 * }
 * }</pre>
 */
public final class Testing {
  private Testing() {}

  /**
   * Makes a registry whose clock stands at {@link Instant#EPOCH} until {@link Registry#setTime} moves it.
   *
   * @throws UnsatisfiedLinkError on a platform with no native library
   */
  public static Registry newRegistry() {
    return Registry.builder().manualClock(Instant.EPOCH).requireLibrary(true).build();
  }

  /**
   * Reads one series, spelled as the page does, with all its labels in any order.
   *
   * @throws SchedMetricsException.NotFound with the nearest series that the page has
   */
  public static double value(Registry registry, String series) {
    return Native.testValue(withLibrary(registry), series);
  }

  /**
   * Compares the page with samples in the text format. Only the names that they have are compared, but all the samples
   * of those. Order, comments and indentation do not matter.
   *
   * @param expected each is one line or several
   * @throws AssertionError with the difference: {@code -} marks what was expected, and {@code +} what the page has
   * @throws SchedMetricsException.InvalidArgument for a line that is no sample, or for no samples
   */
  public static void assertPage(Registry registry, String... expected) {
    ByteArrayOutputStream difference = new ByteArrayOutputStream();
    PageWriter writer = new PageWriter(null, difference);
    Native.testCompare(withLibrary(registry), String.join("\n", expected), writer, new byte[PageWriter.BUFFER_BYTES]);
    if (difference.size() > 0) {
      throw new AssertionError(new String(difference.toByteArray(), StandardCharsets.UTF_8));
    }
  }

  /** Without one, every comparison would pass. */
  private static Registry withLibrary(Registry registry) {
    if (!registry.hasLibrary()) {
      throw new UnsatisfiedLinkError(NativeLibrary.whyAbsent());
    }
    return registry;
  }
}
