package io.jfabric.launch.pmi;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.internal.Text;
import org.jspecify.annotations.Nullable;

/** One line of {@code key=value} pairs, in any order. Its bytes are read as ISO 8859-1. */
record PmiMessage(String line) {
  /** The value of a field, or null. Words that are no pair, as in error texts, are passed over. */
  @Nullable String find(String key) {
    for (String word : line.split("\\s+", -1)) {
      if (word.startsWith(key + "=")) {
        return word.substring(key.length() + 1);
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
