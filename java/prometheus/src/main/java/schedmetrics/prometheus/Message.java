package schedmetrics.prometheus;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A protobuf message of the library's own page. The client's generated classes would not do, since their package
 * changes with each version. A field that is left out is zero or empty.
 */
final class Message {
  private static final int VARINT = 0;
  private static final int FIXED_64 = 1;

  private final List<Integer> numbers = new ArrayList<>();
  /** Each is a {@code Long} or a {@code ByteBuffer}. */
  private final List<Object> values = new ArrayList<>();

  private Message(ByteBuffer bytes) {
    while (bytes.hasRemaining()) {
      int tag = (int) varint(bytes);
      numbers.add(tag >> 3);
      if ((tag & 7) == VARINT) {
        values.add(varint(bytes));
      } else if ((tag & 7) == FIXED_64) {
        values.add(bytes.getLong());
      } else {
        values.add(delimited(bytes));
      }
    }
  }

  /** Reads a length, and a message of that length. */
  static Message next(ByteBuffer stream) {
    return new Message(delimited(stream));
  }

  private static ByteBuffer delimited(ByteBuffer stream) {
    int length = (int) varint(stream);
    ByteBuffer bytes = stream.slice().order(ByteOrder.LITTLE_ENDIAN);
    bytes.limit(length);
    stream.position(stream.position() + length);
    return bytes;
  }

  static long varint(ByteBuffer bytes) {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes.get();
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  /** Signed numbers are doubled, and negative ones are odd. */
  static long signed(long zigzag) {
    return zigzag >>> 1 ^ -(zigzag & 1);
  }

  boolean has(int field) {
    return numbers.contains(field);
  }

  long integer(int field) {
    return has(field) ? (Long) values.get(numbers.indexOf(field)) : 0;
  }

  double real(int field) {
    return Double.longBitsToDouble(integer(field));
  }

  ByteBuffer bytes(int field) {
    return has(field) ? bytesAt(numbers.indexOf(field)) : ByteBuffer.allocate(0);
  }

  private ByteBuffer bytesAt(int index) {
    return ((ByteBuffer) values.get(index)).duplicate().order(ByteOrder.LITTLE_ENDIAN);
  }

  String text(int field) {
    return StandardCharsets.UTF_8.decode(bytes(field)).toString();
  }

  Message message(int field) {
    return new Message(bytes(field));
  }

  /** Parses each as it is asked for, since a family may have a million series. */
  Iterable<Message> messages(int field) {
    return () -> IntStream.range(0, numbers.size()).filter(index -> numbers.get(index) == field)
        .mapToObj(index -> new Message(bytesAt(index))).iterator();
  }
}
