package schedmetrics;

import java.util.Arrays;

/** A struct of the C ABI that Java fills, by the offsets in {@code Header}. A field that is not set is zero. */
final class Fields {
  final Layout layout;
  /** The struct itself, little-endian, with its pointers and their counts at zero. */
  final long[] words;
  /** By word, what it points to: a {@code String}, a {@code byte[]} or a {@link ResourceSet}. */
  final Object[] targets;
  /** A bit for each word that has a target. */
  long pointing;
  private Packer packer;

  Fields(Layout layout) {
    this.layout = layout;
    words = new long[layout.words];
    targets = new Object[layout.words];
    words[0] = (long) layout.words * Long.BYTES;
  }

  void clear() {
    Arrays.fill(words, 1, words.length, 0);
    for (; pointing != 0; pointing &= pointing - 1) {
      targets[Long.numberOfTrailingZeros(pointing)] = null;
    }
  }

  int getInt(int offset) {
    return (int) (words[offset / Long.BYTES] >>> shift(offset));
  }

  void setInt(int offset, int value) {
    words[offset / Long.BYTES] ^= Integer.toUnsignedLong(getInt(offset) ^ value) << shift(offset);
  }

  private static int shift(int offset) {
    return offset % Long.BYTES * Byte.SIZE;
  }

  void setFlag(int offset, int flag, boolean on) {
    setInt(offset, Abi.flag(getInt(offset), flag, on));
  }

  void setLong(int offset, long value) {
    words[offset / Long.BYTES] = value;
  }

  /** Sets a text or amounts, or with null unsets them. They are read when the struct is packed. */
  void point(int offset, Object target) {
    int word = offset / Long.BYTES;
    targets[word] = target;
    pointing = target == null ? pointing & ~(1L << word) : pointing | 1L << word;
  }

  /** Throws for a report that lacks its id or its state. */
  Fields requireIdAndState(int idOffset, int stateOffset) {
    if (targets[idOffset / Long.BYTES] == null || getInt(stateOffset) == Header.NO_STATE) {
      throw new NullPointerException("the report needs an id and a state");
    }
    return this;
  }

  /** Allocates nothing once the arrays are large enough. The result holds until the next call. */
  Packer pack() {
    if (packer == null) {
      packer = new Packer(layout);
    }
    return packer.clear().add(this);
  }

  /** For a builder, which several threads may pass to the library at once. */
  Packer packCopy() {
    return new Packer(layout).add(this);
  }
}
