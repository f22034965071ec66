package io.jfabric.transports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What tests ask of the operating system. */
public final class Host {
  private Host() {}

  /** Skips the test if the host lacks something, except in CI, where that is a failure. */
  public static void require(boolean present, String what) {
    if (!present && System.getenv("CI") != null) {
      throw new AssertionError("this test needs " + what);
    }
    assumeTrue(present, "this test needs " + what);
  }

  public static boolean succeeds(String... command) throws InterruptedException {
    try {
      ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
      return builder.redirectOutput(ProcessBuilder.Redirect.DISCARD).start().waitFor() == 0;
    } catch (IOException notInstalled) {
      return false;
    }
  }

  public static void run(String... command) throws InterruptedException {
    assertThat(succeeds(command)).as(String.join(" ", command)).isTrue();
  }

  /** This process's open sockets and selectors. */
  public static long descriptors() {
    Path folder = Path.of("/proc/self/fd");
    require(Files.isDirectory(folder), "procfs");
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.filter(Host::isSocketOrSelector).count();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isSocketOrSelector(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor).toString().matches("(socket|anon_inode):.*");
    } catch (IOException closedMeanwhile) {
      return false;
    }
  }

  /** How many read calls this thread has made. */
  public static long readCalls() throws IOException {
    Path counts = Path.of("/proc/thread-self/io");
    assumeTrue(Files.isReadable(counts), "this test needs the kernel's I/O accounting");
    return Files.readAllLines(counts).stream()
        .filter(line -> line.startsWith("syscr:"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }
}
