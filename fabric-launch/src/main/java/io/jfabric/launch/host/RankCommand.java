package io.jfabric.launch.host;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The {@code java} command that starts one rank of a program.
 *
 * @param cachedPath the entries that an ahead-of-time cache needs before all others, or empty
 * @param mainAndArguments the class to start, then its arguments
 */
public record RankCommand(
    List<String> jvmOptions, String cachedPath, String classPath, List<String> mainAndArguments) {
  /** The property with the CPUs to pin the main thread to. */
  public static final String CPUS = "fabric.rank.cpus";

  /** The properties with the launcher's process id and the files to remove if it is killed. */
  public static final String LAUNCHER = "fabric.rank.launcher";

  public static final String LAUNCHER_FILES = "fabric.rank.launcher.files";

  private static final double DEFAULT_MAX_HEAP_PERCENT = 25;
  private static final double DEFAULT_INITIAL_HEAP_PERCENT = 1.5625;
  private static final List<String> OPTION_VARIABLES =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  /**
   * Where the optimising compiler would take a rank's only CPU, and so stop its peers too. A
   * cache's methods start as second-tier code, which is quick since it takes no profile. They then
   * stay so for a million calls, by when optimising them will pay.
   */
  private static final List<String> OPTIMISE_LATE =
      List.of("-XX:Tier2InvokeNotifyFreqLog=20", "-XX:Tier2BackedgeNotifyFreqLog=22");

  /** This JVM's own {@code java}. */
  public static String java() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  /** Whether ranks on other hosts need a variable to behave as those on this one do. */
  public static boolean configuresRanks(String variable) {
    return variable.startsWith("FABRIC_") || OPTION_VARIABLES.contains(variable);
  }

  /** Any program, which has no class path of ours and is run as it is. */
  public static RankCommand ofExecutable(String program, List<String> arguments) {
    return new RankCommand(
        List.of(), "", "", Stream.concat(Stream.of(program), arguments.stream()).toList());
  }

  /** The same command with an entry before the program's others. */
  public RankCommand ledBy(Path entry) {
    return new RankCommand(
        jvmOptions, cachedPath, concat(entry.toString(), classPath), mainAndArguments);
  }

  /** A system property that the JVM options set. */
  Optional<String> property(String name) {
    String start = "-D" + name + "=";
    return jvmOptions.reversed().stream()
        .filter(option -> option.startsWith(start))
        .findFirst()
        .map(option -> option.substring(start.length()));
  }

  /** The whole command, for a process that will have the given environment. */
  public List<String> words(
      int ranksOnHost,
      int cpusPerRank,
      Map<String, String> environment,
      Map<String, String> properties) {
    if (cachedPath.isEmpty() && classPath.isEmpty()) {
      return mainAndArguments;
    }
    List<String> words = new ArrayList<>();
    words.add(java());
    words.addAll(defaults(ranksOnHost, cpusPerRank, allOptions(jvmOptions, environment)));

    if (!cachedPath.isEmpty() && cpusPerRank < 2) {
      words.addAll(OPTIMISE_LATE);
    }
    words.addAll(jvmOptions);
    properties.forEach((name, value) -> words.add("-D" + name + "=" + value));
    words.addAll(List.of("-cp", concat(cachedPath, classPath)));
    words.addAll(mainAndArguments);
    return words;
  }

  /** The JVM options of a command and of its environment, as one text. */
  public static String allOptions(List<String> jvmOptions, Map<String, String> environment) {
    return Stream.concat(
            jvmOptions.stream(),
            OPTION_VARIABLES.stream().map(name -> environment.getOrDefault(name, "")))
        .collect(Collectors.joining(" "));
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

  private static String concat(String first, String second) {
    return first.isEmpty() || second.isEmpty()
        ? first + second
        : first + File.pathSeparator + second;
  }

  public static String joined(List<Path> paths) {
    return paths.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
  }

  private static String percent(String kind, double value) {
    // By hand, since BigDecimal and Formatter each take the launcher 10 ms or more to start.
    long millionths = Math.round(value * 1e6);
    String fraction = Long.toString(1_000_000 + millionths % 1_000_000).substring(1);
    return "-XX:" + kind + "RAMPercentage=" + millionths / 1_000_000 + "." + fraction;
  }
}
