package schedmetrics;

/** One series of a counter family. Adding takes no lock and allocates nothing. */
public final class Counter extends Series {
  Counter(Registry registry, long handle) {
    super(registry, Reclaimer.Type.COUNTER, handle, Cells.of(handle));
  }

  /** Adds 1. */
  public void increment() {
    add(1);
  }

  /** Adds a number. A negative one is counted as refused. */
  public void add(long n) {
    if (words == null || n < 0) {
      nativeCounterAdd(handle, n);
      return;
    }
    Atomics.getAndAdd(words, stripe(), n);
    Atomics.keepReachable(this);
  }

  /** Reads the count. */
  public long read(Scope scope) {
    return nativeCounterRead(handleToRead(), scope.number);
  }

  private native void nativeCounterAdd(long counter, long n);
  private native long nativeCounterRead(long counter, int scope);
}
