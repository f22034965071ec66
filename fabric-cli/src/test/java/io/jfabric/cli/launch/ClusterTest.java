package io.jfabric.cli.launch;

import static io.jfabric.cli.launch.Shell.FABRIC;
import static io.jfabric.cli.launch.Shell.NEIGHBOURS;
import static io.jfabric.cli.launch.Shell.RANKS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real Hydra and real Slurm. */
class ClusterTest extends ShellFixture {
  @ParameterizedTest
  @ValueSource(strings = {"hydra", "mpirun", "pmix"})
  void twoHostsUseSharedMemoryWithinAndTcpBetween(String launcher) throws Exception {
    var result = onTwoHosts(launcher, 4, FABRIC, "exec", NEIGHBOURS);
    assertThat(result.succeeded().lines())
        .containsExactlyInAnyOrder(
            "rank 0 reaches 1 by shm, 2 by tcp, 3 by tcp",
            "rank 1 reaches 0 by shm, 2 by tcp, 3 by tcp",
            "rank 2 reaches 0 by tcp, 1 by tcp, 3 by shm",
            "rank 3 reaches 0 by tcp, 1 by tcp, 2 by shm");
    assertThat(shell.leftovers()).isEmpty();
  }

  /** A value that has to be fetched from another node comes in another dialect first. */
  @ParameterizedTest
  @ValueSource(strings = {"mpirun", "pmix"})
  void pmixFetchesValuesFromAnotherHost(String launcher) throws Exception {
    var result = onTwoHosts(launcher, 2, Shell.JAVA, "-cp", Shell.CLASS_PATH, RANKS, "exchange");
    assertThat(result.succeeded().lines())
        .containsExactlyInAnyOrder("rank 0 of 2 near [0]", "rank 1 of 2 near [1]");
  }

  @Test
  void aValueOutlivesItsRankOnAnotherHost() throws Exception {
    var result = onTwoHosts("mpirun", 2, Shell.JAVA, "-cp", Shell.CLASS_PATH, RANKS, "late");
    assertThat(result.succeeded().lines()).containsExactly("found rank 1");
  }

  @ParameterizedTest
  @EnumSource(names = {"RUN", "MPIRUN_JAVA"})
  void aChildOfARankIsRefusedAndTheJobGoesOn(Start start) throws Exception {
    var result = start.run(shell, RANKS, "parent");
    assertThat(result.succeeded().lines()).containsExactly("the child exited with 1");
    assertThat(result.err()).contains("in a child of a rank, set FABRIC_LAUNCHER=none");
  }

  @Test
  void slurmRunsJobsEndsFailedOnesAndRefusesUnjoinableOnes() throws Exception {
    String steps =
        """
        step() { srun --overcommit -n 2 "$@"; [ $? = 0 ] && echo "step ended well" || echo "step failed"; }
        step --mpi=pmi2 "$0" exec "$1"
        step --mpi=pmi2 "$0" exec "$2" exchange
        step --mpi=pmi2 "$0" exec "$2" exit
        step "$0" exec "$2" exchange
        """;
    var result = shell.runInSlurm("bash", "-c", steps, FABRIC, NEIGHBOURS, RANKS);
    assertThat(result.succeeded().lines())
        .as(result.err())
        .contains(
            "rank 0 reaches 1 by shm",
            "rank 1 reaches 0 by shm",
            "rank 0 of 2 near [0, 1]",
            "rank 1 of 2 near [0, 1]")
        .filteredOn(line -> line.startsWith("step"))
        .containsExactly("step ended well", "step ended well", "step failed", "step failed");
    assertThat(result.err())
        .contains(
            "rank 1 exited with code 7",
            "srun --mpi=pmi2 -n 2 ./fabric exec " + RANKS + " exchange");
  }

  @ParameterizedTest
  @ValueSource(strings = {"script", "plain"})
  void hydraRanksExchangeValues(String start) throws Exception {
    assertThat(hydra(start, "exchange").succeeded().lines())
        .containsExactlyInAnyOrder("rank 0 of 2 near [0, 1]", "rank 1 of 2 near [0, 1]");
  }

  @ParameterizedTest
  @CsvSource({
    "script, halt, rank 1 exited with code 9",
    "script, abort, rank 1 aborted the job: the mesh is inverted",
    "plain, throw, the matrix is singular",
    "plain, exit, rank 1 aborted the job: the rank exited with code 7",
    "plain, unfinished, rank 1 aborted the job: it never said goodbye"
  })
  void oneFailureEndsHydrasJob(String start, String ending, String cause) throws Exception {
    assertThat(hydra(start, ending).failed().err()).contains(cause);
  }

  @Test
  void rankZeroReadsAFileOrTheLaunchersInput() throws Exception {
    Shell.needs("mpiexec.hydra");
    shell.write("my input", "filed");
    var filed =
        shell.run(
            "mpiexec.hydra",
            "-n",
            "2",
            FABRIC,
            "exec",
            "--stdin",
            "my input",
            "-J-Dcolour=red",
            RANKS,
            "describe",
            "",
            "a b");
    assertThat(filed.succeeded().lines())
        .containsExactlyInAnyOrder(
            "0 read filed with [, a b] and red", "1 read  with [, a b] and red");
    var piped =
        shell
            .start("piped", "mpiexec.hydra", "-n", "1", FABRIC, "exec", RANKS, "describe")
            .finish();
    assertThat(piped.succeeded().lines()).containsExactly("0 read piped with [] and null");
  }

  @Test
  void anUnwrappedDescriptorIsRefusedWithTheCommandThatWorks() throws Exception {
    Shell.needs("mpiexec.hydra");
    var result =
        shell.run(
            "mpiexec.hydra", "-n", "2", Shell.JAVA, "-cp", Shell.CLASS_PATH, RANKS, "exchange");
    assertThat(result.failed().err()).contains("mpiexec.hydra -n 2 ./fabric exec PROGRAM");
  }

  @Test
  void execWorksWithoutTheScript() throws Exception {
    Shell.needs(Shell.MPIRUN);
    var result =
        shell.run(
            Shell.MPIRUN,
            "--oversubscribe",
            "-n",
            "2",
            Shell.JAVA,
            "-cp",
            Shell.CLASS_PATH,
            "io.jfabric.cli.Main",
            "exec",
            RANKS,
            "describe",
            "a b");
    assertThat(result.succeeded().lines())
        .containsExactlyInAnyOrder("0 read  with [a b] and null", "1 read  with [a b] and null");
  }

  @Test
  void withNoLauncherExecIsAJobOfOne() throws Exception {
    assertThat(shell.fabric("exec", NEIGHBOURS).succeeded().lines())
        .containsExactly("rank 0 is alone");
    assertThat(shell.leftovers()).isEmpty();
    assertThat(shell.fabric("exec", "--help").succeeded().out()).startsWith("Usage: fabric exec");
    assertThat(shell.fabric("exec", "Absent.java").exitCode()).isEqualTo(2);
  }

  private Shell.Result onTwoHosts(String launcher, int ranks, String... program) throws Exception {
    String each = Integer.toString(ranks / 2);
    List<String> command = new ArrayList<>();
    switch (launcher) {
      case "hydra" ->
          command.addAll(
              List.of(
                  "mpiexec.hydra",
                  "-launcher-exec",
                  "/run/bin/ssh",
                  "-hosts",
                  "east,west",
                  "-ppn",
                  each));
      case "mpirun" -> {
        command.addAll(
            List.of(Shell.MPIRUN, "--bind-to", "none", "--host", "east:" + each + ",west:" + each));
        shell.environment.keySet().stream()
            .filter(name -> name.matches("(FABRIC|JAVA)_.*"))
            .forEach(name -> command.addAll(List.of("-x", name)));
      }
      default ->
          command.addAll(
              List.of(
                  "srun",
                  "--mpi=" + launcher,
                  "--overcommit",
                  "-N",
                  "2",
                  "--ntasks-per-node",
                  each));
    }
    Shell.needs(command.getFirst());
    command.addAll(List.of("-n", Integer.toString(ranks)));
    String[] words = Shell.concat(command, program);
    return shell.runOnTwoHosts(words[0].equals("srun") ? shell.inSlurm(words) : words);
  }

  private Shell.Result hydra(String start, String task) throws Exception {
    return (start.equals("script") ? Start.HYDRA_EXEC : Start.HYDRA_JAVA)
        .run(shell, 2, RANKS, task);
  }
}
