package schedmetrics;

/** One series of a counter family. Adding takes no lock and allocates nothing. */
public final class Counter extends Owner {
  Counter(Registry registry, long handle) {
    super(registry, Reclaimer.Type.COUNTER, handle);
  }

  /** Adds 1. */
  public void increment() {
    nativeCounterAdd(handle, 1);
  }

  /** Adds a number. A negative one is counted as refused. */
  public void add(long n) {
    nativeCounterAdd(handle, n);
  }

  /** Reads the count. */
  public long read(Scope scope) {
    return nativeCounterRead(handle, scope.number);
  }

  private native void nativeCounterAdd(long counter, long n);
  private native long nativeCounterRead(long counter, int scope);
}
