package io.jfabric.launch.load;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stand-ins that load native libraries. The JVM gives a library to one class loader only, so every
 * rank but the first loads a copy. Each rank {@linkplain StandIns#isDefinedByEachRank defines this
 * class}.
 */
@SuppressWarnings("restricted") // The calls are the program's own.
public final class RankLibraries {
  /** The error has found the file already, whatever path the JVM searched. */
  private static final Pattern TAKEN =
      Pattern.compile("Native Library (.*) already loaded in another classloader", Pattern.DOTALL);

  /** The names and files of which this rank has a copy. */
  private static final Set<String> COPIED = new HashSet<>();

  private RankLibraries() {}

  public static void load(String file) {
    load(file, name -> System.load(name));
  }

  public static void load(Runtime runtime, String file) {
    load(file);
  }

  /** The original comes first, and loads the libraries beside it that a copy would not find. */
  private static synchronized void load(String name, Consumer<String> original) {
    if (COPIED.contains(name)) {
      return;
    }
    try {
      original.accept(name);
    } catch (UnsatisfiedLinkError e) {
      Matcher taken = TAKEN.matcher(String.valueOf(e.getMessage()));
      if (!taken.matches()) {
        throw e;
      }
      if (!COPIED.contains(taken.group(1))) {
        loadCopy(Path.of(taken.group(1)));
      }
      COPIED.add(taken.group(1));
      COPIED.add(name);
    }
  }

  public static void loadLibrary(String name) {
    load(name, library -> System.loadLibrary(library));
  }

  public static void loadLibrary(Runtime runtime, String name) {
    loadLibrary(name);
  }

  private static void loadCopy(Path library) {
    try {
      Path folder = Files.createTempDirectory("jfabric-");
      Path copy = folder.resolve(library.getFileName());
      try {
        Files.copy(library, copy);
        System.load(copy.toAbsolutePath().toString());
      } finally {
        // Windows keeps a library that is loaded.
        var _ = copy.toFile().delete();
        var _ = folder.toFile().delete();
      }
    } catch (IOException | UnsatisfiedLinkError e) {
      var failure =
          new UnsatisfiedLinkError(
              "cannot load this rank's copy of "
                  + library
                  + " ("
                  + e
                  + "): set java.io.tmpdir to a folder that has room and allows programs to run");
      failure.initCause(e);
      throw failure;
    }
  }
}
