package schedmetrics;

import java.util.Objects;

/**
 * Something to break a queue's tasks down by, such as their user, from {@link Registry#declareDimension}. It belongs to
 * that registry.
 */
public final class Dimension {
  final int index;
  private final String name;

  Dimension(int index, String name) {
    this.index = index;
    this.name = name;
  }

  /** Begins a declaration. The name becomes a label, and part of the names {@code sched_by_NAME_...}. */
  public static Builder builder(String name) {
    return new Builder(name);
  }

  /** Returns the name that pages show. */
  public String name() {
    return name;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Dimension && index == ((Dimension) other).index && name.equals(((Dimension) other).name);
  }

  @Override
  public int hashCode() {
    return index;
  }

  @Override
  public String toString() {
    return name;
  }

  /** The declaration of a dimension. */
  public static final class Builder {
    final String name;
    long rows;
    int flags;

    Builder(String name) {
      this.name = Objects.requireNonNull(name, "name");
    }

    /** Sets how many pairs of a queue and a value are kept, 10,000 by default. The rest go to {@code (other)}. */
    public Builder rows(long rows) {
      this.rows = Abi.positive(rows, "the number of rows");
      return this;
    }

    /** Says whether each row keeps a histogram of waits. Off by default. */
    public Builder waits(boolean on) {
      flags = Abi.flag(flags, Header.DIMENSION_WAITS, on);
      return this;
    }
  }
}
