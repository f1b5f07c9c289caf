package schedmetrics;

/** One series of a counter family. Adding takes no lock and allocates nothing. */
public final class Counter extends Series {
  Counter(Registry registry, long handle) {
    super(registry, Reclaimer.Type.COUNTER, handle);
  }

  /** Adds 1. */
  public void increment() {
    add(1);
  }

  /** Adds a number. A negative one is counted as refused. */
  public void add(long n) {
    if (words == null || n < 0) {
      Native.counterAdd(this, n);
      return;
    }
    Atomics.getAndAdd(words, stripe(), n);
    Atomics.keepReachable(this);
  }

  /**
   * Adds an amount that may have a fraction, such as a cost, and keeps it to 15 decimals. It is a native call. NaN,
   * infinity and a negative amount are counted as refused.
   */
  public void add(double amount) {
    Native.counterAddDouble(this, amount);
  }

  /** Reads the count, with its fraction. */
  public double readDouble(Scope scope) {
    return Native.counterReadDouble(toRead(), scope.number);
  }

  /** Reads the count, less any fraction. */
  public long read(Scope scope) {
    return Native.counterRead(toRead(), scope.number);
  }
}
