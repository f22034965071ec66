package io.jfabric.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.Setting;
import io.jfabric.launch.HostList;
import io.jfabric.launch.LocalLauncher;
import io.jfabric.launch.Program;
import io.jfabric.run.JobResult;
import io.jfabric.run.Launcher;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The public launcher, from this JVM. */
class LauncherTest {
  private static final String SHM = Setting.SHM_DIRECTORY.property();

  @TempDir Path sharedMemory;
  private final List<String> out = new ArrayList<>();
  private final List<String> err = new ArrayList<>();
  private final PrintStream systemOut = System.out;

  @BeforeEach
  void keepSharedMemoryApart() {
    System.setProperty(SHM, sharedMemory.toString());
  }

  @AfterEach
  void nothingIsLeft() {
    System.clearProperty(SHM);
    assertThat(sharedMemory).isEmptyDirectory();
    assertThat(System.out).isSameAs(systemOut);
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().startsWith("rank-"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void ranksRunWithTheCallersClassPath(boolean threads) throws Exception {
    JobResult result = launcher(threads, "sum").prefixed().run();
    assertThat(result.succeeded()).as("%s", err).isTrue();
    assertThat(result.exitCode()).isZero();
    assertThat(out)
        .containsExactlyInAnyOrder(
            "[0] rank 0 of 3 has 6", "[1] rank 1 of 3 has 6", "[2] rank 2 of 3 has 6");
  }

  @ParameterizedTest
  @CsvSource({
    "false, throw, 2, 1, the matrix is singular",
    "false, exit, 2, 7, exited with code 7",
    "true, throw, 2, 1, the matrix is singular",
    "true, wildcard, 0, 1, the matrix is singular",
    "true, exit, 2, 7, exited with code 7",
    "true, abort, 2, 5, aborted with code 5",
    "true, return, 2, 1, without calling MPI.Finalize()"
  })
  void theResultNamesTheFirstFailure(
      boolean threads, String ending, int rank, int code, String cause) throws Exception {
    JobResult result = launcher(threads, ending).run();
    assertThat(result.failedRank()).hasValue(rank);
    assertThat(result.exitCode()).isEqualTo(code);
    assertThat(result.cause().orElseThrow()).contains(cause);
    assertThat(err.getLast()).startsWith("fabric: the job failed: rank " + rank);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aConsumerThatThrowsFailsTheJob(boolean threads) throws Exception {
    JobResult result = launcher(threads, "sum").output(LauncherTest::refuse, err::add).run();
    assertThat(result.cause().orElse("none")).endsWith("could not be passed on: not this line");
    assertThat(err.getLast()).startsWith("fabric: the job failed: rank ");
  }

  @Test
  @Timeout(60)
  void soDoesOneThatThrowsForAnotherHost(@TempDir Path folder) throws Exception {
    Path shell = Files.writeString(folder.resolve("shell"), "#!/bin/sh\nshift\nexec \"$@\"\n");
    assertThat(shell.toFile().setExecutable(true)).isTrue();
    int exitCode =
        LocalLauncher.of(Program.ofLoadedClass(MpiRanks.class), 1)
            .arguments(List.of("sum"))
            .coresPerRank(0)
            .hosts(HostList.parse("far"))
            .remoteShell(shell.toString())
            .output(LauncherTest::refuse, err::add)
            .run();
    assertThat(exitCode).isOne();
    assertThat(err.getLast()).endsWith("could not be passed on: not this line");
  }

  private static void refuse(String line) {
    throw new AssertionError("not this line");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anInputThatCannotBeReadIsNamedBeforeAnyRankStarts(boolean threads) {
    for (Path file : List.of(sharedMemory, sharedMemory.resolve("absent"))) {
      assertThatThrownBy(() -> launcher(threads, "sum").input(file).run())
          .isInstanceOf(IOException.class)
          .hasMessage("cannot read the input file " + file);
    }
  }

  /** A main method that forgets that its ranks run it too. */
  static final class Recursive {
    public static void main(String[] args) throws Exception {
      Launcher launcher = Launcher.of(Recursive.class, 1).arguments(args);
      var _ = (Boolean.parseBoolean(args[0]) ? launcher.threads() : launcher).run();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRankCannotLaunchItsOwnJobAgain(boolean threads) throws Exception {
    Launcher launcher =
        Launcher.of(Recursive.class, 1).arguments("" + threads).output(out::add, err::add);
    assertThat((threads ? launcher.threads() : launcher).run().cause().orElseThrow())
        .contains("launches its own job again");
  }

  @Test
  void misuseIsRefused() {
    assertThatThrownBy(() -> Launcher.of(String.class, 2)).hasMessageContaining("no main method");
    assertThatThrownBy(() -> Launcher.of(MpiRanks.class, 0)).hasMessageContaining("0 ranks");
    assertThatThrownBy(() -> launcher(true, "sum").jvmOptions("-ea").run())
        .isInstanceOf(IllegalStateException.class);
  }

  private Launcher launcher(boolean threads, String task) {
    Launcher launcher = Launcher.of(MpiRanks.class, 3).arguments(task).output(out::add, err::add);
    return threads
        ? launcher.threads()
        : launcher.jvmOptions("-XX:TieredStopAtLevel=1", "-D" + SHM + "=" + sharedMemory);
  }
}
