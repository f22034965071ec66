package io.jfabric.testkit.conformance;

import io.jfabric.AtomicType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Integers and typed elements as scenarios write them. */
final class Numbers {
  /** The longest buffer, and the limit of every other size. */
  static final int MAX_SIZE = 1 << 30;

  private static final Pattern INTEGER = Pattern.compile("(-?)(?:0x(\\p{XDigit}+)|(\\d+))");
  private static final Pattern FRACTION =
      Pattern.compile("[-+]?(\\d++\\.?\\d*+|\\.\\d+)([eE][-+]?\\d+)?");

  private Numbers() {}

  /** Any 64 bits, written signed or unsigned. */
  static long parse(String text) {
    Matcher integer = INTEGER.matcher(text);
    if (!integer.matches()) {
      throw Stop.malformed("'" + text + "' is not a decimal or 0x hexadecimal integer");
    }
    try {
      String hex = integer.group(2);
      long magnitude =
          hex != null ? Long.parseUnsignedLong(hex, 16) : Long.parseUnsignedLong(integer.group(3));
      boolean negative = !integer.group(1).isEmpty();
      if (negative && Long.compareUnsigned(magnitude, Long.MIN_VALUE) > 0) {
        throw tooWide(text);
      }
      return negative ? -magnitude : magnitude;
    } catch (NumberFormatException _) {
      throw tooWide(text);
    }
  }

  private static Stop tooWide(String text) {
    return Stop.malformed(text + " does not fit in 64 bits");
  }

  static int within(String text, int least, int most) {
    long value = parse(text);
    if (value < least || value > most) {
      throw Stop.malformed(text + " is not from " + least + " to " + most);
    }
    return (int) value;
  }

  /** A list of elements in native byte order. Integers are cut to the width. */
  static byte[] encode(AtomicType type, String list) {
    List<String> values = Line.split(list, ',');
    ByteBuffer bytes =
        ByteBuffer.allocate(values.size() * type.byteSize()).order(ByteOrder.nativeOrder());
    for (String value : values) {
      switch (type) {
        case INT8, UINT8 -> bytes.put((byte) parse(value));
        case INT16, UINT16 -> bytes.putShort((short) parse(value));
        case INT32, UINT32 -> bytes.putInt((int) parse(value));
        case INT64, UINT64 -> bytes.putLong(parse(value));
        case FLOAT -> bytes.putFloat(Float.parseFloat(javaFloating(value)));
        case DOUBLE -> bytes.putDouble(Double.parseDouble(javaFloating(value)));
      }
    }
    return bytes.array();
  }

  private static String javaFloating(String text) {
    if (FRACTION.matcher(text).matches()) {
      return text;
    }
    if (INTEGER.matcher(text).matches()) {
      return text + "p0";
    }
    return switch (text) {
      case "nan" -> "NaN";
      case "inf" -> "Infinity";
      case "-inf" -> "-Infinity";
      default -> throw Stop.malformed("'" + text + "' is not a decimal fraction, nan, inf or -inf");
    };
  }
}
