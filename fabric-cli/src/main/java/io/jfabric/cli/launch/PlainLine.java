package io.jfabric.cli.launch;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The usual command line of a job, read without picocli, whose start takes longer than the rest of
 * the launcher's. Any other line, and so every error and the help, is left to picocli.
 */
public record PlainLine(
    Map<String, String> options, List<String> jvmOptions, String program, List<String> arguments) {
  /** Null unless the line has only {@code -J-OPTION}, and each of these options at most once. */
  public static @Nullable PlainLine read(
      List<String> words, Set<String> flags, Set<String> withValue) {
    Map<String, String> options = new HashMap<>();
    List<String> jvmOptions = new ArrayList<>();
    for (int i = 0; i < words.size() && !options.containsKey(words.get(i)); i++) {
      String word = words.get(i);
      if (!word.startsWith("-")) {
        return new PlainLine(options, jvmOptions, word, words.subList(i + 1, words.size()));
      } else if (word.startsWith("-J-")) {
        jvmOptions.add(word.substring("-J".length()));
      } else if (flags.contains(word)) {
        options.put(word, "");
      } else if (withValue.contains(word)
          && i + 1 < words.size()
          && !words.get(i + 1).startsWith("-")) {
        options.put(word, words.get(++i));
      } else {
        return null;
      }
    }
    return null;
  }
}
