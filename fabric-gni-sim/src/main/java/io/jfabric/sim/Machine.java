package io.jfabric.sim;

import static java.util.Objects.requireNonNull;

import io.jfabric.sim.machine.MachineFile;
import io.jfabric.sim.machine.MachineSpec;
import io.jfabric.sim.machine.Presets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A network, its NICs and what their software costs. Immutable. Every property is a number with a
 * key, such as {@code hop.ns}; {@link #properties()} shows them all.
 */
public sealed interface Machine permits MachineSpec {
  /** A Gemini torus that is sized to fit the job. */
  static Machine gemini() {
    return named("gemini");
  }

  /** An Aries dragonfly that is sized to fit the job. */
  static Machine aries() {
    return named("aries");
  }

  /**
   * One of the {@link #presets()}, in any case.
   *
   * @throws IllegalArgumentException if there is no such preset
   */
  static Machine named(String name) {
    return Presets.named(requireNonNull(name, "name"));
  }

  /** The names that {@link #named} takes. */
  static List<String> presets() {
    return Presets.NAMES;
  }

  /**
   * Reads a properties file: {@code base = PRESET}, and the properties that differ from it.
   *
   * @throws IllegalArgumentException naming the line, if the file describes no possible machine
   */
  static Machine load(Path file) throws IOException {
    return MachineFile.read(requireNonNull(file, "file"));
  }

  /** A builder that starts from this machine. */
  Builder toBuilder();

  /** The name of the preset, or the one that a file or {@link Builder#name} gave. */
  String name();

  /** The most nodes that a job can have here. */
  int maxNodes();

  /** The properties by key. A shape that is left out is chosen to fit the job. */
  Map<String, Double> properties();

  /** Changes properties. Not thread-safe. */
  interface Builder {
    /** Names the machine, for reports and messages. */
    Builder name(String name);

    /** Gives a Gemini machine its routers in each dimension. Each has two nodes. */
    Builder torus(int x, int y, int z);

    /** Gives an Aries machine its groups, and the optical cables between each two of them. */
    Builder dragonfly(int groups, int cablesPerPair);

    /**
     * Sets any property.
     *
     * @throws IllegalArgumentException if this kind of machine has no such key, or the value is out
     *     of its range
     */
    Builder set(String key, double value);

    /**
     * Makes the machine.
     *
     * @throws IllegalArgumentException if the properties do not fit together
     */
    Machine build();
  }
}
