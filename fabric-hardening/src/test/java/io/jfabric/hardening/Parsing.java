package io.jfabric.hardening;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.FabricException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What every parser owes its user. */
public final class Parsing {
  private static final int LONGEST_MESSAGE = 2_000;

  private Parsing() {}

  public static String text(byte[] input) {
    return new String(input, StandardCharsets.UTF_8);
  }

  /** The parser's result, or nothing if it refuses in words of its own. */
  public static <T> Optional<T> attempt(Callable<T> parser) throws Exception {
    try {
      return Optional.ofNullable(parser.call());
    } catch (IllegalArgumentException | FabricException refusal) {
      boolean ours = refusal.getStackTrace()[0].getClassName().startsWith("io.jfabric.");
      if (!ours) {
        throw new AssertionError("the JDK's complaint came through", refusal);
      }
      assertClear(refusal.getMessage());
      return Optional.empty();
    }
  }

  public static void assertRefused(ThrowingCallable call, Object... words) {
    assertThatThrownBy(call)
        .hasMessageContainingAll(Stream.of(words).map(String::valueOf).toArray(String[]::new));
  }

  /** One line of a length that can be read, which cannot steer a terminal. */
  public static void assertClear(String message) {
    assertThat(message).isNotBlank().hasSizeLessThan(LONGEST_MESSAGE);
    assertThat(message.chars().anyMatch(Character::isISOControl)).as(message).isFalse();
  }

  /** A text as editors and other systems save it, all at once. */
  public static String resaved(String text) {
    return text.replaceFirst("^\uFEFF", "")
        .lines()
        .map(line -> line + " \t\r\n\r\n")
        .collect(Collectors.joining("", "\uFEFF\r\n", ""));
  }
}
