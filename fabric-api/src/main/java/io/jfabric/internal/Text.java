package io.jfabric.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Text from outside: reading it within a limit, and repeating it in a message. */
public final class Text {
  private static final String BYTE_ORDER_MARK = "\uFEFF";
  private static final int SHOWN_AT_EACH_END = 600;

  private Text() {}

  /**
   * Reads a file, a pipe or a device, and never more of it than the limit allows.
   *
   * @param kind such as "a machine file"
   */
  public static byte[] readBytes(Path file, int mostBytes, String kind) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] content = in.readNBytes(mostBytes + 1);
      if (content.length > mostBytes) {
        long bytes = Files.size(file);
        throw new IOException(
            file
                + " has "
                + (bytes > mostBytes ? bytes : "more than " + mostBytes)
                + " bytes, and the limit for "
                + kind
                + " is "
                + mostBytes
                + "; shorten it, or name the right file");
      }
      return content;
    }
  }

  /** The text without the byte-order mark that some editors start it with. */
  public static String withoutMark(String text) {
    return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
  }

  /** Makes text fit for a message: one line, no control characters, and the middle cut if long. */
  public static String shown(String text) {
    String ends =
        text.length() <= 2 * SHOWN_AT_EACH_END
            ? text
            : text.substring(0, SHOWN_AT_EACH_END)
                + "..."
                + text.substring(text.length() - SHOWN_AT_EACH_END);
    return ends.replace('\t', ' ').replaceAll("\\p{Cc}", "?");
  }
}
