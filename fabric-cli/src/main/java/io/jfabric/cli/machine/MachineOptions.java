package io.jfabric.cli.machine;

import io.jfabric.internal.Quantities;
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
  private static final String SCATTERED = "scattered";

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
          "Its nodes to use (default: 0, 1, ...), far for the pair with the longest route, or"
              + " scattered for random ones.")
  private @Nullable String nodes;

  @Option(
      names = "--ranks-per-node",
      paramLabel = "K",
      description = "Ranks that share a node and its NIC (default: 1).")
  private @Nullable Integer ranksPerNode;

  @Option(
      names = "--noise",
      paramLabel = "TIME/INTERVAL",
      description = "Has the operating system interrupt each core at random, such as 10us/1ms.")
  private @Nullable String noise;

  @Option(names = "--seed", paramLabel = "S", description = "Seed of the simulation (default: 0).")
  private @Nullable Long seed;

  public MachineOptions() {}

  /** For a line that picocli has not read. */
  public MachineOptions(@Nullable String machine) {
    this.machine = machine;
  }

  /** Whether any of these options was given, which makes sense on the simulator only. */
  public boolean given() {
    return machine != null
        || nodes != null
        || ranksPerNode != null
        || seed != null
        || noise != null;
  }

  /** The ranks that fill the nodes which were named, or the fallback if none were. */
  public int ranksOr(int fallback) {
    if (nodes == null || wants(SCATTERED)) {
      return fallback;
    }
    long nodeCount = wants(FARTHEST) ? 2 : nodeNumbers(nodes).length;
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
              .machine(withNoise(machine == null ? Machine.aries() : machine(machine)))
              .ranks(ranks)
              .ranksPerNode(ranksPerNode())
              .seed(seed == null ? 0 : seed);
      if (wants(FARTHEST)) {
        builder.farthestNodes();
      } else if (wants(SCATTERED)) {
        builder.scatteredNodes();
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

  private boolean wants(String choice) {
    return nodes != null && nodes.strip().equalsIgnoreCase(choice);
  }

  private Machine withNoise(Machine quiet) {
    if (noise == null) {
      return quiet;
    }
    String[] times = noise.split("/", -1);
    if (times.length != 2) {
      throw badUsage(
          "--noise cannot be \"" + noise + "\": give a time and an interval, such as 10us/1ms");
    }
    return quiet.toBuilder()
        .set("noise.ns", (double) Quantities.toNanos(Quantities.parseDuration(times[0])))
        .set("noise.interval.ns", (double) Quantities.toNanos(Quantities.parseDuration(times[1])))
        .build();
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
          "--nodes cannot be \""
              + text
              + "\": give node numbers such as 0,96, or "
              + FARTHEST
              + " or "
              + SCATTERED);
    }
  }

  private RuntimeException badUsage(String message) {
    return command == null
        ? new IllegalArgumentException(message)
        : new ParameterException(command.commandLine(), message);
  }
}
