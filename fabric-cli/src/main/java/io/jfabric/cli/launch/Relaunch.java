package io.jfabric.cli.launch;

import io.jfabric.launch.AotCache;
import io.jfabric.launch.MpiApi;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;

/** Runs the command again in a JVM with the user's options, since the ranks live in that JVM. */
public final class Relaunch {
  /** It depends on this package, so it is named as text. */
  static final String MAIN_CLASS = "io.jfabric.cli.Main";

  private static final String MARK = "jfabric.relaunched";
  private static final String COLLECTOR = "-XX:\\+Use\\w+GC";

  /** Another collector may warn of them, on standard output. */
  private static final String HUGE_PAGES = "-XX:\\+UseTransparentHugePages";

  private Relaunch() {}

  public static boolean hasHappened() {
    return Boolean.getBoolean(MARK);
  }

  /** Returns the command's exit code. */
  public static int with(CommandSpec spec, List<String> jvmOptions, Map<String, String> environment)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(inherited(ManagementFactory.getRuntimeMXBean().getInputArguments(), jvmOptions));
    StringBuilder classPath = new StringBuilder();
    for (Path entry : MpiApi.chosenBy(jvmOptions).leadingEntries()) {
      classPath.append(entry).append(File.pathSeparator);
      command.removeIf(
          option -> option.startsWith("-XX:AOTCache")); // It is for another class path.
    }
    command.addAll(jvmOptions);
    command.addAll(
        List.of(
            "-D" + MARK + "=true",
            "-cp",
            classPath + System.getProperty("java.class.path"),
            MAIN_CLASS));
    command.addAll(spec.root().commandLine().getParseResult().originalArgs());
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().putAll(environment);
    return await(builder);
  }

  /** Runs a JVM in this one's place, with its streams, and returns its exit code. */
  static int await(ProcessBuilder builder) throws IOException, InterruptedException {
    Process jvm = builder.inheritIO().start();
    Runtime.getRuntime().addShutdownHook(new Thread(jvm::destroy));
    try {
      return jvm.waitFor();
    } finally {
      jvm.destroy();
    }
  }

  /** This JVM's tuning, which the user's options follow and so override. Two collectors clash. */
  static List<String> inherited(List<String> ownOptions, List<String> usersOptions) {
    boolean mayChooseCollector =
        usersOptions.stream().anyMatch(option -> option.matches(COLLECTOR + "|@.*"));
    boolean refusesCache = AotCache.conflictsWith(String.join(" ", usersOptions));
    return ownOptions.stream()
        .filter(option -> option.startsWith("-XX:") || option.startsWith("-Xlog:aot"))
        .filter(option -> !(refusesCache && option.startsWith("-XX:AOTCache")))
        .filter(option -> !(mayChooseCollector && option.matches(COLLECTOR + "|" + HUGE_PAGES)))
        .toList();
  }
}
