package schedmetrics;

/**
 * How a histogram family's range is cut into slots: a copy of the library's two tables, since an array is quicker to
 * read than a buffer.
 */
final class Slots {
  /** By key, the first slot that a value with that key can be in. */
  final char[] firstSlots;
  /** The greatest value of each slot, unsigned. */
  final long[] bounds;

  /** The caller keeps the series' handle from being freed. */
  Slots(Cells cells) {
    firstSlots = new char[cells.firstSlotCount];
    bounds = new long[cells.slotCount];
    Memory.startingAt(cells.firstSlots).asCharBuffer().get(firstSlots);
    Memory.startingAt(cells.slotBounds).asLongBuffer().get(bounds);
  }

  int slotOf(long value) {
    // A value's key is its exponent and its next six bits.
    int shift = Long.SIZE - 7 - Long.numberOfLeadingZeros(value | 64);
    int slot = firstSlots[(shift << 6) + (int) (value >>> shift)];
    // The first step is a toss-up, so it takes no branch. More are rare. A difference is right for 2^63 too.
    slot += (int) (bounds[slot] - value >>> 63);
    while (bounds[slot] - value < 0) {
      slot++;
    }
    return slot;
  }
}
