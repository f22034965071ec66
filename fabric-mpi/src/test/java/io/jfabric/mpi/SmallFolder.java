package io.jfabric.mpi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jfabric.launch.LocalLauncher;
import io.jfabric.launch.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs two ranks with a folder that is a file system of 32 MiB, in a mount namespace of its own.
 */
public final class SmallFolder {
  private SmallFolder() {}

  /** The folder holds the ranks' shared memory, and is their first argument. */
  static void assertSucceeds(Path folder, Class<?> program) throws Exception {
    assumeTrue(
        Files.isExecutable(Path.of("/usr/bin/unshare")) && start(folder, "true").waitFor() == 0,
        "needs a mount namespace");
    Process process =
        start(
            folder,
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            System.getProperty("java.class.path"),
            SmallFolder.class.getName(),
            program.getName(),
            folder.toString());
    try {
      Path log = folder.resolve("log");
      assertThat(process.waitFor()).as(() -> read(log)).isZero();
    } finally {
      process.destroy();
    }
  }

  private static Process start(Path folder, String... command) throws IOException {
    String mount = "mount -t tmpfs -o size=32m none \"$0\" && exec \"$@\"";
    List<String> words = new ArrayList<>(List.of("unshare", "-rm", "sh", "-c", mount));
    words.add(folder.toString());
    words.addAll(List.of(command));
    ProcessBuilder builder = new ProcessBuilder(words).redirectErrorStream(true);
    builder.environment().put("FABRIC_SHM_DIRECTORY", folder.toString());
    return builder.redirectOutput(folder.resolve("log").toFile()).start();
  }

  private static String read(Path log) {
    try {
      return Files.readString(log, UTF_8);
    } catch (IOException e) {
      return e.toString();
    }
  }

  public static void main(String[] args) throws Exception {
    System.exit(
        LocalLauncher.of(Program.ofClass(Class.forName(args[0])), 2)
            .provider("shm")
            .arguments(List.of(args[1]))
            .jvmOptions(List.of("-XX:TieredStopAtLevel=1"))
            .run());
  }
}
