package schedmetrics;

/** The library's threads have no context class loader, so a callback is lent that of the thread which passed it. */
final class ContextLoader {
  private ContextLoader() {}

  /** Sets the calling thread's, and returns the one that it had. */
  static ClassLoader swap(ClassLoader loader) {
    ClassLoader previous = Thread.currentThread().getContextClassLoader();
    if (loader != previous) {
      Thread.currentThread().setContextClassLoader(loader);
    }
    return previous;
  }
}
