package schedmetrics;

/** Where a series' words are in the library's memory, as {@code src/ffi/private.rs} gives them. */
final class Cells {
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

  static Cells of(Series series) {
    long[] fields = Atomics.areAvailable() ? Native.cells(series) : null;
    return fields == null ? OUT_OF_REACH : new Cells(fields);
  }
}
