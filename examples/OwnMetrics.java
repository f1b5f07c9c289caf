import schedmetrics.Counter;
import schedmetrics.Family;
import schedmetrics.Histogram;
import schedmetrics.Kind;
import schedmetrics.Registry;
import schedmetrics.SeriesByLabel;
import schedmetrics.Testing;

/** Declares metrics of a host's own, and checks them as its tests would. */
public final class OwnMetrics {
  private OwnMetrics() {}

  /** Takes no arguments. */
  public static void main(String[] arguments) {
    try (Registry registry = Testing.newRegistry()) {
      record(registry);
      double cost = Testing.value(registry, "sched_cost_total");
      Testing.assertPage(registry,
          "sched_retries_total{node=\"n1\",reason=\"timeout\"} 1",
          "sched_packing_ratio_sum 0.83");
      System.out.println("cost: " + cost);
    }
  }

  private static void record(Registry registry) {
    Family family = registry.declareFamily(Family.builder(Kind.COUNTER, "retries").labelNames("node", "reason"));
    SeriesByLabel<Counter> retries = family.counters();
    retries.get("n1", "timeout").increment();

    Counter cost = registry.declareFamily(Family.builder(Kind.COUNTER, "cost")).openCounter();
    cost.add(0.25);
    Family.Builder ratios = Family.builder(Kind.HISTOGRAM, "packing_ratio").fractionalBuckets(0.5, 0.9, 1);
    Histogram packing = registry.declareFamily(ratios).openHistogram();
    packing.record(0.83);
  }
}
