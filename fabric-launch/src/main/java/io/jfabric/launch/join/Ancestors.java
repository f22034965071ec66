package io.jfabric.launch.join;

import io.jfabric.launch.rank.LauncherConnection;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A rank's child inherits its PMIx variables. The server would take it for that rank once more, and
 * the job would hang.
 */
final class Ancestors {
  private Ancestors() {}

  /** Whether a process between this one and the launcher has joined the job. */
  static boolean includeRank(String namespace) {
    try {
      Path process = parentOf(Path.of("/proc/self"));
      for (;
          read(process.resolve("environ")).contains("PMIX_NAMESPACE=" + namespace + "\0");
          process = parentOf(process)) {
        File[] threads = process.resolve("task").toFile().listFiles();
        for (File thread : threads == null ? new File[0] : threads) {
          if (isReader(thread.toPath())) {
            return true;
          }
        }
      }
    } catch (IOException _) {
      // That process is another user's, such as Slurm's daemon.
    }
    return false;
  }

  private static boolean isReader(Path thread) {
    try {
      return read(thread.resolve("comm")).strip().equals(LauncherConnection.THREAD_NAME);
    } catch (IOException _) {
      return false; // The thread has ended.
    }
  }

  private static Path parentOf(Path process) throws IOException {
    String status = read(process.resolve("status"));
    int start = status.indexOf("\nPPid:") + "\nPPid:".length();
    return Path.of("/proc", status.substring(start, status.indexOf('\n', start)).strip());
  }

  private static String read(Path file) throws IOException {
    return new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1);
  }
}
