package io.jfabric.tools.picture;

import java.util.HexFormat;
import java.util.stream.Collectors;

/** Keeps the user's words from being read as anything but text. */
public final class Escapes {
  private Escapes() {}

  /** A JSON string in plain ASCII, which is safe inside a script element too. */
  public static String json(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c > '~' || "\"\\<>&".indexOf(c) >= 0) {
        quoted.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        quoted.append(c);
      }
    }
    return quoted.append('"').toString();
  }

  /** Plain ASCII, for an element's content or a quoted attribute. */
  static String html(String text) {
    return text.codePoints()
        .mapToObj(c -> c > '~' || "\"'<>&".indexOf(c) >= 0 ? "&#" + c + ";" : Character.toString(c))
        .collect(Collectors.joining());
  }
}
