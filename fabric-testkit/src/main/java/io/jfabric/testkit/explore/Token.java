package io.jfabric.testkit.explore;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * A path through the search tree as a word: three characters that check the rest and the program's
 * name, then the distance to each choice other than 0 and that choice. A number takes four bits a
 * character, the lowest first, and a fifth bit says that more follow.
 */
final class Token {
  private static final int RADIX = 32;
  private static final int MORE = 16;
  private static final int CHECK_LENGTH = 3;

  private Token() {}

  static String of(String program, List<Integer> choices) {
    StringBuilder body = new StringBuilder();
    int previous = -1;
    for (int depth = 0; depth < choices.size(); depth++) {
      if (choices.get(depth) != 0) {
        append(body, depth - previous - 1);
        append(body, choices.get(depth));
        previous = depth;
      }
    }
    return check(program, body.toString()) + body;
  }

  /** The choices by their depths, unless the text is not a token of this program. */
  static Optional<Map<Integer, Integer>> parse(String program, String text) {
    String token = text.strip().toLowerCase(Locale.ROOT);
    if (token.length() < CHECK_LENGTH
        || !token.startsWith(check(program, token.substring(CHECK_LENGTH)))) {
      return Optional.empty();
    }
    List<Integer> numbers = new ArrayList<>();
    int number = 0;
    int shift = 0;
    for (int at = CHECK_LENGTH; at < token.length(); at++) {
      int digit = Character.digit(token.charAt(at), RADIX);
      if (digit < 0 || shift > 24) {
        return Optional.empty();
      }
      number |= (digit % MORE) << shift;
      shift += 4;
      if (digit < MORE) {
        numbers.add(number);
        number = shift = 0;
      }
    }
    Map<Integer, Integer> choices = new HashMap<>();
    int depth = -1;
    for (int at = 0; at + 1 < numbers.size(); at += 2) {
      depth += numbers.get(at) + 1;
      choices.put(depth, numbers.get(at + 1));
    }
    return Optional.of(choices);
  }

  private static void append(StringBuilder text, int number) {
    int rest = number;
    for (; rest >= MORE; rest /= MORE) {
      text.append(Character.forDigit(MORE + rest % MORE, RADIX));
    }
    text.append(Character.forDigit(rest, RADIX));
  }

  private static String check(String program, String body) {
    int bits = ((program + " " + body).hashCode() * 0x9E3779B1) >>> 17;
    return Integer.toString(bits | 1 << 15, RADIX).substring(1);
  }
}
