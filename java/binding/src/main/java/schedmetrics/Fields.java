package schedmetrics;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Packs a struct of the C ABI into one array, as {@code src/jni/fields.rs} reads it. Each field has a tag, so a struct
 * can grow with no change to a native method. Once the array is large enough, packing allocates nothing.
 */
final class Fields {
  private static final int HEAD_BYTES = 1 + Integer.BYTES;
  private static final int MOST_BYTES_PER_CHAR = 3;

  private ByteBuffer buffer = allocate(128);

  private static ByteBuffer allocate(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  byte[] array() {
    return buffer.array();
  }

  int length() {
    return buffer.position();
  }

  Fields clear() {
    buffer.clear();
    return this;
  }

  Fields number(int tag, long number) {
    begin(tag, Long.BYTES).putLong(number);
    return this;
  }

  /** Leaves 0 out, since a field that is left out is 0. */
  Fields optionalNumber(int tag, long number) {
    return number == 0 ? this : number(tag, number);
  }

  Fields numbers(int tag, long[] numbers, int count) {
    ByteBuffer out = begin(tag, (long) count * Long.BYTES);
    for (int i = 0; i < count; i++) {
      out.putLong(numbers[i]);
    }
    return this;
  }

  /** Leaves null out. */
  Fields amounts(int tag, ResourceSet set) {
    return set == null ? this : numbers(tag, set.words, set.length);
  }

  /** An id is given as one or the other. Leaves it out if both are null. */
  Fields id(int tag, String text, byte[] bytes) {
    if (bytes == null) {
      return text(tag, text);
    }
    begin(tag, bytes.length).put(bytes);
    return this;
  }

  /** Leaves null out. */
  Fields text(int tag, String text) {
    if (text != null) {
      ByteBuffer out = begin(tag, (long) text.length() * MOST_BYTES_PER_CHAR);
      int start = out.position();
      int end = encode(text, out.array(), start);
      out.putInt(start - Integer.BYTES, end - start).position(end);
    }
    return this;
  }

  /**
   * Writes UTF-8, and returns where it ends. The JDK's encoders allocate, and turn a lone surrogate into a question
   * mark. Here it is encoded as any other number is, so the library refuses it in a name and tells such ids apart.
   */
  private static int encode(String text, byte[] out, int start) {
    int end = start;
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < 0x80) {
        out[end++] = (byte) text.charAt(i);
        continue;
      }
      int point = text.codePointAt(i);
      i += Character.charCount(point) - 1;
      int following = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
      out[end++] = (byte) (0xFF80 >> following | point >> 6 * following);
      for (int shift = 6 * (following - 1); shift >= 0; shift -= 6) {
        out[end++] = (byte) (0x80 | point >> shift & 0x3F);
      }
    }
    return end;
  }

  /** Writes a field's tag and length, and makes room for that many bytes. */
  private ByteBuffer begin(int tag, long length) {
    if (buffer.remaining() < HEAD_BYTES + length) {
      grow(2 * (length() + HEAD_BYTES + length));
    }
    return buffer.put((byte) tag).putInt((int) length);
  }

  private void grow(long bytes) {
    if (bytes > Integer.MAX_VALUE) {
      throw new SchedMetricsException.LimitReached("a call's arguments are too long to pass to the library");
    }
    buffer = allocate((int) bytes).put(array(), 0, length());
  }
}
