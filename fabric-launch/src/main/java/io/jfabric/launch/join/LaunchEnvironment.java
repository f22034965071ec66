package io.jfabric.launch.join;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.internal.Text;
import io.jfabric.launch.pmi.PmiListener;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the variables that launchers set say about this process. */
public final class LaunchEnvironment {
  /** The Unix socket of our own launcher, which stands where Hydra has {@code PMI_PORT}. */
  static final String SOCKET = PmiListener.SOCKET_VARIABLE;

  private static final String OVERRIDE = "FABRIC_LAUNCHER";
  private static final Pattern TASKS_ON_NODES = Pattern.compile("(\\d{1,9})(?:\\(x(\\d{1,9})\\))?");

  private final Map<String, String> variables;

  enum Form {
    NONE,
    SOCKET,
    PORT,
    STANDARD_INPUT
  }

  public LaunchEnvironment(Map<String, String> variables) {
    this.variables = variables;
  }

  /** Whether a variable would make a child take itself for a rank of its parent's job. */
  public static boolean isLaunchVariable(String name) {
    return name.startsWith("PMI_") || name.equals(OVERRIDE);
  }

  /** What Open MPI tells its ranks, which many programs and scripts read. */
  public static Map<String, String> openMpiVariables(
      int rank, int size, int localRank, int localSize) {
    return Map.of(
        "OMPI_COMM_WORLD_RANK", Integer.toString(rank),
        "OMPI_COMM_WORLD_SIZE", Integer.toString(size),
        "OMPI_COMM_WORLD_LOCAL_RANK", Integer.toString(localRank),
        "OMPI_COMM_WORLD_LOCAL_SIZE", Integer.toString(localSize));
  }

  /**
   * Checks that this process is alone or can join its job.
   *
   * @param program the program and its arguments, for the command that the error recommends
   */
  public void checkJoinable(String program) {
    var _ = form(program);
  }

  Form form(String program) {
    if ("none".equalsIgnoreCase(variables.get(OVERRIDE))) {
      return Form.NONE;
    } else if (variables.containsKey(SOCKET)) {
      return Form.SOCKET;
    } else if ("0".equals(variables.get("PMI_FD"))) {
      return Form.STANDARD_INPUT;
    } else if (variables.containsKey("PMI_PORT") && variables.containsKey("PMI_ID")) {
      return Form.PORT;
    }
    int tasks = firstNumber(0, "PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS");
    if (tasks > 1 || (tasks == 0 && variables.containsKey("PMIX_RANK"))) {
      throw cannotJoin(tasks, program);
    }
    return Form.NONE;
  }

  /** The rank, if it is known before joining. Hydra's ids in the port form are ranks. */
  public int rank() {
    return firstNumber(0, "PMI_RANK", "PMI_ID");
  }

  /** How many ranks the launcher starts on this host. */
  public int ranksOnHost() {
    int hydra = firstNumber(0, "MPI_LOCALNRANKS");
    if (hydra > 0) {
      return hydra;
    }
    // Slurm writes 4(x2),3 for two nodes of four tasks and one of three.
    Matcher nodes = TASKS_ON_NODES.matcher(variables.getOrDefault("SLURM_STEP_TASKS_PER_NODE", ""));
    long nodesBefore = firstNumber(0, "SLURM_NODEID");
    while (nodes.find()) {
      nodesBefore -= nodes.group(2) == null ? 1 : Integer.parseInt(nodes.group(2));
      if (nodesBefore < 0) {
        return Math.max(1, Integer.parseInt(nodes.group(1)));
      }
    }
    return 1;
  }

  /** The CPUs that the job's ranks on this host have between them, if the launcher says. */
  public int cpusOnHost(int otherwise) {
    return firstNumber(otherwise, "SLURM_CPUS_ON_NODE");
  }

  @Nullable String find(String name) {
    return variables.get(name);
  }

  String text(String name) {
    String value = variables.get(name);
    if (value == null) {
      throw new FabricException(ErrorCode.EINVAL, "the launcher did not set " + name);
    }
    return value;
  }

  int number(String name) {
    String value = text(name).strip();
    if (!value.matches("\\d{1,9}")) {
      throw new FabricException(
          ErrorCode.EINVAL,
          name + " is \"" + Text.shown(value) + "\", but a launcher sets it to a number");
    }
    return Integer.parseInt(value);
  }

  private int firstNumber(int otherwise, String... names) {
    return Stream.of(names)
        .filter(variables::containsKey)
        .findFirst()
        .map(this::number)
        .orElse(otherwise);
  }

  private FabricException cannotJoin(int tasks, String program) {
    String why;
    if (variables.containsKey("PMI_FD")) {
      why = "Java cannot take over the descriptor PMI_FD by itself";
    } else if (variables.containsKey("PMIX_RANK")
        || variables.containsKey("OMPI_COMM_WORLD_SIZE")) {
      why = "its launcher speaks PMIx, not PMI-1";
    } else {
      why = "its launcher offers no PMI-1";
    }
    boolean slurm =
        variables.containsKey("SLURM_JOB_ID") && !variables.containsKey("MPI_LOCALNRANKS");
    return new FabricException(
        ErrorCode.EINVAL,
        "this process is one of "
            + (tasks > 1 ? tasks : "several")
            + " tasks but cannot join the others, because "
            + why
            + ". Start them with: "
            + (slurm ? "srun --mpi=pmi2" : "mpiexec.hydra")
            + " -n "
            + (tasks > 1 ? tasks : "RANKS")
            + " ./fabric exec "
            + program
            + " (or set "
            + OVERRIDE
            + "=none to run each as a job of its own)");
  }
}
