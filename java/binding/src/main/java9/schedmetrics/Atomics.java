package schedmetrics;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Atomic access to native memory, by the one way that every JDK from 9 on allows without a warning. */
final class Atomics {
  private static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
  private static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private Atomics() {}

  static boolean areAvailable() {
    return true;
  }

  static int getInt(ByteBuffer memory, int offset) {
    return (int) INTS.getAcquire(memory, offset);
  }

  static long get(ByteBuffer memory, int offset) {
    return (long) LONGS.getOpaque(memory, offset);
  }

  static void set(ByteBuffer memory, int offset, long value) {
    LONGS.setOpaque(memory, offset, value);
  }

  static boolean compareAndSet(ByteBuffer memory, int offset, long expected, long value) {
    return LONGS.compareAndSet(memory, offset, expected, value);
  }

  static long getAndAdd(ByteBuffer memory, int offset, long delta) {
    return (long) LONGS.getAndAdd(memory, offset, delta);
  }

  /** Keeps the memory's owner from being collected, and so the memory from being freed, up to here. */
  static void keepReachable(Object owner) {
    Reference.reachabilityFence(owner);
  }
}
