/**
 * Metrics for cluster schedulers. Start with {@link schedmetrics.Registry}.
 *
 * <p>These rules hold throughout.
 *
 * <ul>
 *   <li>Every class is thread-safe, except the builders, {@code ResourceSet}, {@code Task}, {@code App}, {@code Node},
 *       {@code Batch}, {@code Reconcile} and {@code Timer.Span}.
 *   <li>An object outlives its series, queue and registry as an orphan: a write through it succeeds and shows nowhere,
 *       and a call that needs an answer throws {@link schedmetrics.SchedMetricsException.Gone}.
 *   <li>A refused call throws a {@link schedmetrics.SchedMetricsException}, and changes nothing but the registry's
 *       count of refusals. Counters, gauges and histograms count a bad number as refused, and do not throw.
 *   <li>A call that only reports does not throw at a {@link schedmetrics.Limit}: it is counted and logged.
 *   <li>A null argument throws {@code NullPointerException}, unless its method says what null means.
 * </ul>
 */
package schedmetrics;
