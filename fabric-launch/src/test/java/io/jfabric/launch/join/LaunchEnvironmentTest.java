package io.jfabric.launch.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.FabricException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LaunchEnvironmentTest {
  @ParameterizedTest
  @CsvSource({
    "SLURM_JOB_ID=7 SLURM_NTASKS=8, NONE",
    "SLURM_JOB_ID=7 SLURM_STEP_NUM_TASKS=1 PMIX_RANK=0, NONE",
    "SLURM_STEP_NUM_TASKS=8 FABRIC_LAUNCHER=None, NONE",
    "PMI_FD=6 PMI_SIZE=1, NONE",
    "PMI_FD=0 PMI_SIZE=4, STANDARD_INPUT",
    "PMI_PORT=localhost:1 PMI_ID=2 SLURM_STEP_NUM_TASKS=2, PORT",
    "PMIX_SERVER_URI21=u PMIX_RANK=0 SLURM_STEP_NUM_TASKS=2, PMIX",
    "PMIX_SERVER_URI21=u PMIX_RANK=0, PMIX",
    "PMIX_SERVER_URI21=u PMIX_RANK=0 OMPI_COMMAND=java OMPI_COMM_WORLD_SIZE=4 PMI_FD=6 PMI_SIZE=1, PMIX",
    "FABRIC_PMI_SOCKET=s SLURM_STEP_NUM_TASKS=2, SOCKET"
  })
  void findsHowToJoin(String variables, LaunchEnvironment.Form form) {
    assertThat(launch(variables).form("App.java")).isEqualTo(form);
  }

  @ParameterizedTest
  @CsvSource({
    "SLURM_JOB_ID=7 SLURM_STEP_NUM_TASKS=8, srun --mpi=pmi2 -n 8 ./fabric exec App.java",
    "SLURM_JOB_ID=7 SLURM_STEP_NUM_TASKS=8 PMIX_RANK=3, names no PMIx server",
    "OMPI_COMM_WORLD_SIZE=4, mpiexec.hydra -n 4 ./fabric exec App.java",
    "PMIX_RANK=0, mpiexec.hydra -n RANKS",
    "PMI_FD=6 PMI_SIZE=4, PMI_FD",
    "PMI_FD=6 PMI_SIZE=4 PMIX_SERVER_URI21=u PMIX_RANK=0, PMI_FD",
    "PMI_RANK=0, the launcher that set PMI_RANK",
    "PALS_RANKID=0, the launcher that set PALS_RANKID",
    "ALPS_APP_PE=1 SLURM_STEP_NUM_TASKS=1, one of several tasks",
    "MV2_COMM_WORLD_SIZE=2, one of 2 tasks",
    "PMI_SIZE=four, PMI_SIZE is \"four\""
  })
  void refusesToRunManyJobsOfOne(String variables, String message) {
    assertThatThrownBy(() -> launch(variables).checkJoinable("App.java"))
        .isInstanceOf(FabricException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({"0, 4", "1, 4", "2, 3", "3, 16"})
  void readsSlurmsTasksPerNode(int node, int tasks) {
    assertThat(
            launch("SLURM_STEP_TASKS_PER_NODE=4(x2),3,16(x5) SLURM_NODEID=" + node).ranksOnHost())
        .isEqualTo(tasks);
  }

  @Test
  void mpirunInsideSlurmKnowsItsOwnRanksOnTheHost() {
    assertThat(
            launch("SLURM_STEP_TASKS_PER_NODE=1(x2) OMPI_COMM_WORLD_LOCAL_SIZE=16").ranksOnHost())
        .isEqualTo(16);
  }

  private static LaunchEnvironment launch(String variables) {
    return new LaunchEnvironment(
        Stream.of(variables.split(" "))
            .map(pair -> pair.split("="))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])));
  }
}
