package io.jfabric.cli.launch;

import static io.jfabric.cli.launch.Shell.CLASS_PATH;
import static io.jfabric.cli.launch.Shell.FABRIC;
import static io.jfabric.cli.launch.Shell.JAVA;
import static io.jfabric.cli.launch.Shell.MPIRUN;

import java.util.ArrayList;
import java.util.List;

/** The ways to start a main class on this host, as two ranks by default. */
enum Start {
  RUN,
  THREADS,
  HYDRA_EXEC,
  HYDRA_JAVA,
  SLURM_PMI2,
  SLURM_PMIX,
  MPIRUN_JAVA,
  MPIRUN_EXEC;

  Shell.Result run(Shell shell, String... program) throws Exception {
    return run(shell, 2, program);
  }

  Shell.Result run(Shell shell, int ranks, String... program) throws Exception {
    String count = Integer.toString(ranks);
    List<String> command =
        new ArrayList<>(
            switch (this) {
              case RUN -> List.of(FABRIC, "run", "-n", count);
              case THREADS -> List.of(FABRIC, "run", "--threads", "-n", count);
              case HYDRA_EXEC -> List.of("mpiexec.hydra", "-n", count, FABRIC, "exec");
              case HYDRA_JAVA ->
                  List.of("mpiexec.hydra", "-pmi-port", "-n", count, JAVA, "-cp", CLASS_PATH);
              case SLURM_PMI2 ->
                  List.of("srun", "--mpi=pmi2", "--overcommit", "-n", count, FABRIC, "exec");
              case SLURM_PMIX ->
                  List.of(
                      "srun", "--mpi=pmix", "--overcommit", "-n", count, JAVA, "-cp", CLASS_PATH);
              case MPIRUN_JAVA ->
                  List.of(MPIRUN, "--oversubscribe", "-n", count, JAVA, "-cp", CLASS_PATH);
              case MPIRUN_EXEC -> List.of(MPIRUN, "--oversubscribe", "-n", count, FABRIC, "exec");
            });
    if (!command.getFirst().equals(FABRIC)) {
      Shell.needs(command.getFirst());
    }
    command.addAll(List.of(program));
    String[] words = command.toArray(String[]::new);
    return words[0].equals("srun") ? shell.runInSlurm(words) : shell.run(words);
  }
}
