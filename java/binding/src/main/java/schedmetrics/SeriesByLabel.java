package schedmetrics;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.Function;

/**
 * A family's series, by their label values. A series that has been asked for before costs what a map's lookup does,
 * with no lock or allocation. One that was removed is never given: it is opened anew, at 0.
 *
 * <pre>{@code
 * SeriesByLabel<Counter> retries = family.counters();
 * retries.get("node7", "timeout").increment();
 * }</pre>
 *
 * <p>Bad label values throw, as in {@link Family#openCounter(String...)}. A registry that is closed or at a limit gives
 * an orphan, whose writes show nowhere; the limit is counted and logged.
 *
 * @param <T> {@link Counter}, {@link Gauge}, {@link Histogram} or {@link Timer}
 */
public final class SeriesByLabel<T> {
  private static final int SMALLEST_TABLE = 16;
  /** Values can be chosen to share a hash. Past this many a series is opened on each lookup, at a bounded cost. */
  private static final int MOST_PROBES = 32;

  private final Function<String[], Series> open;
  private final Object insertion = new Object();
  /** Open addressing, at most half full. Readers may miss a new entry, but its fields are final, so never see half. */
  private volatile Entry[] table = new Entry[SMALLEST_TABLE];
  private int entries;

  /** The first three values have fields of their own, so that looking them up needs no array. */
  private static final class Entry {
    final int hash;
    final String first;
    final String second;
    final String third;
    /** Null, or all of more than three values. */
    final String[] all;
    final Series series;

    Entry(int hash, String first, String second, String third, String[] all, Series series) {
      this.hash = hash;
      this.first = first;
      this.second = second;
      this.third = third;
      this.all = all;
      this.series = series;
    }

    boolean has(int otherHash, String otherFirst, String otherSecond, String otherThird, String[] otherAll) {
      return hash == otherHash && Objects.equals(first, otherFirst) && Objects.equals(second, otherSecond)
          && Objects.equals(third, otherThird) && Arrays.equals(all, otherAll);
    }
  }

  SeriesByLabel(Function<String[], Series> open) {
    this.open = open;
  }

  /** Gives the series of a family with one label. */
  public T get(String value) {
    return find(mix(0, value), value, null, null, null);
  }

  /** Gives the series of a family with two labels. */
  public T get(String first, String second) {
    return find(mix(mix(0, first), second), first, second, null, null);
  }

  /** Gives the series of a family with three labels. */
  public T get(String first, String second, String third) {
    return find(mix(mix(mix(0, first), second), third), first, second, third, null);
  }

  /** Gives the series of a family with any number of labels. The array is not kept, so it can be filled again. */
  public T get(String... values) {
    int hash = 0;
    for (String value : values) {
      hash = mix(hash, value);
    }
    int count = values.length;
    return find(hash, count > 0 ? values[0] : null, count > 1 ? values[1] : null, count > 2 ? values[2] : null,
        count > 3 ? values : null);
  }

  /** Names that differ in a digit have neighbouring hashes, which would crowd the table. */
  private static int mix(int hash, String value) {
    int product = (hash + value.hashCode()) * 0x9E3779B9;
    return product ^ product >>> 16;
  }

  @SuppressWarnings("unchecked")
  private T find(int hash, String first, String second, String third, String[] all) {
    Entry[] current = table;
    for (int probe = 0; probe < MOST_PROBES; probe++) {
      Entry entry = current[hash + probe & current.length - 1];
      if (entry == null) {
        break;
      }
      if (entry.has(hash, first, second, third, all) && !entry.series.isRemoved()) {
        return (T) entry.series;
      }
    }
    return (T) openAndKeep(hash, first, second, third, all);
  }

  private Series openAndKeep(int hash, String first, String second, String third, String[] all) {
    String[] values = all != null ? all.clone()
        : Arrays.stream(new String[] {first, second, third}).filter(Objects::nonNull).toArray(String[]::new);
    Series series = open.apply(values);
    synchronized (insertion) {
      if (2 * entries >= table.length) {
        rebuild();
      }
      insert(table, new Entry(hash, first, second, third, all == null ? null : values, series));
    }
    return series;
  }

  /** Leaves the removed series out, so that the table follows the number of live ones. */
  private void rebuild() {
    Entry[] live = Arrays.stream(table).filter(it -> it != null && !it.series.isRemoved()).toArray(Entry[]::new);
    Entry[] rebuilt = new Entry[Math.max(SMALLEST_TABLE, 4 * Integer.highestOneBit(live.length + live.length / 2))];
    entries = 0;
    for (Entry entry : live) {
      insert(rebuilt, entry);
    }
    table = rebuilt;
  }

  private void insert(Entry[] into, Entry entry) {
    for (int probe = 0; probe < MOST_PROBES; probe++) {
      int index = entry.hash + probe & into.length - 1;
      Entry present = into[index];
      if (present == null || present.has(entry.hash, entry.first, entry.second, entry.third, entry.all)) {
        entries += present == null ? 1 : 0;
        into[index] = entry;
        return;
      }
    }
  }
}
