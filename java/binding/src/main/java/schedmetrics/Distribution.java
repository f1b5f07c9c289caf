package schedmetrics;

/** What histograms and timers share. Recording takes no lock and allocates nothing. */
abstract class Distribution extends Series {
  // The offsets in a stripe. The sum wraps, so the flips of its top bit are counted.
  private static final int SUM = 0;
  private static final int FLIPS = Long.BYTES;
  private static final int COUNTS = 2 * Long.BYTES;

  final Slots slots;

  Distribution(Registry registry, long handle) {
    super(registry, Reclaimer.Type.HISTOGRAM, handle);
    if (words == null) {
      slots = null;
    } else {
      Cells cells = Cells.of(this);
      slots = registry.slotsByAddress.computeIfAbsent(cells.slotBounds, address -> new Slots(cells));
      Atomics.keepReachable(this);
    }
  }

  final void recordWhole(long value) {
    if (words == null || value < 0) {
      Native.histogramRecord(this, value);
      return;
    }
    // A removed series has given its pages back, and a write would take them again.
    if (isRemoved()) {
      return;
    }
    int stripe = stripe();
    Atomics.getAndAdd(words, stripe + COUNTS + slots.slotOf(value) * Long.BYTES, 1);
    long before = Atomics.getAndAdd(words, stripe + SUM, value);
    if ((before ^ before + value) < 0) {
      Atomics.getAndAdd(words, stripe + FLIPS, 1);
    }
    Atomics.keepReachable(this);
  }

  /**
   * Reads the recordings and any quantiles of them, from 0 to 1. It resets nothing.
   *
   * @throws SchedMetricsException.InvalidArgument for a window while windows are off, or for quantiles of a family that
   *     keeps none
   */
  public Summary read(Scope scope, double... quantiles) {
    return new Summary(Native.histogramRead(toRead(), scope.number, Abi.bits(quantiles)), quantiles.length);
  }
}
