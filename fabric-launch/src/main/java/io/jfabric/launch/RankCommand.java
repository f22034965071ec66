package io.jfabric.launch;

import io.jfabric.FabricException;
import io.jfabric.launch.pmi.LaunchEnvironment;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code java} command that starts one rank of a program. */
public final class RankCommand {
  private static final double DEFAULT_MAX_HEAP_PERCENT = 25;
  private static final double DEFAULT_INITIAL_HEAP_PERCENT = 1.5625;
  private static final List<String> OPTION_VARIABLES =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  private final Program program;
  private final List<String> jvmOptions;
  private final List<String> arguments;
  private final String classPath;

  public RankCommand(Program program, List<String> jvmOptions, List<String> arguments)
      throws IOException {
    this.program = program;
    this.jvmOptions = List.copyOf(jvmOptions);
    this.arguments = List.copyOf(arguments);
    this.classPath = joined(program.wholeClassPath());
  }

  /**
   * Throws {@link FabricException}, with the command that works, if this task cannot join its
   * fellows.
   */
  public static void checkJoinable(String programAndArguments) {
    new LaunchEnvironment(System.getenv()).checkJoinable(programAndArguments);
  }

  /**
   * The command for the rank that Slurm or Hydra means this process to be. That rank deletes what
   * was compiled for it.
   *
   * @param input what rank 0 reads as standard input, if not the launcher's
   */
  public List<String> underLauncher(@Nullable Path input) {
    LaunchEnvironment launch = new LaunchEnvironment(System.getenv());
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
            launch.cpusOnHost(Cpu.countOnHost()) / ranks,
            Runtime.getRuntime().availableProcessors());
    return words(ranks, cpus, properties);
  }

  /** A system property that the JVM options set. */
  Optional<String> property(String name) {
    String start = "-D" + name + "=";
    return jvmOptions.reversed().stream()
        .filter(option -> option.startsWith(start))
        .findFirst()
        .map(option -> option.substring(start.length()));
  }

  List<String> words(int ranksOnHost, int cpusPerRank, Map<String, String> properties) {
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    String chosen =
        Stream.concat(
                jvmOptions.stream(),
                OPTION_VARIABLES.stream().map(name -> System.getenv().getOrDefault(name, "")))
            .collect(Collectors.joining(" "));
    words.addAll(defaults(ranksOnHost, cpusPerRank, chosen));
    words.addAll(jvmOptions);
    properties.forEach((name, value) -> words.add("-D" + name + "=" + value));
    words.addAll(List.of("-cp", classPath, RankMain.class.getName(), program.mainClass()));
    words.addAll(arguments);
    return words;
  }

  /** A rank's share of what one JVM would take, wherever the user has not chosen. */
  static List<String> defaults(int ranksOnHost, int cpusPerRank, String userOptions) {
    Map<String, String> unlessMatched = new LinkedHashMap<>();
    unlessMatched.put("MaxRAMPercentage", percent("Max", DEFAULT_MAX_HEAP_PERCENT / ranksOnHost));
    unlessMatched.put(
        "InitialRAMPercentage", percent("Initial", DEFAULT_INITIAL_HEAP_PERCENT / ranksOnHost));
    unlessMatched.put(
        "(Parallel|Conc)GCThreads", "-XX:ParallelGCThreads=" + Math.max(1, cpusPerRank));
    // A JVM that a launcher confines to one CPU would pick the serial collector. An options file
    // may name one.
    unlessMatched.put("Use\\w+GC\\b|(^| )@|VMOptionsFile|-XX:Flags", "-XX:+UseG1GC");
    // A killed JVM would leave its file of performance counters.
    unlessMatched.put("PerfDisableSharedMem|UsePerfData", "-XX:+PerfDisableSharedMem");
    unlessMatched
        .keySet()
        .removeIf(pattern -> Pattern.compile(pattern).matcher(userOptions).find());
    return List.copyOf(unlessMatched.values());
  }

  static String joined(List<Path> paths) {
    return paths.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
  }

  private static String percent(String kind, double value) {
    return String.format(Locale.ROOT, "-XX:%sRAMPercentage=%.6f", kind, value);
  }
}
