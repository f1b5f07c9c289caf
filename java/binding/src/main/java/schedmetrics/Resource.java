package schedmetrics;

import java.util.Objects;

/**
 * A resource type, from {@link Registry#registerResource} or {@link Registry#declareResource}. It belongs to that
 * registry.
 */
public final class Resource {
  final int id;
  private final String name;

  Resource(int id, String name) {
    this.id = id;
    this.name = name;
  }

  /** Begins a declaration, for {@link Registry#declareResource}. */
  public static Builder builder(String name) {
    return new Builder(name);
  }

  /** Returns the name that pages show. */
  public String name() {
    return name;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Resource && id == ((Resource) other).id && name.equals(((Resource) other).name);
  }

  @Override
  public int hashCode() {
    return id;
  }

  @Override
  public String toString() {
    return name;
  }

  /** The declaration of a resource type. */
  public static final class Builder {
    final String name;
    final Fields fields = new Fields(Header.ResourceOptions.LAYOUT);

    Builder(String name) {
      this.name = Objects.requireNonNull(name, "name");
      fields.point(Header.ResourceOptions.NAME, name);
    }

    /** Says whether the verdicts leave this type out of every demand. Off by default. */
    public Builder ignored(boolean on) {
      fields.setFlag(Header.ResourceOptions.FLAGS, Header.RESOURCE_IGNORED, on);
      return this;
    }

    /** Sets the unit on the status page, such as {@code cores}. It shows {@code bytes} as KiB, MiB and so on. */
    public Builder unit(String unit) {
      fields.point(Header.ResourceOptions.UNIT, Objects.requireNonNull(unit, "unit"));
      return this;
    }

    /** Sets the units in one of the host's amounts: 0.001 for millicores, 1,048,576 for MiB. The default is 1. */
    public Builder scale(double scale) {
      fields.setLong(Header.ResourceOptions.SCALE, Double.doubleToRawLongBits(scale));
      return this;
    }
  }
}
