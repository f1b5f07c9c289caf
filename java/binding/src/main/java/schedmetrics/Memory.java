package schedmetrics;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Turns a native address into a buffer and an offset. A buffer spans two GiB of addresses and owns none of them, so
 * that thousands of series share one, and opening a series leaves the collector no buffers to find.
 */
final class Memory {
  private static final long STEP_BYTES = 1 << 30;
  /** JNI takes no buffer at address 0, and nothing lives that low. */
  private static final long LOWEST_ADDRESS = 4096;

  /** One for each GiB that the library has used. If two threads add one at once, the one that is lost is made again. */
  private static volatile Memory[] spans = {};

  private final long start;
  private final ByteBuffer buffer;

  private Memory(long start) {
    this.start = start;
    buffer = ((ByteBuffer) Native.buffer(start, Integer.MAX_VALUE)).order(ByteOrder.nativeOrder());
  }

  /** Gives a buffer that goes on for a GiB or more after the address, or null for the address 0. */
  static ByteBuffer bufferOf(long address) {
    if (address == 0) {
      return null;
    }
    long start = address - offsetOf(address);
    Memory[] known = spans;
    for (Memory span : known) {
      if (span.start == start) {
        return span.buffer;
      }
    }
    Memory[] more = Arrays.copyOf(known, known.length + 1);
    more[known.length] = new Memory(start);
    spans = more;
    return more[known.length].buffer;
  }

  static ByteBuffer startingAt(long address) {
    ByteBuffer view = bufferOf(address).duplicate().order(ByteOrder.nativeOrder());
    view.position(offsetOf(address));
    return view;
  }

  static int offsetOf(long address) {
    return (int) Math.floorMod(address - LOWEST_ADDRESS, STEP_BYTES);
  }
}
