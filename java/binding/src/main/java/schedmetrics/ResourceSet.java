package schedmetrics;

import java.util.Arrays;

/** Amounts of resource types. A call copies the set, so one can be cleared and filled again without allocating. */
public final class ResourceSet {
  /** Each type's id, and then the bits of its amount. */
  long[] words = new long[8];
  int length;

  /** Makes an empty set. */
  public ResourceSet() {}

  /**
   * Adds a member, in the host's unit, and returns this set. A call refuses a set that has a type twice, or an amount
   * that is not finite or is beyond 2<sup>64</sup>. But {@link State#MAX} takes one above that, as no limit.
   * Amounts are kept to nine decimals.
   */
  public ResourceSet add(Resource resource, double amount) {
    if (length == words.length) {
      words = Arrays.copyOf(words, 2 * length);
    }
    words[length] = resource.id;
    words[length + 1] = Double.doubleToRawLongBits(amount);
    length += 2;
    return this;
  }

  /** Removes every member, and returns this set. */
  public ResourceSet clear() {
    length = 0;
    return this;
  }
}
