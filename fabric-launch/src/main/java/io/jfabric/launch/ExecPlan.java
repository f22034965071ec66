package io.jfabric.launch;

import io.jfabric.FabricException;
import io.jfabric.launch.cores.Cores;
import io.jfabric.launch.host.RankCommand;
import io.jfabric.launch.join.LaunchEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The command for the rank that another launcher means this process to be. */
public final class ExecPlan {
  private final LaunchEnvironment launch = new LaunchEnvironment(System.getenv());

  /**
   * Checks that this task can join its fellows.
   *
   * @throws FabricException with the command that works, if it cannot
   */
  public ExecPlan(String programAndArguments) {
    launch.checkJoinable(programAndArguments);
  }

  /** The variables to set for the rank. */
  public Map<String, String> environment() {
    return launch.openMpiVariables();
  }

  /**
   * The command without the program's arguments. The rank deletes what was compiled for it.
   *
   * @param input what rank 0 reads as standard input, if not the launcher's
   */
  public List<String> words(Program program, List<String> jvmOptions, @Nullable Path input)
      throws IOException {
    Map<String, String> properties = new TreeMap<>();
    program.compiledJar().ifPresent(jar -> properties.put(RankMain.OWN_JAR, jar.toString()));
    if (launch.rank() != 0) {
      properties.put(RankMain.INPUT, "");
    } else if (input != null) {
      if (!Files.isReadable(input) || Files.isDirectory(input)) {
        throw new IllegalArgumentException("cannot read the input file " + input.toAbsolutePath());
      }
      properties.put(RankMain.INPUT, input.toString());
    } else if ("0".equals(System.getenv("PMI_FD"))) {
      properties.put(RankMain.INPUT, System.getenv().getOrDefault("FABRIC_MOVED_STDIN", ""));
    }
    int ranks = launch.ranksOnHost();
    int cpus =
        Math.min(
            launch.cpusOnHost(Cores.countOnHost()) / ranks,
            Runtime.getRuntime().availableProcessors());
    RankCommand command =
        RankMain.command(
            program,
            jvmOptions,
            List.of(),
            AotCache.forRanks(program, jvmOptions, System.getenv()));
    return program
        .compiledJar()
        .map(command::ledBy)
        .orElse(command)
        .words(ranks, cpus, System.getenv(), properties);
  }
}
