package io.jfabric.launch.text;

import io.jfabric.internal.Text;
import java.util.BitSet;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sets of small numbers as Linux writes lists of CPUs: {@code 0-3,8}. */
public final class Ranges {
  private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

  private Ranges() {}

  /** Reads a list whose numbers are all below the limit. */
  public static BitSet parse(String text, int limit) {
    BitSet numbers = new BitSet();
    for (String part : text.split(",", -1)) {
      Matcher range = RANGE.matcher(part.strip());
      if (!range.matches()) {
        throw malformed(text, limit);
      }
      int first = Integer.parseInt(range.group(1));
      int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
      if (last < first || last >= limit) {
        throw malformed(text, limit);
      }
      numbers.set(first, last + 1);
    }
    return numbers;
  }

  public static String format(BitSet numbers) {
    StringJoiner text = new StringJoiner(",");
    int first = numbers.nextSetBit(0);
    while (first >= 0) {
      int end = numbers.nextClearBit(first);
      text.add(end == first + 1 ? Integer.toString(first) : first + "-" + (end - 1));
      first = numbers.nextSetBit(end);
    }
    return text.toString();
  }

  private static IllegalArgumentException malformed(String text, int limit) {
    return new IllegalArgumentException(
        "\""
            + Text.shown(text)
            + "\" is no list of numbers from 0 to "
            + (limit - 1)
            + ": write it as in 0-3,8");
  }
}
