package io.jfabric.cli.launch;

import static io.jfabric.cli.launch.Shell.FABRIC;
import static io.jfabric.cli.launch.Shell.MPI_RANKS;
import static io.jfabric.cli.launch.Shell.RANKS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds from a rank's start to its end, under every launcher. */
class LifeCycleTest extends ShellFixture {
  @ParameterizedTest
  @EnumSource(names = {"RUN", "THREADS", "HYDRA_JAVA", "SLURM_PMI2", "MPIRUN_JAVA"})
  void finalizeInAShutdownHookMayTakeAnyTime(Start start) throws Exception {
    assertThat(start.run(shell, MPI_RANKS, "hook").succeeded().lines())
        .containsExactlyInAnyOrder("rank 0 finalized", "rank 1 finalized");
  }

  /** The JDK's thread that waits for a child would hold up the JVM's exit. */
  @ParameterizedTest
  @EnumSource(names = {"HYDRA_JAVA", "MPIRUN_EXEC"})
  void aRankKeepsNoChildProcess(Start start) throws Exception {
    assertThat(start.run(shell, MPI_RANKS, "children").succeeded().lines())
        .containsExactlyInAnyOrder("rank 0 has no child", "rank 1 has no child");
  }

  @ParameterizedTest
  @EnumSource
  void aRankThatSkipsFinalizeFailsTheJob(Start start) throws Exception {
    assertThat(start.run(shell, MPI_RANKS, "return").failed().err())
        .contains("rank 1 aborted the job: the rank ended without calling MPI.Finalize()");
  }

  @ParameterizedTest
  @EnumSource
  void aValueCanBeLookedUpDuringABarrier(Start start) throws Exception {
    assertThat(start.run(shell, RANKS, "lookup").succeeded().lines())
        .containsExactly("found rank 1");
  }

  @ParameterizedTest
  @CsvSource({
    "MPIRUN_JAVA, throw, the matrix is singular",
    "MPIRUN_JAVA, abort, rank 1 aborted the job",
    "MPIRUN_JAVA, exit, rank 1 aborted the job: the rank exited with code 7",
    "MPIRUN_JAVA, kill, signal 9",
    "MPIRUN_EXEC, throw, the matrix is singular",
    "SLURM_PMIX, throw, the matrix is singular",
    "SLURM_PMIX, abort, rank 1 aborted the job",
    "SLURM_PMIX, exit, rank 1 aborted the job: the rank exited with code 7",
    "SLURM_PMIX, kill, Killed",
    "SLURM_PMI2, throw, the matrix is singular",
    "SLURM_PMI2, kill, rank 1 exited with code 137",
    "HYDRA_EXEC, kill, rank 1 exited with code 137",
    "HYDRA_JAVA, throw, the matrix is singular"
  })
  void aFailureEndsAnotherLaunchersJobAndLeavesNothing(Start start, String ending, String cause)
      throws Exception {
    assertThat(start.run(shell, MPI_RANKS, ending).failed().err()).contains(cause);
    Shell.await(() -> shell.leftovers().isEmpty());
  }

  @ParameterizedTest
  @EnumSource(names = {"RUN", "HYDRA_EXEC", "SLURM_PMI2", "MPIRUN_EXEC"})
  void ranksGetOpenMpisVariablesAndAShareOfTheHeap(Start start) throws Exception {
    assertThat(start.run(shell, RANKS, "variables").succeeded().lines())
        .containsExactlyInAnyOrder("0 has [0, 2, 0, 2] and 12.5%", "1 has [1, 2, 1, 2] and 12.5%");
  }

  @ParameterizedTest
  @CsvSource({
    "halt0, rank 1 aborted with code 1",
    "halt, rank 1 exited with code 9",
    "exit, rank 1 exited with code 7",
    "kill, rank 1 exited with code 137"
  })
  void theLauncherNamesTheRankThatWentFirst(String ending, String cause) throws Exception {
    assertThat(Start.RUN.run(shell, MPI_RANKS, ending).failed().err().lines().toList().getLast())
        .startsWith("fabric: the job failed: " + cause);
    assertThat(shell.leftovers()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 4, 10, 63, 99, 255, 1000})
  void theLaunchersDescriptorMayHaveAnyNumber(int number) throws Exception {
    Shell.needs("mpiexec.hydra");
    String renumber =
        """
        [ $PMI_FD = $0 ] || eval "exec $0<&$PMI_FD $PMI_FD<&-"
        PMI_FD=$0 exec "$@"
        """;
    var job =
        shell.start(
            "piped",
            "mpiexec.hydra",
            "-n",
            "1",
            "bash",
            "-c",
            renumber,
            "" + number,
            FABRIC,
            "exec",
            RANKS,
            "describe");
    assertThat(job.finish().succeeded().lines()).containsExactly("0 read piped with [] and null");
  }
}
