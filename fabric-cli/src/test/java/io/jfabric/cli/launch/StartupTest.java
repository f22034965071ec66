package io.jfabric.cli.launch;

import static io.jfabric.cli.launch.Shell.MPI_RANKS;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.crypto.Mac;
import org.junit.jupiter.api.Test;

/** What is slow to start is left until a job needs it. */
class StartupTest extends ShellFixture {
  private static final String CRYPTOGRAPHY = Mac.class.getName();
  private static final String RECORDER = "jdk.jfr.internal.PlatformRecorder";

  @Test
  void aJobOnOneHostLoadsNoCryptographyOrRecorder() throws Exception {
    assertThat(slowClassesLoaded(MPI_RANKS, "sum")).isEmpty();
  }

  @Test
  void aJobThatUsesThemLoadsThem() throws Exception {
    assertThat(
            slowClassesLoaded("--provider", "tcp", "-J-XX:StartFlightRecording", MPI_RANKS, "sum"))
        .containsOnly(CRYPTOGRAPHY, RECORDER);
  }

  private List<String> slowClassesLoaded(String... arguments) throws Exception {
    // A cache loads all of its classes, used or not.
    shell.environment.put("FABRIC_AOT", "off");
    Path logs = Files.createDirectory(folder.resolve("classes"));
    List<String> run = List.of("run", "-n", "2", "-J-Xlog:class+load:file=classes/%p:none");
    shell.fabric(Shell.concat(run, arguments)).succeeded();

    List<String> loaded = new ArrayList<>();
    try (Stream<Path> files = Files.list(logs)) {
      for (Path log : files.toList()) {
        Files.readAllLines(log).forEach(line -> loaded.add(line.split(" ", 2)[0]));
      }
    }
    loaded.retainAll(List.of(CRYPTOGRAPHY, RECORDER));
    return loaded;
  }
}
