package schedmetrics;

/** Holds one native handle of a registry, until it is collected. */
abstract class Owner {
  final long handle;
  /** A registry that is collected closes, which it must not do while its parts are in use. */
  final Registry registry;

  Owner(Registry registry, Reclaimer.Type type, long handle) {
    this.registry = registry;
    this.handle = handle;
    Reclaimer.watch(this, type, handle);
  }
}
