package io.jfabric.hardening;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A temporary folder, for targets, which run without JUnit too. */
public record Scratch(Path folder) implements AutoCloseable {
  public Scratch() throws IOException {
    this(Files.createTempDirectory("fuzz"));
  }

  public Path write(String name, byte[] content) throws IOException {
    return Files.write(folder.resolve(name), content);
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> tree = Files.walk(folder)) {
      for (Path path : tree.toList().reversed()) {
        Files.delete(path);
      }
    }
  }
}
