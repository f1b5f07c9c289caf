package schedmetrics;

import java.nio.ByteBuffer;

/** Java 8 has no atomic access to native memory. The jar has another version of this class for Java 9 and later. */
final class Atomics {
  private Atomics() {}

  static boolean areAvailable() {
    return false;
  }

  static int getInt(ByteBuffer memory, int offset) {
    throw new UnsupportedOperationException();
  }

  static long get(ByteBuffer memory, int offset) {
    throw new UnsupportedOperationException();
  }

  static void set(ByteBuffer memory, int offset, long value) {
    throw new UnsupportedOperationException();
  }

  static boolean compareAndSet(ByteBuffer memory, int offset, long expected, long value) {
    throw new UnsupportedOperationException();
  }

  static long getAndAdd(ByteBuffer memory, int offset, long delta) {
    throw new UnsupportedOperationException();
  }

  static void keepReachable(Object owner) {
    throw new UnsupportedOperationException();
  }
}
