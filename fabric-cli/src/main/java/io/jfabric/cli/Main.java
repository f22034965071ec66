package io.jfabric.cli;

import io.jfabric.FabricException;
import io.jfabric.cli.calibrate.CalibrateCommand;
import io.jfabric.cli.launch.ExecCommand;
import io.jfabric.cli.launch.ReserveCommand;
import io.jfabric.cli.launch.RunCommand;
import io.jfabric.cli.launch.StatusCommand;
import io.jfabric.cli.perf.PerfCommand;
import io.jfabric.cli.perf.PingPongCommand;
import io.jfabric.cli.provider.ConformCommand;
import io.jfabric.cli.provider.InfoCommand;
import io.jfabric.cli.sim.SimCommand;
import io.jfabric.cli.soak.SoakCommand;
import io.jfabric.internal.os.FileDescriptors;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * The {@code fabric} command. It exits with 0 for success, 1 when the work failed and 2 for bad
 * usage, which a subcommand reports by a {@link ParameterException} or an {@link
 * IllegalArgumentException}.
 */
@Command(
    name = "fabric",
    description = "Runs, measures and checks message-passing programs.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "In a checkout:",
      "  build            Builds the jars if they are missing or stale.",
      "  install          Installs the jars for Maven, and builds the archive.",
      "  test [MODULE]    Runs every test and check, or one module's.",
      "  bench [OPTION]   Runs the JMH benchmarks, with JMH's options."
    })
public final class Main {
  private static final List<String> SIMULATING = List.of("sim", "perf", "pingpong", "calibrate");

  @CommandLine.Option(names = "--version", versionHelp = true, description = "Shows the version.")
  boolean version;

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

  /** The whole command, ready to execute. Tests set its output and error writers. */
  public static CommandLine commandLine() {
    return commandLine(commands());
  }

  /** Starts as little of picocli as the line needs. */
  private static int execute(List<String> words) {
    if (words.equals(List.of("--version"))) {
      System.out.println(version());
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
      List<Class<?>> named =
          commands().stream()
              .filter(type -> type.getAnnotation(Command.class).name().equals(name))
              .toList();
      return commandLine(named.isEmpty() ? commands() : named)
          .execute(words.toArray(String[]::new));
    }
    try {
      return plain.call();
    } catch (Exception e) {
      PrintWriter err = new PrintWriter(System.err, true, System.err.charset());
      int status = reportFailure(e, "fabric " + name, err);
      err.flush();
      return status;
    }
  }

  private static List<Class<?>> commands() {
    return List.of(
        InfoCommand.class,
        PingPongCommand.class,
        PerfCommand.class,
        ConformCommand.class,
        SoakCommand.class,
        RunCommand.class,
        ExecCommand.class,
        StatusCommand.class,
        ReserveCommand.class,
        CalibrateCommand.class,
        SimCommand.class);
  }

  private static CommandLine commandLine(List<Class<?>> commands) {
    CommandLine fabric = new CommandLine(new Main());
    fabric.getCommandSpec().version(version());
    commands.forEach(fabric::addSubcommand);
    fabric.addSubcommand(new CommandLine.HelpCommand());
    addHelpOption(fabric);
    return fabric
        .setSubcommandsCaseInsensitive(true)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setExecutionStrategy(Main::executeParsed)
        .setParameterExceptionHandler((e, _) -> reportUsage(e))
        .setExecutionExceptionHandler(
            (e, command, _) ->
                reportFailure(e, command.getCommandSpec().qualifiedName(), command.getErr()));
  }

  private static void addHelpOption(CommandLine command) {
    if (command.getCommandSpec().findOption("--help") == null) {
      command
          .getCommandSpec()
          .addOption(
              OptionSpec.builder("-h", "--help")
                  .usageHelp(true)
                  .description("Shows this help.")
                  .build());
    }
    command.getSubcommands().values().forEach(Main::addHelpOption);
  }

  private static int executeParsed(CommandLine.ParseResult parsed) {
    if (parsed.originalArgs().isEmpty()) {
      CommandLine fabric = parsed.commandSpec().commandLine();
      fabric.usage(fabric.getErr());
      return ExitCode.USAGE;
    }
    return new CommandLine.RunLast().execute(parsed);
  }

  private static String version() {
    return "jfabric "
        + Objects.requireNonNullElse(
            Main.class.getPackage().getImplementationVersion(), "(unpackaged)");
  }

  private static int reportUsage(ParameterException e) {
    CommandLine command = e.getCommandLine();
    String name = command.getCommandSpec().qualifiedName();
    PrintWriter err = command.getErr();
    if (e instanceof UnmatchedArgumentException unmatched
        && command.getParent() == null
        && !unmatched.isUnknownOption()) {
      err.println(
          "fabric: there is no command \""
              + unmatched.getUnmatched().getFirst()
              + "\": choose one of "
              + String.join(", ", command.getSubcommands().keySet()));
    } else {
      err.println(name + ": " + e.getMessage() + " (see '" + name + " --help')");
    }
    return ExitCode.USAGE;
  }

  private static int reportFailure(Throwable thrown, String command, PrintWriter err) {
    Throwable e = thrown;
    while ((e instanceof UncheckedIOException || e instanceof ExecutionException)
        && e.getCause() != null
        && e.getCause().toString().equals(e.getMessage())) {
      e = e.getCause();
    }
    err.println(command + ": " + sentence(e));
    if (!FileDescriptors.areExhausted(e)
        && (!isExpected(e) || LoggerFactory.getLogger(Main.class).isDebugEnabled())) {
      e.printStackTrace(err);
    }
    return e instanceof IllegalArgumentException ? ExitCode.USAGE : ExitCode.SOFTWARE;
  }

  private static String sentence(Throwable e) {
    if (FileDescriptors.areExhausted(e) && !(e instanceof FabricException)) {
      return FileDescriptors.describe(e);
    }
    return switch (e) {
      case NoSuchFileException missing -> "there is no file " + missing.getFile();
      case AccessDeniedException denied -> "no permission to use " + denied.getFile();
      case InterruptedException _ -> "interrupted";
      default -> isExpected(e) && e.getMessage() != null ? e.getMessage() : "internal error: " + e;
    };
  }

  /** Anything else is a bug, and its stack trace is what a report of it needs. */
  private static boolean isExpected(Throwable e) {
    return !(e instanceof RuntimeException)
        || e instanceof IllegalArgumentException
        || e instanceof IllegalStateException
        || e instanceof UnsupportedOperationException
        || e instanceof UncheckedIOException
        || !e.getClass().getName().startsWith("java.");
  }
}
