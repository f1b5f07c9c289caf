package schedmetrics;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** A struct of the C ABI that the library has filled, to be read by the offsets in {@code Header}. */
final class Reading {
  private final ByteBuffer memory;
  private final int start;

  private Reading(ByteBuffer memory, int start) {
    this.memory = memory;
    this.start = start;
  }

  /** A struct that a callback is lent. It and what it points to must be read before the callback returns. */
  static Reading at(long address) {
    return new Reading(Memory.bufferOf(address), Memory.offsetOf(address));
  }

  /** A struct that a call has copied out. Null, where there is no library, reads as zeros. */
  static Reading of(byte[] copy) {
    byte[] bytes = copy == null ? new byte[Long.SIZE * Long.BYTES] : copy;
    return new Reading(ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()), 0);
  }

  /** An item of the array that starts here. */
  Reading item(int index, int bytes) {
    return new Reading(memory, start + index * bytes);
  }

  /** The array that a field points to. */
  Reading follow(int offset) {
    return at(getLong(offset));
  }

  int getInt(int offset) {
    return memory.getInt(start + offset);
  }

  long getLong(int offset) {
    return memory.getLong(start + offset);
  }

  double getDouble(int offset) {
    return memory.getDouble(start + offset);
  }

  byte[] getBytes(int offset) {
    byte[] bytes = new byte[(int) getLong(offset + Header.Str.LEN)];
    if (bytes.length > 0) {
      Memory.startingAt(getLong(offset + Header.Str.DATA)).get(bytes);
    }
    return bytes;
  }

  String getText(int offset) {
    return new String(getBytes(offset), StandardCharsets.UTF_8);
  }

  /** The array of labels that starts here. */
  Map<String, String> labels(long count) {
    Map<String, String> labels = new LinkedHashMap<>();
    for (int i = 0; i < count; i++) {
      Reading label = item(i, Header.Label.BYTES);
      labels.put(label.getText(Header.Label.NAME), label.getText(Header.Label.VALUE));
    }
    return Collections.unmodifiableMap(labels);
  }
}
