package io.jfabric.launch;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the jar of this rank's source file open once it is deleted, for the jobs that it spawns.
 */
final class CompiledJar {
  private static volatile @Nullable FileInputStream kept;

  private CompiledJar() {}

  static void keep(String jar, String mainClass) throws IOException {
    // The class loader opens a jar only when a search reaches it.
    var _ = ClassLoader.getSystemResource(mainClass.replace('.', '/') + ".class");
    kept = new FileInputStream(jar);
  }

  /** A temporary copy, for the caller to delete. Empty if the program was not compiled for it. */
  static Optional<Path> copy() throws IOException {
    FileInputStream source = kept;
    if (source == null) {
      return Optional.empty();
    }
    Path jar = Files.createTempFile("jfabric-", ".jar");
    jar.toFile().deleteOnExit();
    try (FileChannel to = FileChannel.open(jar, StandardOpenOption.WRITE)) {
      FileChannel from = source.getChannel();
      for (long at = 0; at < from.size(); ) {
        at += from.transferTo(at, from.size() - at, to);
      }
    }
    return Optional.of(jar);
  }
}
