package io.jfabric.launch.pmi;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.internal.Text;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/** One line of {@code key=value} pairs, in any order. Its bytes are read as ISO 8859-1. */
record PmiMessage(String line) {
  static final int MAX_BYTES = 8192;

  /** Longer reasons are cut, so that they fit in a message even when every byte is escaped. */
  private static final int MAX_REASON_CHARS = 500;

  /** Takes the first line out of the bytes before the buffer's position, if it is whole. */
  static @Nullable PmiMessage take(ByteBuffer input) {
    for (int end = 0; end < input.position(); end++) {
      if (input.get(end) == '\n') {
        String line =
            new String(input.array(), input.arrayOffset(), end, StandardCharsets.ISO_8859_1);
        input.flip().position(end + 1).compact();
        return new PmiMessage(line);
      }
    }
    if (!input.hasRemaining()) {
      throw new FabricException(
          ErrorCode.EPROTO, "a PMI message is longer than " + MAX_BYTES + " bytes");
    }
    return null;
  }

  static ByteBuffer bytesOf(String line) {
    return ByteBuffer.wrap((line + "\n").getBytes(StandardCharsets.ISO_8859_1));
  }

  /** The field that carries free text to our own launcher, with a space before it. */
  static String reasonField(String reason) {
    String start = reason.substring(0, Math.min(reason.length(), MAX_REASON_CHARS));
    return " reason=" + URLEncoder.encode(start, StandardCharsets.UTF_8);
  }

  @Nullable String reason() {
    String value = find("reason");
    try {
      return value == null ? null : URLDecoder.decode(value, StandardCharsets.UTF_8);
    } catch (IllegalArgumentException _) {
      throw malformed("a URL-encoded reason");
    }
  }

  /** The value of a field, or null. Words that are no pair, as in error texts, are passed over. */
  @Nullable String find(String key) {
    String start = key + "=";
    for (StringTokenizer words = new StringTokenizer(line); words.hasMoreTokens(); ) {
      String word = words.nextToken();
      if (word.startsWith(start)) {
        return word.substring(start.length());
      }
    }
    return null;
  }

  String text(String key) {
    String value = find(key);
    if (value == null) {
      throw malformed("a field " + key);
    }
    return value;
  }

  int number(String key) {
    try {
      return Integer.parseInt(text(key));
    } catch (NumberFormatException _) {
      throw malformed("a number in " + key);
    }
  }

  boolean succeeded() {
    return find("rc") == null || number("rc") == 0;
  }

  PmiMessage expect(String command) {
    if (!text("cmd").equals(command)) {
      throw malformed("cmd=" + command);
    }
    return this;
  }

  PmiMessage expectSuccess() {
    if (!succeeded()) {
      throw malformed("rc=0");
    }
    return this;
  }

  FabricException malformed(String expected) {
    String shown = Text.shown(line.substring(0, Math.min(line.length(), 200)));
    return new FabricException(
        ErrorCode.EPROTO, "expected " + expected + " in the PMI message \"" + shown + "\"");
  }
}
