package io.jfabric.testkit.conformance;

import io.jfabric.ErrorCode;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The RESULT that a line states. */
record Expected(String text) {
  static final Expected OK = new Expected("ok");
  private static final Set<String> ERRORS =
      Stream.concat(
              Arrays.stream(ErrorCode.values()).map(ErrorCode::name),
              Stream.of("EAVAIL", "EOPBADSTATE", "EOPNOTSUPP"))
          .collect(Collectors.toCollection(TreeSet::new));

  static Expected parse(String text) {
    if (text.equals("ok") || text.equals("error")) {
      return new Expected(text);
    }
    return new Expected(
        Character.isLetter(text.charAt(0)) ? errorName(text) : Long.toString(Numbers.parse(text)));
  }

  static String errorName(String text) {
    if (!ERRORS.contains(text)) {
      throw Stop.malformed(
          "unknown error name '" + text + "': use one of " + String.join(" ", ERRORS));
    }
    return text;
  }

  boolean matches(Result result) {
    String error = result.error();
    if (error == null) {
      return text.equals("ok") || text.equals(Long.toString(result.value()));
    }
    return text.equals(error) || (text.equals("error") && !result.equals(Result.AGAIN));
  }

  @Override
  public String toString() {
    return text;
  }
}
