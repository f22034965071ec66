package io.jfabric.launch;

import io.jfabric.spawn.Command;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A spawn command that names a Java program, either as {@code java} or as {@code fabric run} would.
 *
 * @param program a class, or the absolute path of a source file or a jar
 */
record JavaCommand(
    List<String> jvmOptions, List<Path> classPath, String program, List<String> arguments) {
  private static final Set<String> CLASS_PATH_OPTIONS = Set.of("-cp", "-classpath", "--class-path");
  private static final Set<String> OPTIONS_WITH_VALUE =
      Set.of(
          "-p",
          "--module-path",
          "--upgrade-module-path",
          "--add-modules",
          "--add-exports",
          "--add-opens",
          "--add-reads",
          "--patch-module",
          "--enable-native-access");

  /**
   * Empty for any other executable, and for a {@code java} line with a module or an options file.
   */
  static Optional<JavaCommand> of(Command command) throws IOException {
    if (!Files.isDirectory(command.directory())) {
      throw new IllegalArgumentException(
          "the hint wdir is " + command.directory() + ", which is no folder");
    }
    String name = command.program();
    if (name.equals("java") || name.endsWith("/java")) {
      return ofJavaLine(command);
    }
    return !isFile(name) && isExecutable(name, command.directory())
        ? Optional.empty()
        : Optional.of(of(command, List.of(), defaultClassPath(), name, command.arguments()));
  }

  /** Whether the program is a source file or a jar. */
  boolean isFile() {
    return isFile(program);
  }

  private static Optional<JavaCommand> ofJavaLine(Command command) throws IOException {
    List<String> words = command.arguments();
    List<String> options = new ArrayList<>();
    String classPath = defaultClassPath();
    for (int at = 0; at < words.size(); at++) {
      String word = words.get(at);
      boolean hasNext = at + 1 < words.size();
      if (word.startsWith("@") || word.matches("-m|--module(=.*)?|--source(=.*)?")) {
        return Optional.empty();
      } else if (!word.startsWith("-")) {
        return Optional.of(
            of(command, options, classPath, word, words.subList(at + 1, words.size())));
      } else if (CLASS_PATH_OPTIONS.contains(word) && hasNext) {
        classPath = words.get(++at);
      } else if (word.startsWith("--class-path=")) {
        classPath = word.substring(word.indexOf('=') + 1);
      } else if (OPTIONS_WITH_VALUE.contains(word) && hasNext) {
        options.addAll(List.of(word, words.get(++at)));
      } else if (!word.equals("-jar")) {
        options.add(word);
      }
    }
    throw new IllegalArgumentException("the arguments " + words + " name no class or jar to run");
  }

  private static JavaCommand of(
      Command command, List<String> options, String classPath, String name, List<String> arguments)
      throws IOException {
    Path directory = command.directory();
    List<Path> entries = new ArrayList<>();
    for (String entry : classPath.split(File.pathSeparator, -1)) {
      entries.addAll(ClassPaths.parse(directory.resolve(entry).toString()));
    }
    entries.removeAll(ClassPaths.library(List.of())); // They follow anyway.
    String program = isFile(name) ? directory.resolve(name).toString() : name;
    return new JavaCommand(options, entries, program, arguments);
  }

  private static String defaultClassPath() {
    return System.getenv().getOrDefault("CLASSPATH", ".");
  }

  private static boolean isFile(String name) {
    return ClassPaths.hasExtension(name, ".java") || ClassPaths.hasExtension(name, ".jar");
  }

  private static boolean isExecutable(String name, Path directory) {
    String searched = name.contains("/") ? "" : System.getenv().getOrDefault("PATH", "");
    return Stream.of(searched.split(File.pathSeparator, -1))
        .map(folder -> directory.resolve(folder).resolve(name))
        .anyMatch(file -> Files.isRegularFile(file) && Files.isExecutable(file));
  }
}
