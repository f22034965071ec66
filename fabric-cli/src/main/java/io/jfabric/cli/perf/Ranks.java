package io.jfabric.cli.perf;

import static java.util.Objects.requireNonNull;

import io.jfabric.cli.launch.AotBuild;
import io.jfabric.cli.machine.MachineOptions;
import io.jfabric.launch.LocalLauncher;
import io.jfabric.launch.MpiApi;
import io.jfabric.launch.Program;
import io.jfabric.launch.ThreadLauncher;
import io.jfabric.sim.Simulation;
import java.io.IOException;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;

/** Starts the ranks of a plan: in a simulation, as threads, or as processes on this host. */
final class Ranks {
  private static final int MAX_PROCESSES = 1024;

  private Ranks() {}

  /** Returns the command's exit code. */
  static int run(Plan plan, MachineOptions machine, CommandLine command)
      throws IOException, InterruptedException {
    if (plan.simulated()) {
      try (Simulation simulation = machine.builder(plan.ranks()).build()) {
        simulation.run(_ -> Rank.run(plan, command.getOut()));
      }
      return ExitCode.OK;
    }
    if (machine.given()) {
      throw new IllegalArgumentException(
          "--machine, --nodes, --ranks-per-node, --noise and --seed are for gni-sim, not "
              + plan.provider());
    }
    if (plan.ranks() > MAX_PROCESSES) {
      throw new IllegalArgumentException(
          "-n "
              + plan.ranks()
              + " is past the limit of "
              + MAX_PROCESSES
              + " processes on one host: use gni-sim for more");
    }
    if (plan.cold() && plan.sharesJvm()) {
      AotBuild.runIfStaleForThreads();
    } else if (plan.cold()) {
      AotBuild.runIfStale(MpiApi.MPI);
    }
    int exitCode =
        plan.sharesJvm()
            ? new ThreadLauncher(
                    requireNonNull(Rank.class.getClassLoader()), Rank.class.getName(), plan.ranks())
                .arguments(plan.toArguments())
                .provider(plan.provider())
                .output(command.getOut()::println, command.getErr()::println)
                .run()
            : LocalLauncher.of(Program.ofClass(Rank.class), plan.ranks())
                .arguments(plan.toArguments())
                .provider(plan.provider())
                .output(command.getOut()::println, command.getErr()::println)
                .run();
    return exitCode == 0 ? ExitCode.OK : ExitCode.SOFTWARE;
  }
}
