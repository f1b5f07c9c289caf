package schedmetrics;

/** Where a series' words are in the library's memory, as {@code src/ffi/private.rs} gives them. */
final class Cells {
  /** The one layout that this jar can write to. Tests change it, to stand for another library. */
  static int knownLayout = 1;

  /** With no addresses, every write is a native call. */
  private static final Cells OUT_OF_REACH = new Cells(new long[8]);

  final long words;
  final int strideBytes;
  final int stripeMask;
  /** An int that stops being 0 when the series is removed. */
  final long removed;
  // A histogram's tables.
  final long firstSlots;
  final int firstSlotCount;
  final long slotBounds;
  final int slotCount;

  private Cells(long[] fields) {
    words = fields[0];
    strideBytes = (int) fields[1] * Long.BYTES;
    stripeMask = (int) fields[2];
    removed = fields[3];
    firstSlots = fields[4];
    firstSlotCount = (int) fields[5];
    slotBounds = fields[6];
    slotCount = (int) fields[7];
  }

  /** The handle has no owner yet, so nothing frees it during the call. */
  static Cells of(long handle) {
    long[] fields = Atomics.areAvailable() ? nativeCells(handle, knownLayout) : null;
    return fields == null ? OUT_OF_REACH : new Cells(fields);
  }

  /** Gives null if the library has another layout, or the handle is 0. */
  private static native long[] nativeCells(long handle, int layout);
}
