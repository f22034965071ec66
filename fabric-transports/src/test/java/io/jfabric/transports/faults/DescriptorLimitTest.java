package io.jfabric.transports.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Address;
import io.jfabric.Fabric;
import io.jfabric.FabricException;
import io.jfabric.Hints;
import io.jfabric.Operation;
import io.jfabric.Progress;
import io.jfabric.Setting;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/** A process runs out of file descriptors, at every step from a new domain to its first message. */
@EnabledOnOs(OS.LINUX)
class DescriptorLimitTest {
  private static final int LIMIT = 200;

  @TempDir static Path jars;
  private static String classPath;

  @TempDir Path folder;

  /** A class in a folder takes a descriptor to load, and one in a jar does not. */
  @BeforeAll
  static void packClasses() {
    List<String> entries = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      String jar = jars.resolve(entries.size() + ".jar").toString();
      boolean packed =
          Files.isDirectory(Path.of(entry))
              && ToolProvider.findFirst("jar")
                      .orElseThrow()
                      .run(System.out, System.err, "c0f", jar, "-C", entry, ".")
                  == 0;
      entries.add(packed ? jar : entry);
    }
    classPath = String.join(File.pathSeparator, entries);
  }

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp", "auto"})
  void everyFailureNamesTheLimitAndNothingStaysBroken(String provider) throws Exception {
    try (Side peer = new Side(Side.hints(provider, folder).progress(Progress.AUTO).build())) {
      Process process =
          new ProcessBuilder(
                  "sh",
                  "-c",
                  "ulimit -n " + LIMIT + " && exec \"$@\"",
                  "sh",
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-XX:TieredStopAtLevel=1",
                  "-cp",
                  classPath,
                  Starved.class.getName(),
                  provider,
                  folder.toString(),
                  peer.endpoint.address().toString())
              .redirectErrorStream(true)
              .start();
      try {
        List<String> lines = process.inputReader(StandardCharsets.UTF_8).lines().toList();

        assertThat(process.waitFor()).as(String.join("\n", lines)).isZero();
        assertThat(lines)
            .filteredOn(line -> line.matches("(open|send): .*"))
            .allMatch(line -> line.contains("raise `ulimit -n`"))
            .noneMatch(line -> line.contains("FABRIC_TCP_INTERFACE"))
            .anyMatch(line -> line.startsWith("open") && line.contains("which is " + LIMIT))
            .anyMatch(line -> line.startsWith("send") && line.contains("which is " + LIMIT));
      } finally {
        process.destroyForcibly();
      }
    }
  }

  /** Takes every descriptor, and gives them back one by one until each step works. */
  static final class Starved {
    private static final ArrayDeque<FileInputStream> HELD = new ArrayDeque<>();

    private interface Step<T> {
      T run() throws InterruptedException;
    }

    private Starved() {}

    static void main(String[] args) throws Exception {
      Hints hints =
          Side.hints(args[0], Path.of(args[1]))
              .set(Setting.CONNECT_TIMEOUT, Duration.ofMillis(10))
              .build();
      // This opens the jars, and starts the program's own logging.
      var _ = LoggerFactory.getLogger(Starved.class);
      var _ = Fabric.query(hints);
      try (Side side = starve("open", () -> new Side(hints))) {
        Operation send = Operation.create().send(side.peers.insert(Address.parse(args[2]))).tag(1);
        var _ = starve("send", () -> side.perform(send));
        while (!HELD.isEmpty()) {
          HELD.pop().close();
        }
      }
    }

    private static <T> T starve(String name, Step<T> step) throws Exception {
      try {
        while (true) {
          HELD.push(new FileInputStream("/dev/null"));
        }
      } catch (IOException exhausted) {
        // As intended.
      }
      while (true) {
        try {
          return step.run();
        } catch (FabricException e) {
          System.out.println(name + ": " + e.getMessage());
          HELD.pop().close();
        }
      }
    }
  }
}
