package io.jfabric.cli.machine;

import io.jfabric.sim.Machine;
import io.jfabric.sim.Simulation;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A mixin that describes the machine and the ranks' places on it. The command adds {@code -n}. */
public final class MachineOptions {
  private static final String FARTHEST = "far";

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  @Option(
      names = "--machine",
      paramLabel = "M",
      description =
          "Simulated machine: gemini, aries (the default), hopper, titan, edison, cori, or a"
              + " properties file.")
  private @Nullable String machine;

  @Option(
      names = "--nodes",
      paramLabel = "A,B,...",
      description =
          "Its nodes to use (default: 0, 1, ...), or far for the pair with the longest route.")
  private @Nullable String nodes;

  @Option(
      names = "--ranks-per-node",
      paramLabel = "K",
      description = "Ranks that share a node and its NIC (default: 1).")
  private @Nullable Integer ranksPerNode;

  @Option(names = "--seed", paramLabel = "S", description = "Seed of the simulation (default: 0).")
  private @Nullable Long seed;

  public MachineOptions() {}

  /** For a line that picocli has not read. */
  public MachineOptions(@Nullable String machine) {
    this.machine = machine;
  }

  /** Whether any of these options was given, which makes sense on the simulator only. */
  public boolean given() {
    return machine != null || nodes != null || ranksPerNode != null || seed != null;
  }

  /** The ranks that fill the nodes which were named, or the fallback if none were. */
  public int ranksOr(int fallback) {
    if (nodes == null) {
      return fallback;
    }
    long nodeCount = wantsFarthest() ? 2 : nodeNumbers(nodes).length;
    return Math.clamp(nodeCount * ranksPerNode(), 1, Integer.MAX_VALUE);
  }

  /**
   * A builder that is known to build.
   *
   * @throws ParameterException if the options are malformed or the ranks do not fit
   */
  public Simulation.Builder builder(int ranks) {
    try {
      Simulation.Builder builder =
          Simulation.builder()
              .machine(machine == null ? Machine.aries() : machine(machine))
              .ranks(ranks)
              .ranksPerNode(ranksPerNode())
              .seed(seed == null ? 0 : seed);
      if (wantsFarthest()) {
        builder.farthestNodes();
      } else if (nodes != null) {
        builder.nodes(nodeNumbers(nodes));
      }
      builder.build().close();
      return builder;
    } catch (IllegalArgumentException e) {
      throw badUsage(String.valueOf(e.getMessage()));
    }
  }

  private int ranksPerNode() {
    return ranksPerNode == null ? 1 : ranksPerNode;
  }

  private boolean wantsFarthest() {
    return nodes != null && nodes.strip().equalsIgnoreCase(FARTHEST);
  }

  private Machine machine(String text) {
    if (Machine.presets().contains(text.strip().toLowerCase(Locale.ROOT))) {
      return Machine.named(text);
    }
    try {
      return Machine.load(Path.of(text));
    } catch (NoSuchFileException e) {
      throw badUsage(
          "there is no machine \""
              + text
              + "\": give one of "
              + String.join(", ", Machine.presets())
              + ", or the path of a properties file");
    } catch (IOException e) {
      throw badUsage("cannot read the machine file " + text + ": " + e.getMessage());
    }
  }

  private int[] nodeNumbers(String text) {
    try {
      return Stream.of(text.split(",", -1))
          .map(String::strip)
          .mapToInt(Integer::parseInt)
          .toArray();
    } catch (NumberFormatException e) {
      throw badUsage(
          "--nodes cannot be \"" + text + "\": give node numbers such as 0,96, or " + FARTHEST);
    }
  }

  private RuntimeException badUsage(String message) {
    return command == null
        ? new IllegalArgumentException(message)
        : new ParameterException(command.commandLine(), message);
  }
}
