package io.jfabric.sim.machine;

import static io.jfabric.sim.machine.Parameter.GROUPS;
import static io.jfabric.sim.machine.Parameter.GROUP_CABLES;
import static io.jfabric.sim.machine.Parameter.GROUP_CHASSIS;
import static io.jfabric.sim.machine.Parameter.NODES;
import static io.jfabric.sim.machine.Parameter.TORUS_X;
import static io.jfabric.sim.machine.Parameter.TORUS_Y;
import static io.jfabric.sim.machine.Parameter.TORUS_Z;
import static java.util.Objects.requireNonNull;

import io.jfabric.sim.Machine;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A machine whose parameters have been checked. */
public final class MachineSpec implements Machine {
  public static final int NODES_PER_GEMINI = 2;
  public static final int NODES_PER_ARIES = 4;
  public static final int ROUTERS_PER_CHASSIS = 16;

  /** Each router has ten blue ports, and a cable takes four. */
  private static final int CABLES_PER_CHASSIS = ROUTERS_PER_CHASSIS * 10 / 4;

  private static final int NODES_PER_CHASSIS = ROUTERS_PER_CHASSIS * NODES_PER_ARIES;
  private static final int USUAL_CHASSIS = 6;

  /** A router's 15 black ports reach this many chassis, its own included. */
  private static final int MAX_CHASSIS = 16;

  private static final int MAX_DIMENSION = 256;
  private static final List<Parameter> DIMENSIONS = List.of(TORUS_X, TORUS_Y, TORUS_Z);

  private final String name;
  private final Chip chip;
  private final EnumMap<Parameter, Double> values;

  MachineSpec(String name, Chip chip, EnumMap<Parameter, Double> values) {
    this.name = name;
    this.chip = chip;
    this.values = values.clone();
    if (chip == Chip.ARIES) {
      checkCabling();
    }
    if (whole(NODES, 0) > slots()) {
      throw new ImpossibleMachine(
          "nodes cannot be " + whole(NODES) + ": the routers hold at most " + slots(),
          NODES,
          TORUS_X,
          TORUS_Y,
          TORUS_Z,
          GROUPS,
          GROUP_CHASSIS,
          GROUP_CABLES);
    }
  }

  public Chip chip() {
    return chip;
  }

  public double get(Parameter parameter) {
    return requireNonNull(values.get(parameter), parameter.name());
  }

  public int whole(Parameter parameter) {
    return (int) get(parameter);
  }

  /** A time in nanoseconds, as the engine counts it. */
  public long picos(Parameter parameter) {
    return Math.round(1000 * get(parameter));
  }

  /** This machine with its shape fixed, so that it holds the nodes; at most {@link #maxNodes}. */
  public MachineSpec fittedTo(int nodes) {
    EnumMap<Parameter, Double> fitted = values.clone();
    int wanted = whole(NODES, nodes);
    if (chip == Chip.GEMINI) {
      fitTorus(fitted, Math.ceilDiv(wanted, NODES_PER_GEMINI));
    } else {
      fitDragonfly(fitted, wanted);
    }
    return new MachineSpec(name, chip, fitted);
  }

  @Override
  public Builder toBuilder() {
    return new MachineBuilder(chip, values);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public int maxNodes() {
    return whole(NODES, slots());
  }

  @Override
  public Map<String, Double> properties() {
    Map<String, Double> properties = new LinkedHashMap<>();
    values.forEach((parameter, value) -> properties.put(parameter.key(), value));
    return Collections.unmodifiableMap(properties);
  }

  @Override
  public String toString() {
    return name;
  }

  private int whole(Parameter parameter, int ifOpen) {
    return values.containsKey(parameter) ? whole(parameter) : ifOpen;
  }

  /** The nodes that the routers hold, with whatever is open at its largest. */
  private int slots() {
    if (chip == Chip.GEMINI) {
      return DIMENSIONS.stream()
          .mapToInt(dimension -> whole(dimension, MAX_DIMENSION))
          .reduce(NODES_PER_GEMINI, (a, b) -> a * b);
    }
    int chassis = whole(GROUP_CHASSIS, values.containsKey(GROUPS) ? USUAL_CHASSIS : MAX_CHASSIS);
    return whole(GROUPS, maxGroups(chassis)) * chassis * NODES_PER_CHASSIS;
  }

  private int maxGroups(int chassis) {
    return 1 + chassis * CABLES_PER_CHASSIS / whole(GROUP_CABLES, 1);
  }

  private void checkCabling() {
    int chassis = whole(GROUP_CHASSIS, USUAL_CHASSIS);
    int cables = chassis * CABLES_PER_CHASSIS;
    int others = whole(GROUPS, 2) - 1;
    if (others > cables) {
      throw new ImpossibleMachine(
          "groups cannot be "
              + whole(GROUPS)
              + ": a group has "
              + cables
              + " optical cables and needs one to each other group, so the limit is "
              + (cables + 1),
          GROUPS,
          GROUP_CHASSIS);
    }
    if (others * whole(GROUP_CABLES, 1) > cables) {
      throw new ImpossibleMachine(
          "group.cables cannot be "
              + whole(GROUP_CABLES)
              + ": a group has "
              + cables
              + " optical cables for "
              + others
              + " other groups, so the limit is "
              + cables / others,
          GROUP_CABLES,
          GROUPS,
          GROUP_CHASSIS);
    }
  }

  /** Grows the open dimensions in turn, from 2, toward a cube. */
  private void fitTorus(Map<Parameter, Double> fitted, int routers) {
    int[] sizes = DIMENSIONS.stream().mapToInt(dimension -> whole(dimension, 2)).toArray();
    for (int turn = 0; sizes[0] * sizes[1] * sizes[2] < routers; turn++) {
      int dimension = 2 - turn % 3;
      if (!values.containsKey(DIMENSIONS.get(dimension))) {
        sizes[dimension]++;
      }
    }
    for (int i = 0; i < sizes.length; i++) {
      fitted.put(DIMENSIONS.get(i), (double) sizes[i]);
    }
  }

  /** Takes at least two groups, and larger groups only when 241 of the usual ones are too few. */
  private void fitDragonfly(Map<Parameter, Double> fitted, int nodes) {
    int chassis = whole(GROUP_CHASSIS, USUAL_CHASSIS);
    while (maxGroups(chassis) * chassis * NODES_PER_CHASSIS < nodes) {
      chassis++;
    }
    int groups = whole(GROUPS, Math.max(2, Math.ceilDiv(nodes, chassis * NODES_PER_CHASSIS)));
    int cables = whole(GROUP_CABLES, chassis * CABLES_PER_CHASSIS / Math.max(1, groups - 1));
    fitted.put(GROUP_CHASSIS, (double) chassis);
    fitted.put(GROUPS, (double) groups);
    fitted.put(GROUP_CABLES, (double) cables);
  }
}
