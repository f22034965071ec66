package io.jfabric.tools.picture;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The files that a run's page, trace and figures are to go to. */
public final class OutputFiles {
  private OutputFiles() {}

  /** Refuses a file that is named twice, since one output would replace the other. */
  public static void checkDistinct(List<Path> files) {
    Set<Path> seen = new HashSet<>();
    for (Path given : files) {
      Path file = given.toAbsolutePath().normalize();
      if (!seen.add(file) && (Files.isRegularFile(file) || Files.notExists(file))) {
        throw new IllegalArgumentException(
            file + " is named twice: give the report, the trace and the figures a file each");
      }
    }
  }
}
