package io.jfabric.testkit.conformance;

import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The tokens of one command. Its parser takes what it knows, and anything left is an error. */
final class Line {
  private static final Pattern SPACE = Pattern.compile("\\s+");

  private final ArrayDeque<String> words = new ArrayDeque<>();
  private final Map<String, String> options = new LinkedHashMap<>();
  private Expected expected = Expected.OK;

  Line(String text) {
    String[] tokens = SPACE.split(text, -1);
    for (int i = 0; i < tokens.length; i++) {
      String token = tokens[i];
      int equals = token.indexOf('=');
      if (token.equals("=>")) {
        if (i != tokens.length - 2) {
          throw Stop.malformed("=> takes one result and ends the line");
        }
        expected = Expected.parse(tokens[i + 1]);
        return;
      } else if (equals < 0) {
        words.add(token);
      } else if (equals == 0 || equals == token.length() - 1) {
        throw Stop.malformed("'" + token + "' is not of the form key=value");
      } else if (options.put(token.substring(0, equals), token.substring(equals + 1)) != null) {
        throw Stop.malformed(token.substring(0, equals + 1) + " is given twice");
      }
    }
  }

  /** The parts between separators, none of which may be empty. */
  static List<String> split(String text, char separator) {
    List<String> parts = List.of(text.split("\\" + separator, -1));
    if (parts.contains("")) {
      throw Stop.malformed("'" + text + "' has an empty part");
    }
    return parts;
  }

  Expected expected() {
    return expected;
  }

  String word(String what) {
    return optionalWord().orElseThrow(() -> Stop.malformed("the line lacks " + what));
  }

  Optional<String> optionalWord() {
    return Optional.ofNullable(words.poll());
  }

  List<String> remainingWords() {
    List<String> rest = List.copyOf(words);
    words.clear();
    return rest;
  }

  Optional<String> option(String key) {
    return Optional.ofNullable(options.remove(key));
  }

  String required(String key) {
    return option(key).orElseThrow(() -> Stop.malformed("the line lacks " + key + "="));
  }

  Optional<Long> number(String key) {
    return option(key).map(Numbers::parse);
  }

  /** An option that counts something, from {@code least} up. */
  int size(String key, int least, int fallback) {
    return option(key).map(text -> Numbers.within(text, least, Numbers.MAX_SIZE)).orElse(fallback);
  }

  List<String> list(String key) {
    return option(key).map(text -> split(text, ',')).orElse(List.of());
  }

  /** Whether an option that has a single legal value is there. */
  boolean has(String key, String onlyValue) {
    Optional<String> value = option(key);
    if (value.isPresent() && !value.get().equals(onlyValue)) {
      throw Stop.malformed(key + "= can only be " + onlyValue + ", not '" + value.get() + "'");
    }
    return value.isPresent();
  }

  void end() {
    if (!words.isEmpty()) {
      throw Stop.malformed("the word '" + words.getFirst() + "' does not belong on this line");
    }
    if (!options.isEmpty()) {
      throw Stop.malformed(
          "the option " + options.keySet().iterator().next() + "= does not belong on this line");
    }
  }
}
