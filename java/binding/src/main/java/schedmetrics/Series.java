package schedmetrics;

import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A counter, gauge or histogram, which Java writes to in place where it can.
 *
 * <p>Its words stay mapped until its handle is freed, whatever is closed or removed, and the handle is freed only after
 * this object is collected. So each access to them ends with {@link Atomics#keepReachable}.
 */
abstract class Series extends Owner {
  private static final int STRIPES = 16;
  /** Threads are dealt stripes in turn, and find theirs again by id. The ids themselves would often collide. */
  private static final byte[] DEALT_STRIPES = new byte[1024];
  private static final AtomicInteger DEALT_COUNT = new AtomicInteger();

  /** Null where every write is a native call. */
  final ByteBuffer words;
  final int firstStripe;
  private final int strideBytes;
  private final int stripeMask;
  private final ByteBuffer removed;
  private final int removedOffset;
  /** The id of the thread that has the first stripe. Any thread may write to any stripe, so a race here is harmless. */
  private long firstWriter;

  /** A handle of 0 makes an orphan. */
  Series(Registry registry, Reclaimer.Type type, long handle) {
    super(registry, type, handle);
    Cells cells = Cells.of(this);
    words = Memory.bufferOf(cells.words);
    firstStripe = Memory.offsetOf(cells.words);
    strideBytes = cells.strideBytes;
    stripeMask = cells.stripeMask;
    removed = Memory.bufferOf(cells.removed);
    removedOffset = Memory.offsetOf(cells.removed);
  }

  /** The offset of the calling thread's stripe. For a lone writer it waits on nothing but a predicted branch. */
  final int stripe() {
    if (stripeMask == 0) {
      return firstStripe;
    }
    long thread = Thread.currentThread().getId();
    if (thread == firstWriter) {
      return firstStripe;
    }
    if (firstWriter == 0) {
      firstWriter = thread;
      return firstStripe;
    }
    int index = (int) thread & DEALT_STRIPES.length - 1;
    if (DEALT_STRIPES[index] == 0) {
      DEALT_STRIPES[index] = (byte) (1 + Math.floorMod(DEALT_COUNT.getAndIncrement(), STRIPES - 1));
    }
    return firstStripe + (DEALT_STRIPES[index] & stripeMask) * strideBytes;
  }

  final boolean isRemoved() {
    if (removed == null) {
      return Native.isRemoved(this);
    }
    boolean isRemoved = Atomics.getInt(removed, removedOffset) != 0;
    Atomics.keepReachable(this);
    return isRemoved;
  }

  final Series toRead() {
    if (handle == 0 && NativeLibrary.isLoaded) {
      throw new SchedMetricsException.Gone("the series was never opened: its registry was closed, or at a limit");
    }
    return this;
  }

  /**
   * Removes this series from its family and gives back its memory, without waiting for the collector. Every object of
   * the series becomes an orphan, which other threads may go on using. It may be repeated.
   */
  public void remove() {
    Native.removeOneSeries(this);
  }
}
