package io.jfabric.cli.sim;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs the command again in a JVM with the user's options, since the ranks live in that JVM. */
final class Relaunch {
  private static final String MARK = "jfabric.relaunched";
  private static final String COLLECTOR = "-XX:\\+Use\\w+GC";

  private Relaunch() {}

  static boolean hasHappened() {
    return Boolean.getBoolean(MARK);
  }

  /** Returns the command's exit code. */
  static int with(Class<?> main, List<String> jvmOptions, List<String> arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(inherited(ManagementFactory.getRuntimeMXBean().getInputArguments(), jvmOptions));
    command.addAll(jvmOptions);
    command.addAll(
        List.of(
            "-D" + MARK + "=true", "-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(arguments);
    Process jvm = new ProcessBuilder(command).inheritIO().start();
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
    return ownOptions.stream()
        .filter(option -> option.startsWith("-XX:"))
        .filter(option -> !(mayChooseCollector && option.matches(COLLECTOR)))
        .toList();
  }
}
