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

  /** Reads the count. */
  public long read(Scope scope) {
    return Native.counterRead(toRead(), scope.number);
  }
}
