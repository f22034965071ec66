package io.jfabric.cli;

import io.jfabric.cli.launch.ExecCommand;
import io.jfabric.cli.launch.RunCommand;
import io.jfabric.cli.sim.SimCommand;
import io.jfabric.internal.os.FileDescriptors;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;

/**
 * The {@code fabric} command. It exits with 0 for success, 1 when the work failed and 2 for bad
 * usage, which a subcommand reports by a {@link ParameterException} or an {@link
 * IllegalArgumentException}.
 *
 * <p>No signature here names a class of picocli's. The JVM would load it as it looks for the main
 * method, and no ahead-of-time cache can hold classes that old.
 */
public final class Main {
  private static final List<String> SIMULATING = List.of("sim", "perf", "pingpong", "calibrate");

  private Main() {}

  public static void main(String[] args) {
    if (args.length > 0 && SIMULATING.contains(args[0].toLowerCase(Locale.ROOT))) {
      // Simulated ranks take turns, and hand over faster on one carrier thread.
      System.getProperties().putIfAbsent("jdk.virtualThreadScheduler.parallelism", "1");
    }
    try {
      System.exit(execute(List.of(args)));
    } catch (Error e) {
      // The JDK's classes fail so if they lack a descriptor as they initialise.
      if (!FileDescriptors.areExhausted(e)) {
        throw e;
      }
      System.err.println("fabric: " + FileDescriptors.describe(e));
      System.exit(ExitCode.SOFTWARE);
    }
  }

  /** Starts as little of picocli as the line needs. */
  private static int execute(List<String> words) {
    if (words.equals(List.of("--version"))) {
      System.out.println(Version.text());
      return ExitCode.OK;
    }
    String name = words.isEmpty() ? "" : words.getFirst().toLowerCase(Locale.ROOT);
    Callable<Integer> plain =
        switch (name) {
          case "run" -> RunCommand.ofPlainLine(words.subList(1, words.size()));
          case "exec" -> ExecCommand.ofPlainLine(words.subList(1, words.size()));
          case "sim" -> SimCommand.ofPlainLine(words.subList(1, words.size()));
          default -> null;
        };
    if (plain == null) {
      return FabricCommand.execute(name, words);
    }
    try {
      return plain.call();
    } catch (Exception e) {
      PrintWriter err = new PrintWriter(System.err, true, System.err.charset());
      int status = Failures.report(e, "fabric " + name, err);
      err.flush();
      return status;
    }
  }
}
