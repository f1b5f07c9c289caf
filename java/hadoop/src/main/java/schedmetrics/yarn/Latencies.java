package schedmetrics.yarn;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacitySchedulerMetrics;
import schedmetrics.Registry;
import schedmetrics.Timer;

/**
 * Hears the times that the scheduler takes of itself. Hadoop shows only their means and has no hook for them, so this
 * takes the place of its singleton. It shares that one's fields, so Hadoop's bean and every other method stay as they
 * were.
 */
final class Latencies extends CapacitySchedulerMetrics {
  private final Timer allocation;
  private final Timer cycle;

  private Latencies(Registry registry) {
    allocation = registry.openLatencyTimer("scheduling");
    cycle = registry.openLatencyTimer("scheduling_cycle");
  }

  /** Hadoop makes its singleton at the first heartbeat, and again after each failover, so each poll looks. */
  static void poll(Registry registry, boolean hasNodes) throws ReflectiveOperationException {
    Field instance = CapacitySchedulerMetrics.class.getDeclaredField("INSTANCE");
    instance.setAccessible(true);
    // Hadoop makes and destroys it under this lock.
    synchronized (CapacitySchedulerMetrics.class) {
      Object present = instance.get(null);
      if (present instanceof Latencies && !hasNodes) {
        // Heartbeats drive the cycles. Without this empty one, a cluster with no nodes would read as a hang.
        ((Latencies) present).cycle.record(0, TimeUnit.NANOSECONDS);
      } else if (present != null && present.getClass() == CapacitySchedulerMetrics.class) {
        instance.set(null, sharingFields(present, new Latencies(registry)));
      }
    }
  }

  private static Latencies sharingFields(Object original, Latencies copy) throws IllegalAccessException {
    for (Field field : CapacitySchedulerMetrics.class.getDeclaredFields()) {
      if (!Modifier.isStatic(field.getModifiers())) {
        field.setAccessible(true);
        field.set(copy, field.get(original));
      }
    }
    return copy;
  }

  @Override
  public void addAllocate(long nanos) {
    super.addAllocate(nanos);
    allocation.record(nanos, TimeUnit.NANOSECONDS);
  }

  @Override
  public void addNodeUpdate(long nanos) {
    super.addNodeUpdate(nanos);
    cycle.record(nanos, TimeUnit.NANOSECONDS);
  }
}
