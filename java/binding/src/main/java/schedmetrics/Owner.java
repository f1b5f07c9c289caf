package schedmetrics;

/** Holds one native handle, until it is collected. */
abstract class Owner {
  final long handle;
  /** A registry that is collected closes, which it must not do while its parts are in use. */
  final Registry registry;

  /** A registry passes null for itself. */
  Owner(Registry registry, Reclaimer.Type type, long handle) {
    this.registry = registry == null ? (Registry) this : registry;
    this.handle = handle;
    Reclaimer.watch(this, type, handle);
  }

  /** Called by the native library, for a call that returns although it could not do all that was asked. */
  final void warn(int status, String message) {
    registry.warnings.ofCall(status, message);
  }
}
