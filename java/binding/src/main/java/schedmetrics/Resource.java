package schedmetrics;

/** A resource type, from {@link Registry#registerResource}. It belongs to that registry. */
public final class Resource {
  final int id;
  private final String name;

  Resource(int id, String name) {
    this.id = id;
    this.name = name;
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
}
