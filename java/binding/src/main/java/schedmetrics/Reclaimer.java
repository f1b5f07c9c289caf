package schedmetrics;

import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Frees a native handle once its owner is unreachable, and so never under a call.
 *
 * <p>A handle is only ever passed to a native method along with its owner, which keeps the owner reachable until that
 * method returns. Whoever makes a handle frees some dead ones, so there is no thread to pin the class loader.
 */
final class Reclaimer extends PhantomReference<Object> {
  /** In the order that the native side expects. */
  enum Type { REGISTRY, QUEUE, FAMILY, COUNTER, GAUGE, HISTOGRAM, PULL_GAUGE, EXPORTER }

  /** Enough to outrun the making of handles, and too few to stall the caller. */
  private static final int FREED_AT_ONCE = 64;
  private static final ReferenceQueue<Object> DEAD = new ReferenceQueue<>();
  private static final Set<Reclaimer> UNFREED = ConcurrentHashMap.newKeySet();

  private final Type type;
  private final long handle;

  private Reclaimer(Object owner, Type type, long handle) {
    super(owner, DEAD);
    this.type = type;
    this.handle = handle;
  }

  static Reclaimer watch(Object owner, Type type, long handle) {
    Reclaimer reclaimer = new Reclaimer(owner, type, handle);
    UNFREED.add(reclaimer);
    freeDead();
    return reclaimer;
  }

  static void freeDead() {
    for (int i = 0; i < FREED_AT_ONCE; i++) {
      Reclaimer dead = (Reclaimer) DEAD.poll();
      if (dead == null) {
        return;
      }
      dead.free();
    }
  }

  static int unfreed() {
    return UNFREED.size();
  }

  /** Frees the handle, the first time only. An owner may call it if it passes the handle to nothing else. */
  void free() {
    if (UNFREED.remove(this)) {
      clear();
      Native.free(type.ordinal(), handle);
    }
  }
}
