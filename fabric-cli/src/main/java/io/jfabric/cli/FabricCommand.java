package io.jfabric.cli;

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
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The command and its subcommands, as picocli reads them. */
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
public final class FabricCommand {
  @CommandLine.Option(names = "--version", versionHelp = true, description = "Shows the version.")
  boolean version;

  private FabricCommand() {}

  /** The whole command, ready to execute. Tests set its output and error writers. */
  public static CommandLine commandLine() {
    return commandLine(commands());
  }

  /** Sets up only the named subcommand, if there is one. */
  static int execute(String name, List<String> words) {
    List<Class<?>> named =
        commands().stream()
            .filter(type -> type.getAnnotation(Command.class).name().equals(name))
            .toList();
    return commandLine(named.isEmpty() ? commands() : named).execute(words.toArray(String[]::new));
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
    CommandLine fabric = new CommandLine(new FabricCommand());
    fabric.getCommandSpec().version(Version.text());
    commands.forEach(fabric::addSubcommand);
    fabric.addSubcommand(new CommandLine.HelpCommand());
    addHelpOption(fabric);
    return fabric
        .setSubcommandsCaseInsensitive(true)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setExecutionStrategy(FabricCommand::executeParsed)
        .setParameterExceptionHandler((e, _) -> reportUsage(e))
        .setExecutionExceptionHandler(
            (e, command, _) ->
                Failures.report(e, command.getCommandSpec().qualifiedName(), command.getErr()));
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
    command.getSubcommands().values().forEach(FabricCommand::addHelpOption);
  }

  private static int executeParsed(CommandLine.ParseResult parsed) {
    if (parsed.originalArgs().isEmpty()) {
      CommandLine fabric = parsed.commandSpec().commandLine();
      fabric.usage(fabric.getErr());
      return ExitCode.USAGE;
    }
    return new CommandLine.RunLast().execute(parsed);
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
}
