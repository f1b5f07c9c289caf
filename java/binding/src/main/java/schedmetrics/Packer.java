package schedmetrics;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Structs of one type, and copies of what they point to, in the two arrays that {@code src/jni/structs.rs} takes. Once
 * those are large enough, packing allocates nothing.
 */
final class Packer {
  /** The words before the structs: the layout's two masks, and the length of the data. */
  private static final int HEAD = 3;
  private static final int DATA_LENGTH = 2;
  private static final int MOST_BYTES_PER_CHAR = 3;
  private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  long[] words;
  byte[] data = new byte[128];
  int count;
  private final int stride;
  private ByteBuffer numbers = ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN);

  Packer(Layout layout) {
    stride = layout.words;
    words = Arrays.copyOf(new long[] {layout.texts, layout.amounts}, HEAD + stride);
  }

  Packer clear() {
    count = 0;
    words[DATA_LENGTH] = 0;
    return this;
  }

  /** If it throws, nothing was added. */
  Packer add(Fields fields) {
    int first = HEAD + count * stride;
    if (words.length - first < stride) {
      words = Arrays.copyOf(words, room((long) first + stride));
    }
    System.arraycopy(fields.words, 0, words, first, stride);
    int end = (int) words[DATA_LENGTH];
    for (long pointing = fields.pointing; pointing != 0; pointing &= pointing - 1) {
      int word = Long.numberOfTrailingZeros(pointing);
      Object target = fields.targets[word];
      end = target instanceof ResourceSet ? addAmounts(first + word, (ResourceSet) target, end)
          : addText(first + word, target, end);
    }
    words[DATA_LENGTH] = end;
    count++;
    return this;
  }

  /** Changes a number in the struct that was added last. */
  Packer setLong(int offset, long value) {
    words[HEAD + (count - 1) * stride + offset / Long.BYTES] = value;
    return this;
  }

  private int addText(int pointer, Object text, int start) {
    int end;
    if (text instanceof String) {
      reserve(start + (long) ((String) text).length() * MOST_BYTES_PER_CHAR);
      end = encode((String) text, data, start);
    } else {
      byte[] bytes = (byte[]) text;
      reserve((long) start + bytes.length);
      System.arraycopy(bytes, 0, data, start, bytes.length);
      end = start + bytes.length;
    }
    words[pointer] = start;
    words[pointer + 1] = end - start;
    return end;
  }

  private int addAmounts(int pointer, ResourceSet set, int unaligned) {
    int end = unaligned + (-unaligned & Long.BYTES - 1);
    reserve(end + (long) set.length * Long.BYTES);
    words[pointer] = end;
    words[pointer + 1] = set.length * Long.BYTES / Header.Amount.BYTES;
    for (int i = 0; i < set.length; i++) {
      numbers.putLong(end, set.words[i]);
      end += Long.BYTES;
    }
    return end;
  }

  /**
   * Writes UTF-8, and returns where it ends. The JDK's encoders allocate, and turn a lone surrogate into a question
   * mark. Here it is encoded as any other number is, so the library sees that it is no text, and tells such ids apart.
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

  private void reserve(long bytes) {
    if (bytes > data.length) {
      data = Arrays.copyOf(data, room(bytes));
      numbers = ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN);
    }
  }

  private static int room(long needed) {
    if (needed > LONGEST_ARRAY) {
      throw new SchedMetricsException.InvalidArgument("a call's arguments are too long to pass to the library");
    }
    return (int) Math.min(2 * needed, LONGEST_ARRAY);
  }
}
