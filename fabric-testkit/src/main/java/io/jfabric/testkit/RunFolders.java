package io.jfabric.testkit;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A test's temporary folders. Each run finds them empty, under the same names, so that it replays.
 */
final class RunFolders implements AutoCloseable {
  private final List<Path> all = new ArrayList<>();
  private final List<Path> own = new ArrayList<>();

  /** Uses the folder that JUnit made for this test alone, if there is one, or else a new one. */
  Argument add(@Nullable Object madeByJunit) throws IOException {
    Path folder =
        switch (madeByJunit) {
          case Path path -> path;
          case File file -> file.toPath();
          case null, default -> {
            own.add(Files.createTempDirectory("jfabric-test-"));
            yield own.getLast();
          }
        };
    all.add(folder);
    return new Argument.Folder(folder.toString());
  }

  void empty() {
    try {
      for (Path folder : all) {
        deleteContents(Files.createDirectories(folder));
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot empty a @TempDir for the next run", e);
    }
  }

  @Override
  public void close() throws IOException {
    for (Path folder : own) {
      deleteContents(Files.createDirectories(folder));
      Files.delete(folder);
    }
  }

  private static void deleteContents(Path folder) throws IOException {
    try (Stream<Path> tree = Files.walk(folder)) {
      for (Path file : tree.skip(1).toList().reversed()) {
        Files.delete(file);
      }
    }
  }
}
