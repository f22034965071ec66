package io.jfabric.cli.launch;

import static io.jfabric.cli.launch.Shell.CLASS_PATH;
import static io.jfabric.cli.launch.Shell.FABRIC;
import static io.jfabric.cli.launch.Shell.JAVA;
import static io.jfabric.cli.launch.Shell.MPI_RANKS;
import static io.jfabric.cli.launch.Shell.RANKS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ranks as threads: {@code fabric run --threads}, and a program that starts its own. */
class ThreadsTest extends ShellFixture {
  @Test
  void eachRankHasItsOwnStaticsOutputAndExit() throws Exception {
    shell.write(
        "Own.java",
        """
        import mpi.*;
        static int calls;
        void main(String[] args) throws Exception {
          MPI.Init(args);
          calls++;
          IO.print("calls ");
          long[] pid = {ProcessHandle.current().pid()};
          MPI.COMM_WORLD.bcast(pid, 1, MPI.LONG, 0);
          int rank = ForkJoinPool.commonPool().submit(() -> MPI.COMM_WORLD.getRank()).get();
          IO.println(calls + " in rank " + rank + ", one JVM: " + (pid[0] == ProcessHandle.current().pid()));
          MPI.Finalize();
          if (rank == 0) System.exit(0);
          new Thread(() -> { LockSupport.parkNanos(500_000_000); IO.print("late"); }).start();
        }
        """);
    var result = shell.fabric("run", "--threads", "-n", "3", "--prefix", "Own.java");
    assertThat(result.succeeded().lines())
        .containsExactlyInAnyOrder(
            "[0] calls 1 in rank 0, one JVM: true",
            "[1] calls 1 in rank 1, one JVM: true",
            "[2] calls 1 in rank 2, one JVM: true",
            "[1] late",
            "[2] late");
    assertThat(shell.leftovers()).isEmpty();
  }

  @Test
  void everyRankMayBlockATaskOfTheCommonPool() throws Exception {
    shell.write(
        "Tasks.java",
        """
        import mpi.*;
        void main(String[] args) throws Exception {
          MPI.InitThread(args, MPI.THREAD_MULTIPLE);
          CompletableFuture.runAsync(() -> {
            try { MPI.COMM_WORLD.barrier(); } catch (Exception e) { throw new Error(e); } }).get(20, TimeUnit.SECONDS);
          MPI.Finalize();
        }
        """);

    Start.THREADS.run(shell, 4, "-J-XX:ActiveProcessorCount=2", "Tasks.java").succeeded();
  }

  @Test
  void whatAFuturesTimerStartsActsForItsOwnRank() throws Exception {
    shell.write(
        "Late.java",
        """
        void main() {
          var late = new CompletableFuture<Integer>();
          var said = late.whenComplete((_, e) -> IO.println(io.jfabric.Job.current().rank() + " " + e));
          late.orTimeout(1, TimeUnit.MILLISECONDS);
          said.exceptionally(_ -> 0).join();
        }
        """);

    assertThat(Start.THREADS.run(shell, 2, "--prefix", "Late.java").succeeded().lines())
        .containsExactlyInAnyOrder(
            "[0] 0 java.util.concurrent.TimeoutException",
            "[1] 1 java.util.concurrent.TimeoutException");
  }

  @Test
  void rankZeroGetsTheInputAndAllGetArgumentsAndOptions() throws Exception {
    var run =
        shell.start(
            "hello",
            FABRIC,
            "run",
            "--threads",
            "-n",
            "2",
            "-J-Dcolour=red",
            RANKS,
            "describe",
            "a b");
    assertThat(run.finish().succeeded().lines())
        .containsExactlyInAnyOrder("0 read hello with [a b] and red", "1 read  with [a b] and red");
  }

  @Test
  void theProviderIsLocalUnlessAnotherIsChosen() throws Exception {
    assertThat(Start.THREADS.run(shell, Shell.NEIGHBOURS).succeeded().lines())
        .contains("rank 0 reaches 1 by local");
    shell.environment.put("FABRIC_PROVIDER", "shm");
    assertThat(Start.THREADS.run(shell, Shell.NEIGHBOURS).succeeded().lines())
        .contains("rank 0 reaches 1 by shm");
    assertThat(Start.THREADS.run(shell, "--provider", "TCP", Shell.NEIGHBOURS).succeeded().lines())
        .contains("rank 0 reaches 1 by tcp");
    assertThat(Start.RUN.run(shell, "--provider", "local", Shell.NEIGHBOURS).failed().err())
        .contains("add --threads");
  }

  @Test
  void ranksExchangeLongValuesAndShareAKey() throws Exception {
    assertThat(Start.THREADS.run(shell, RANKS, "exchange").succeeded().lines())
        .containsExactlyInAnyOrder("rank 0 of 2 near [0, 1]", "rank 1 of 2 near [0, 1]");
  }

  @ParameterizedTest
  @CsvSource({
    "throw, rank 1 aborted with code 1, the matrix is singular",
    "exit, rank 1 exited with code 7, ''",
    "halt, rank 1 exited with code 9, ''",
    "abort, rank 1 aborted with code 5, the mesh is inverted",
    "desert, rank 1 exited without entering the barrier in which rank 0 waited, ''"
  })
  void oneFailureEndsTheJobAndLeavesNothing(String ending, String cause, String detail)
      throws Exception {
    var result = Start.THREADS.run(shell, RANKS, ending);
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.err()).contains(detail).endsWith("fabric: the job failed: " + cause + "\n");
    assertThat(shell.leftovers()).isEmpty();
  }

  @Test
  void aSignalRunsEveryRanksHooksAndEndsTheJob() throws Exception {
    shell.write(
        "Waits.java",
        """
        void main() throws Exception {
          int rank = io.jfabric.Job.current().rank();
          Runtime.getRuntime().addShutdownHook(new Thread(() -> IO.println("hook " + rank)));
          IO.println("ready");
          Thread.sleep(Duration.ofHours(1));
        }
        """);
    var run = shell.start("", FABRIC, "run", "--threads", "-n", "2", "Waits.java");
    run.awaitLines(2);
    run.process().toHandle().destroy();
    var result = run.finish().failed();
    assertThat(result.lines()).containsExactlyInAnyOrder("ready", "ready", "hook 0", "hook 1");
    assertThat(result.err()).doesNotContain("System.exit");
    assertThat(shell.leftovers()).isEmpty();
  }

  @Test
  void onePropertyMakesRanksOfAPlainProgram() throws Exception {
    var result = shell.run(JAVA, "-Dfabric.ranks=3", "-cp", CLASS_PATH, MPI_RANKS, "sum");
    assertThat(result.succeeded().lines())
        .containsExactlyInAnyOrder("rank 0 of 3 has 6", "rank 1 of 3 has 6", "rank 2 of 3 has 6");
    result =
        shell.run(JAVA, "-Dfabric.ranks=1", "-cp", CLASS_PATH, RANKS, "describe", "a b", "", "c");
    assertThat(result.succeeded().lines()).containsExactly("0 read  with [a b, , c] and null");
    assertThat(
            shell
                .run(JAVA, "-Dfabric.ranks=many", "-cp", CLASS_PATH, RANKS, "describe")
                .failed()
                .err())
        .contains("fabric.ranks is \"many\"");
  }

  @Test
  void oneLineMakesRanksUnlessALauncherHasMadeThem() throws Exception {
    shell.write(
        "Ide.java",
        """
        void main(String[] args) {
          io.jfabric.run.Launcher.asRanks(3, args);
          IO.println(args[0] + io.jfabric.Job.current().size());
        }
        """);
    assertThat(shell.run(JAVA, "-cp", CLASS_PATH, "Ide.java", "of ").succeeded().lines())
        .containsExactly("of 3", "of 3", "of 3");
    for (String launcher : new String[] {"run", "sim"}) {
      assertThat(shell.fabric(launcher, "-n", "1", "Ide.java", "of ").succeeded().lines())
          .containsExactly("of 1");
    }
  }
}
