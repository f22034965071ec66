package io.jfabric.launch.remote;

import io.jfabric.launch.host.RankCommand;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;

/**
 * The shell script that starts an agent. It goes to {@code /bin/sh} as its standard input, so that
 * the user's login shell parses nothing of ours.
 */
final class AgentScript {
  /** Starts the line in which the script says what a host lacks. */
  static final String MISSING = "jfabric misses ";

  /** The agent only waits and copies, and its standard output is the link's alone. */
  private static final String OPTIONS =
      "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+PerfDisableSharedMem -Xlog:disable -XX:+DisplayVMOutputToStderr";

  private AgentScript() {}

  /** One compound command, which the shell must read whole before it runs any of it. */
  static String of(List<Path> library, String programClassPath) {
    String folder = Path.of("").toAbsolutePath().toString();
    StringJoiner script = new StringJoiner("\n", "{\n", "\n}\n");
    script.add(
        "need() { [ -e \"$2\" ] || { printf '\\n"
            + MISSING
            + "%s %s\\n' \"$1\" \"$2\"; exit 127; }; }");
    script.add("need 'the JDK' " + quoted(RankCommand.java()));
    for (Path entry : library) {
      need(script, "the installation's", entry);
    }
    for (String entry : programClassPath.split(File.pathSeparator, -1)) {
      if (!library.contains(Path.of(entry))) {
        need(script, "the program's", Path.of(entry));
      }
    }
    need(script, "the working directory", Path.of(folder));
    script.add("cd " + quoted(folder) + " || exit 127");
    // What the agent itself needs. A JVM encodes arguments and file names by its locale, which ssh
    // may not pass on.
    System.getenv()
        .forEach(
            (name, value) -> {
              if (name.matches("LANG|LC_[A-Z]+|FABRIC_LOG|FABRIC_RESERVATIONS_DIRECTORY")) {
                script.add("export " + name + "=" + quoted(value));
              }
            });
    if ("UTF-8".equals(System.getProperty("native.encoding"))) {
      script.add("[ \"$(locale charmap 2> /dev/null)\" = UTF-8 ] || export LC_ALL=C.UTF-8");
    }
    String classPath = quoted(RankCommand.joined(library));
    script.add(
        String.join(
            " ",
            "exec",
            quoted(RankCommand.java()),
            OPTIONS,
            "-cp",
            classPath,
            Agent.class.getName()));
    return script.toString();
  }

  /** Java passes over a class path's absent entries, so only those that exist here are needed. */
  private static void need(StringJoiner script, String what, Path path) {
    if (Files.exists(path)) {
      script.add("need " + quoted(what) + " " + quoted(path.toString()));
    }
  }

  private static String quoted(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }
}
