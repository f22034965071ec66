package io.jfabric.cli.launch;

import static io.jfabric.cli.launch.Shell.FABRIC;
import static io.jfabric.cli.launch.Shell.RANKS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunTest extends ShellFixture {
  static Stream<Path> examples() throws IOException {
    try (Stream<Path> files = Files.list(Shell.ROOT.resolve("examples"))) {
      return files.filter(file -> file.toString().endsWith(".java")).sorted().toList().stream();
    }
  }

  @ParameterizedTest
  @MethodSource("examples")
  void exampleRunsWithoutAWarning(Path example) throws Exception {
    var result =
        shell.fabric("run", "-n", "2", "--cores-per-rank", "0", example.toString()).succeeded();
    assertThat(result.out()).isNotBlank();
    assertThat(result.err().lines())
        .allMatch(line -> line.startsWith("Picked up JAVA_TOOL_OPTIONS"));
    assertThat(shell.leftovers()).isEmpty();
  }

  @Test
  void ranksExchangeLongValuesAndShareAKey() throws Exception {
    assertThat(shell.fabric("RUN", "-n", "2", RANKS, "exchange").succeeded().lines())
        .containsExactlyInAnyOrder("rank 0 of 2 near [0, 1]", "rank 1 of 2 near [0, 1]");
  }

  @Test
  void rankZeroGetsTheInputAndAllGetArgumentsAndOptions() throws Exception {
    var run =
        shell.start(
            "hello",
            FABRIC,
            "run",
            "-n",
            "2",
            "-J-Dcolour=dark red",
            RANKS,
            "describe",
            "-n",
            "a b",
            "--",
            "@x",
            "--help");
    assertThat(run.finish().succeeded().lines())
        .containsExactlyInAnyOrder(
            "0 read hello with [-n, a b, --, @x, --help] and dark red",
            "1 read  with [-n, a b, --, @x, --help] and dark red");
  }

  @Test
  void aChildThatKeepsTheOutputOpenLosesNothingAndHoldsNobodyUp() throws Exception {
    shell.write(
        "Parent.java",
        """
        void main() throws Exception { IO.print(new ProcessBuilder("sleep", "300").inheritIO().start().pid()); }
        """);
    long child = Long.parseLong(shell.fabric("run", "-n", "1", "Parent.java").succeeded().out());
    assertThat(ProcessHandle.of(child).orElseThrow().destroy()).isTrue();
  }

  @Test
  void linesStayWhole() throws Exception {
    List<String> lines =
        shell.fabric("run", "-n", "2", "--prefix", RANKS, "chatter").succeeded().lines();
    for (String rank : List.of("0", "1")) {
      assertThat(Collections.frequency(lines, "[" + rank + "] " + rank.repeat(100_000)))
          .isEqualTo(20);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "throw, rank 1 aborted with code 1, the matrix is singular",
    "exit, rank 1 exited with code 7, ''",
    "halt, rank 1 exited with code 9, ''",
    "unfinished, rank 1 aborted with code 1, it never said goodbye",
    "desert, rank 1 exited without entering the barrier in which rank 0 waited, ''"
  })
  void oneFailureEndsTheJobAndLeavesNothing(String ending, String cause, String detail)
      throws Exception {
    var result = shell.fabric("run", "-n", "2", RANKS, ending);
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.err()).contains(detail).endsWith("fabric: the job failed: " + cause + "\n");
    assertThat(result.lines()).isNotEmpty().noneMatch(RunTest::isRunning);
    assertThat(shell.leftovers()).isEmpty();
  }

  @Test
  void anMpiRankThatSkipsFinalizeEndsAWaitOnAnySource() throws Exception {
    shell.write(
        "Forgetful.java",
        """
        import mpi.*;
        void main(String[] args) throws Exception {
          MPI.Init(args);
          if (MPI.COMM_WORLD.getRank() == 0) {
            MPI.COMM_WORLD.recv(new int[1], 1, MPI.INT, MPI.ANY_SOURCE, 0);
          }
        }
        """);
    assertThat(shell.fabric("run", "-n", "2", "Forgetful.java").failed().err())
        .contains("Finalize", "the job failed: rank 1");
    assertThat(shell.leftovers()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void ranksEndWithTheirLauncher(boolean killed) throws Exception {
    var run = shell.start("", FABRIC, "run", "-n", "2", RANKS, "wait");
    List<String> ranks = run.awaitLines(2);
    assertThat(shell.leftovers()).isNotEmpty();
    var _ =
        killed ? run.process().toHandle().destroyForcibly() : run.process().toHandle().destroy();
    run.finish().failed();
    Shell.await(() -> ranks.stream().noneMatch(RunTest::isRunning));
    assertThat(shell.leftovers()).isEmpty();
  }

  @Test
  void theMainThreadIsPinnedUnlessOthersHoldTheCores() throws Exception {
    Shell.needs("taskset");
    int cpus = Runtime.getRuntime().availableProcessors();
    assumeTrue(cpus > 1, "pinning shows only with two CPUs");
    shell.write(
        "my programs/pinned.java",
        """
        \uFEFFvoid main() throws Exception {\r
          IO.println(cpus("thread-self").equals(cpus("self")) ? "free" : "pinned");
          IO.println(java.lang.management.ManagementFactory.getGarbageCollectorMXBeans().getFirst().getName());
        }
        String cpus(String who) throws Exception {
          return Files.readAllLines(Path.of("/proc", who, "status")).stream().filter(l -> l.startsWith("Cpus_allowed:")).findFirst().get();
        }
        """);
    assertThat(shell.fabric("run", "-n", "2", "my programs/pinned.java").succeeded().lines())
        .containsExactlyInAnyOrder(
            "pinned", "pinned", "G1 Young Generation", "G1 Young Generation");

    var crowded =
        shell.fabric(
            "reserve",
            "--cores",
            "" + cpus,
            "--tag",
            "other job",
            "env",
            "-u",
            "FABRIC_RESERVATION_TAG",
            FABRIC,
            "run",
            "-n",
            "1",
            "-J-XX:+UseParallelGC",
            "my programs/pinned.java");
    assertThat(crowded.succeeded().lines()).containsExactly("free", "PS MarkSweep");
    assertThat(crowded.err()).contains("the ranks run unpinned", "\"other job\"");
  }

  @Test
  void reserveListsHoldersAndAKilledOneIsFreed() throws Exception {
    var holder = shell.start("", FABRIC, "reserve", "--card", "3:2-5", "--tag", "solver");
    Shell.await(() -> Files.readString(holder.err()).contains("holding"));
    assertThat(shell.fabric("reserve").succeeded().out())
        .containsPattern("3 +2-5 +" + holder.process().pid() + " +solver");
    var refused = shell.fabric("reserve", "--no-wait", "--card", "3", "true");
    assertThat(refused.exitCode()).isEqualTo(1);
    assertThat(refused.err()).contains("\"solver\"", "threads 2-5 of card 3");

    var waiter = shell.start("", FABRIC, "reserve", "--card", "3", "sh", "-c", "exit 42");
    Shell.await(() -> Files.readString(waiter.err()).contains("waiting"));
    holder.process().destroyForcibly();
    assertThat(waiter.finish().exitCode()).isEqualTo(42);
    assertThat(shell.leftovers()).isEmpty();
  }

  @Test
  void aReservationInsideAnotherDoesNotWaitForIt() throws Exception {
    shell
        .fabric("reserve", "--card", "3", FABRIC, "reserve", "--no-wait", "--card", "3:1", "true")
        .succeeded();
  }

  @Test
  void theUsersLogConfigurationWins() throws Exception {
    shell.write(
        "Log.java", "void main() { org.slf4j.LoggerFactory.getLogger(\"app\").warn(\"hot\"); }");
    shell.write(
        "conf/logback.xml",
        """
        <configuration>
          <appender name="out" class="ch.qos.logback.core.ConsoleAppender"><encoder><pattern>mine %msg%n</pattern></encoder></appender>
          <root level="INFO"><appender-ref ref="out"/></root>
        </configuration>
        """);
    assertThat(shell.fabric("run", "-n", "1", "-cp", "conf", "Log.java").succeeded().lines())
        .containsExactly("mine hot");
  }

  /** A zombie that nobody has reaped has no command. */
  private static boolean isRunning(String pid) {
    return ProcessHandle.of(Long.parseLong(pid))
        .flatMap(process -> process.info().command())
        .isPresent();
  }
}
