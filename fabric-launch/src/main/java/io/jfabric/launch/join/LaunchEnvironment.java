package io.jfabric.launch.join;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.internal.Text;
import io.jfabric.launch.pmi.PmiListener;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the variables that launchers set say about this process. */
public final class LaunchEnvironment {
  /** Tells a spawned rank the index of its command, and after a space what its parent said. */
  public static final String ORIGIN = "FABRIC_SPAWNED";

  /** The Unix socket of our own launcher, which stands where Hydra has {@code PMI_PORT}. */
  static final String SOCKET = PmiListener.SOCKET_VARIABLE;

  /** Where a PMIx server listens for clients of the dialect {@code v21}. */
  static final String PMIX_SERVER = "PMIX_SERVER_URI21";

  /** Those of Hydra or Slurm's PMI-1, Open MPI, MVAPICH, Flux, IBM's two launchers, and srun. */
  private static final List<String> SIZES =
      List.of(
          "PMI_SIZE",
          "OMPI_COMM_WORLD_SIZE",
          "MV2_COMM_WORLD_SIZE",
          "FLUX_JOB_SIZE",
          "JSM_NAMESPACE_SIZE",
          "MP_PROCS",
          "SLURM_STEP_NUM_TASKS");

  /** Ranks that may come without a size; the last two are from Cray's launchers. */
  private static final List<String> RANKS =
      List.of(
          "PMI_RANK", "PMI_ID", "PMIX_RANK", "OMPI_COMM_WORLD_RANK", "PALS_RANKID", "ALPS_APP_PE");

  private static final String OVERRIDE = "FABRIC_LAUNCHER";
  private static final String TASKS_ON_NODES = "(\\d{1,9})(?:\\(x(\\d{1,9})\\))?";

  private final Map<String, String> variables;

  enum Form {
    NONE,
    SOCKET,
    PORT,
    STANDARD_INPUT,
    PMIX
  }

  public LaunchEnvironment(Map<String, String> variables) {
    this.variables = variables;
  }

  /** Whether a variable would make a child take itself for a rank of its parent's job. */
  public static boolean isLaunchVariable(String name) {
    return name.startsWith("PMI_")
        || name.startsWith("PMIX_")
        || name.equals(OVERRIDE)
        || name.equals(ORIGIN);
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
    int tasks = size();
    if (tasks == 1 && rank() == 0) {
      return Form.NONE;
    } else if (variables.containsKey(PMIX_SERVER)
        && (isUnderMpirun() || !variables.containsKey("PMI_FD"))) {
      return Form.PMIX;
    } else if (tasks > 1 || firstPresent(RANKS) != null) {
      throw cannotJoin(tasks, program);
    }
    return Form.NONE;
  }

  /** Whether a launcher started this process, even as its only task. */
  public boolean isLaunched() {
    return form("PROGRAM") != Form.NONE
        || (size() > 0 && !"none".equalsIgnoreCase(variables.get(OVERRIDE)));
  }

  /** The rank, if it is known before joining. Hydra's ids in the port form are ranks. */
  public int rank() {
    return firstNumber(0, isUnderMpirun() ? List.of("PMIX_RANK") : RANKS);
  }

  /** Open MPI's variables for the rank that this process is, as far as its launcher tells. */
  public Map<String, String> openMpiVariables() {
    if (form("PROGRAM") == Form.NONE) {
      // Independent tasks may tell themselves apart by what their launcher has set.
      return variables.containsKey("OMPI_COMM_WORLD_RANK")
          ? Map.of()
          : openMpiVariables(0, 1, 0, 1);
    }
    int localRank =
        firstNumber(
            0,
            List.of(
                "MPI_LOCALRANKID",
                "OMPI_COMM_WORLD_LOCAL_RANK",
                "PALS_LOCAL_RANKID",
                "SLURM_LOCALID"));
    Map<String, String> known =
        new HashMap<>(openMpiVariables(rank(), size(), localRank, ranksOnHost()));
    known.remove("OMPI_COMM_WORLD_SIZE", "0");
    return known;
  }

  /** How many ranks the launcher starts on this host. */
  public int ranksOnHost() {
    // Before Slurm's, since the other launchers also run inside its allocations.
    int told =
        firstNumber(0, List.of("MPI_LOCALNRANKS", "OMPI_COMM_WORLD_LOCAL_SIZE", "PALS_LOCAL_SIZE"));
    if (told > 0) {
      return told;
    }
    // Slurm writes 4(x2),3 for two nodes of four tasks and one of three.
    Matcher nodes =
        Pattern.compile(TASKS_ON_NODES)
            .matcher(variables.getOrDefault("SLURM_STEP_TASKS_PER_NODE", ""));
    long nodesBefore = firstNumber(0, List.of("SLURM_NODEID"));
    while (nodes.find()) {
      nodesBefore -= nodes.group(2) == null ? 1 : Integer.parseInt(nodes.group(2));
      if (nodesBefore < 0) {
        return Math.max(1, Integer.parseInt(nodes.group(1)));
      }
    }
    return 1;
  }

  /**
   * Open MPI 5 fetches a value from its owner's host, and never answers once the ranks there have
   * ended.
   */
  boolean losesValuesOfEndedRanks() {
    return variables.containsKey("PRTE_LAUNCHED") && ranksOnHost() < size();
  }

  /** The CPUs that the job's ranks on this host have between them, if the launcher says. */
  public int cpusOnHost(int otherwise) {
    return firstNumber(otherwise, List.of("SLURM_CPUS_ON_NODE"));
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

  /** Its daemons may have been started by srun, whose variables then say nothing about us. */
  private boolean isUnderMpirun() {
    return variables.containsKey("OMPI_COMMAND")
        && variables.containsKey("PMIX_RANK")
        && !variables.containsKey("MPI_LOCALNRANKS");
  }

  /** 0 if the launcher does not tell. */
  private int size() {
    return firstNumber(0, isUnderMpirun() ? List.of("OMPI_COMM_WORLD_SIZE") : SIZES);
  }

  private int firstNumber(int otherwise, List<String> names) {
    String name = firstPresent(names);
    return name == null ? otherwise : number(name);
  }

  private @Nullable String firstPresent(List<String> names) {
    for (String name : names) {
      if (variables.containsKey(name)) {
        return name;
      }
    }
    return null;
  }

  private FabricException cannotJoin(int tasks, String program) {
    String why;
    if (variables.containsKey("PMI_FD")) {
      why = "Java cannot take over the descriptor PMI_FD by itself";
    } else if (variables.containsKey("PMIX_RANK")) {
      why = "the launcher names no PMIx server in " + PMIX_SERVER;
    } else {
      why =
          "the launcher that set "
              + firstPresent(tasks > 1 ? SIZES : RANKS)
              + " offers neither PMIx nor PMI-1";
    }
    String rest = " -n " + (tasks > 1 ? tasks : "RANKS") + " ./fabric exec " + program;
    String command;
    if (variables.containsKey("SLURM_JOB_ID") && !variables.containsKey("MPI_LOCALNRANKS")) {
      command = "srun --mpi=pmi2" + rest + ", or --mpi=pmix";
    } else if (variables.containsKey("PMI_FD")) {
      command = "mpiexec.hydra" + rest + ", or give mpiexec.hydra the option -pmi-port";
    } else {
      command =
          "mpiexec.hydra"
              + rest
              + ", or Open MPI's mpirun, or this launcher's option for PMIx, or ./fabric run --hostfile FILE";
    }
    return new FabricException(
        ErrorCode.EINVAL,
        "this process is one of "
            + (tasks > 1 ? tasks : "several")
            + " tasks but cannot join the others, because "
            + why
            + ". Start them with: "
            + command
            + " (or set "
            + OVERRIDE
            + "=none to run each as a job of its own)");
  }
}
