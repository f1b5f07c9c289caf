package schedmetrics;

import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A family of counters, gauges, histograms or timers.
 *
 * <p>Opening a series creates it at 0 if it is new; keep the result, since recording through it needs no lookup. Where
 * the label values vary from call to call, use {@link #counters()} and its like. Label values are in the order of the
 * family's label names. Without a queue, or with null, a series is the cluster's.
 */
public final class Family extends Owner {
  private final SeriesByLabel<Counter> counters = counters(null);
  private final SeriesByLabel<Gauge> gauges = gauges(null);
  private final SeriesByLabel<Histogram> histograms = histograms(null);
  private final SeriesByLabel<Timer> timers = timers(null);

  Family(Registry registry, long handle) {
    super(registry, Reclaimer.Type.FAMILY, handle);
  }

  /**
   * Begins a declaration, for {@link Registry#declareFamily}. The name has ASCII letters, digits and {@code _}. The
   * page puts the namespace before it, and the unit and a counter's {@code _total} after it unless they are there.
   */
  public static Builder builder(Kind kind, String name) {
    return new Builder(kind, name);
  }

  /** Opens a series of a counter family. */
  public Counter openCounter(String... labelValues) {
    return openCounter(null, labelValues);
  }

  /** Opens a queue's series of a counter family. */
  public Counter openCounter(Queue queue, String... labelValues) {
    return new Counter(registry, Native.openCounter(this, queue, handleOf(queue), labelValues));
  }

  /** Opens a series of a gauge family. */
  public Gauge openGauge(String... labelValues) {
    return openGauge(null, labelValues);
  }

  /** Opens a queue's series of a gauge family. */
  public Gauge openGauge(Queue queue, String... labelValues) {
    return new Gauge(registry, Native.openGauge(this, queue, handleOf(queue), labelValues));
  }

  /** Opens a series of a histogram family. */
  public Histogram openHistogram(String... labelValues) {
    return openHistogram(null, labelValues);
  }

  /** Opens a queue's series of a histogram family. */
  public Histogram openHistogram(Queue queue, String... labelValues) {
    return new Histogram(registry, Native.openHistogram(this, queue, handleOf(queue), labelValues));
  }

  /** Opens a series of a timer family. */
  public Timer openTimer(String... labelValues) {
    return openTimer(null, labelValues);
  }

  /** Opens a queue's series of a timer family. */
  public Timer openTimer(Queue queue, String... labelValues) {
    return new Timer(registry, Native.openHistogram(this, queue, handleOf(queue), labelValues));
  }

  /** Gives the series of a counter family by their label values. Each call returns the same object. */
  public SeriesByLabel<Counter> counters() {
    return counters;
  }

  /** As {@link #counters()}, for a queue's series. Each call starts with no series at hand, so keep the result. */
  public SeriesByLabel<Counter> counters(Queue queue) {
    return byLabel(values -> openCounter(queue, values), () -> new Counter(registry, 0));
  }

  /** Gives the series of a gauge family by their label values. Each call returns the same object. */
  public SeriesByLabel<Gauge> gauges() {
    return gauges;
  }

  /** As {@link #gauges()}, for a queue's series. Each call starts with no series at hand, so keep the result. */
  public SeriesByLabel<Gauge> gauges(Queue queue) {
    return byLabel(values -> openGauge(queue, values), () -> new Gauge(registry, 0));
  }

  /** Gives the series of a histogram family by their label values. Each call returns the same object. */
  public SeriesByLabel<Histogram> histograms() {
    return histograms;
  }

  /** As {@link #histograms()}, for a queue's series. Each call starts with no series at hand, so keep the result. */
  public SeriesByLabel<Histogram> histograms(Queue queue) {
    return byLabel(values -> openHistogram(queue, values), () -> new Histogram(registry, 0));
  }

  /** Gives the series of a timer family by their label values. Each call returns the same object. */
  public SeriesByLabel<Timer> timers() {
    return timers;
  }

  /** As {@link #timers()}, for a queue's series. Each call starts with no series at hand, so keep the result. */
  public SeriesByLabel<Timer> timers(Queue queue) {
    return byLabel(values -> openTimer(queue, values), () -> new Timer(registry, 0));
  }

  /** A lookup is part of a write, and a write must return even at a limit, or if it races a close. */
  private <T extends Series> SeriesByLabel<T> byLabel(Function<String[], T> open, Supplier<T> orphan) {
    return new SeriesByLabel<>(values -> {
      try {
        return open.apply(values);
      } catch (SchedMetricsException.Gone closed) {
        return orphan.get();
      } catch (SchedMetricsException.LimitReached limit) {
        warn(Header.LIMIT, limit.getMessage());
        return orphan.get();
      }
    });
  }

  /**
   * Makes a series of a gauge family that asks a supplier for its value before each snapshot, one call at a time, on a
   * daemon thread of the library, with this thread's context class loader. The supplier may block and may call the
   * library. If it throws, gives NaN or misses the deadline, the series is left out of that page and the failure is
   * counted.
   *
   * @throws SchedMetricsException.Conflict if the series exists
   */
  public PullGauge openPullGauge(DoubleSupplier supplier, String... labelValues) {
    return openPullGauge(null, supplier, labelValues);
  }

  /** As {@link #openPullGauge(DoubleSupplier, String...)}, for a queue's series. */
  public PullGauge openPullGauge(Queue queue, DoubleSupplier supplier, String... labelValues) {
    return new PullGauge(
        registry, supplier, gauge -> Native.openPullGauge(this, queue, handleOf(queue), labelValues, gauge));
  }

  /** Removes the series, of any queue, that have all of these labels; with none, every series. */
  public void removeSeries(Map<String, String> labels) {
    removeSeries(null, labels);
  }

  /** As {@link #removeSeries(Map)}, in one queue. Null means all queues. */
  public void removeSeries(Queue queue, Map<String, String> labels) {
    Native.removeSeries(this, queue, handleOf(queue), Abi.flatten(labels));
  }

  private static long handleOf(Queue queue) {
    return queue == null ? 0 : queue.handle;
  }

  /** The declaration of a family. */
  public static final class Builder {
    final Fields fields = new Fields(Header.FamilyOptions.LAYOUT);
    String[] labelNames = {};
    long[] buckets = {};
    /** The bits of the bounds, or null in a family of whole numbers. */
    long[] fractionalBuckets;

    Builder(Kind kind, String name) {
      fields.setInt(Header.FamilyOptions.KIND, Objects.requireNonNull(kind, "kind").number);
      fields.point(Header.FamilyOptions.NAME, Objects.requireNonNull(name, "name"));
    }

    /** Says what the family measures. */
    public Builder help(String help) {
      fields.point(Header.FamilyOptions.HELP, Objects.requireNonNull(help, "help"));
      return this;
    }

    /** Sets the unit, such as {@code bytes}. A timer's is {@code seconds}. */
    public Builder unit(String unit) {
      fields.point(Header.FamilyOptions.UNIT, Objects.requireNonNull(unit, "unit"));
      return this;
    }

    /** Names the labels, at most 32. */
    public Builder labelNames(String... labelNames) {
      this.labelNames = labelNames.clone();
      return this;
    }

    /** Sets a histogram's inclusive upper bounds, rising, at most 256. The default is powers of ten. */
    public Builder buckets(long... bounds) {
      buckets = Abi.bounds(bounds.clone());
      return this;
    }

    /** Sets a timer's inclusive upper bounds. The default runs from 10 microseconds to 1,000 seconds. */
    public Builder buckets(Duration... bounds) {
      return buckets(Abi.nanos(bounds));
    }

    /**
     * Makes a histogram take values with fractions, such as ratios or joules, and sets its inclusive upper bounds. With
     * none they are the powers of ten from 0.001 to 10<sup>9</sup>.
     */
    public Builder fractionalBuckets(double... bounds) {
      fractionalBuckets = Abi.bits(bounds);
      return this;
    }

    /** Spreads a counter or histogram over 16 stripes, for many busy threads. Off by default. */
    public Builder striped(boolean on) {
      fields.setFlag(Header.FamilyOptions.FLAGS, Header.FAMILY_STRIPED, on);
      return this;
    }

    /** Makes each series belong to a queue and go with it. Off by default. */
    public Builder perQueue(boolean on) {
      fields.setFlag(Header.FamilyOptions.FLAGS, Header.FAMILY_PER_QUEUE, on);
      return this;
    }

    /** As {@link #perQueue}, and with roll-up a parent shows the sum of its subtree. Off by default. */
    public Builder summed(boolean on) {
      fields.setFlag(Header.FamilyOptions.FLAGS, Header.FAMILY_SUMMED, on);
      return this;
    }

    /** Says whether a histogram keeps quantiles, which take 15 kB a stripe. On by default. */
    public Builder quantiles(boolean on) {
      fields.setFlag(Header.FamilyOptions.FLAGS, Header.FAMILY_NO_QUANTILES, !on);
      return this;
    }

    /** Shows the family in the YuniKorn view. In the name, <code>{label}</code> stands for that label's value. */
    public Builder yunikornName(String name) {
      fields.point(Header.FamilyOptions.YUNIKORN_NAME, Objects.requireNonNull(name, "name"));
      return this;
    }

    /** As {@link #yunikornName}, for the key in the Mesos view. */
    public Builder mesosName(String name) {
      fields.point(Header.FamilyOptions.MESOS_NAME, Objects.requireNonNull(name, "name"));
      return this;
    }

    /** As {@link #yunikornName}, for the attribute in the YARN view. */
    public Builder yarnName(String name) {
      fields.point(Header.FamilyOptions.YARN_NAME, Objects.requireNonNull(name, "name"));
      return this;
    }
  }
}
