package io.jfabric.sim.run;

import static java.util.Objects.requireNonNull;

import io.jfabric.sim.Fault;
import io.jfabric.sim.FaultScript;
import io.jfabric.sim.Machine;
import io.jfabric.sim.Simulation;
import io.jfabric.sim.engine.Timekeeping;
import io.jfabric.sim.machine.MachineSpec;
import io.jfabric.sim.observe.Instruments;
import io.jfabric.sim.observe.Interference;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@link Simulation#builder()}. The public fields are what checking tools may set. */
public final class SimulationBuilder implements Simulation.Builder {
  private static final int MAX_RANKS = 1 << 24;
  private static final int MAX_RANKS_PER_NODE = 1024;

  public Instruments instruments = Instruments.NONE;
  public @Nullable Interference interference;
  public long pollLimit = 1_000_000;
  public Duration patience = Duration.ofSeconds(10);

  final Predicate<Fault> isDrawn;
  String name = "sim";
  long seed;
  FaultScript script = FaultScript.empty();
  Timekeeping timekeeping = Timekeeping.MANY_THREADS;
  private MachineSpec machine = (MachineSpec) Machine.aries();
  private int ranks;
  private int ranksPerNode = 1;
  private List<Integer> nodes = List.of();
  private boolean farthest;
  private boolean scattered;
  private boolean recoverableFaults;

  /**
   * Starts from the defaults.
   *
   * @param isDrawn whether a fault came from {@link FaultScript#random}
   */
  public SimulationBuilder(Predicate<Fault> isDrawn) {
    this.isDrawn = isDrawn;
  }

  @Override
  public SimulationBuilder machine(Machine machine) {
    this.machine = (MachineSpec) requireNonNull(machine, "machine");
    return this;
  }

  @Override
  public SimulationBuilder ranks(int ranks) {
    this.ranks = within("ranks", ranks, MAX_RANKS);
    return this;
  }

  @Override
  public SimulationBuilder ranksPerNode(int ranks) {
    ranksPerNode = within("ranks per node", ranks, MAX_RANKS_PER_NODE);
    return this;
  }

  @Override
  public SimulationBuilder nodes(int... nodes) {
    within("nodes", nodes.length, MAX_RANKS);
    this.nodes = IntStream.of(nodes).boxed().toList();
    farthest = scattered = false;
    return this;
  }

  @Override
  public SimulationBuilder farthestNodes() {
    farthest = true;
    scattered = false;
    return this;
  }

  @Override
  public SimulationBuilder scatteredNodes() {
    scattered = true;
    return this;
  }

  @Override
  public SimulationBuilder seed(long seed) {
    this.seed = seed;
    return this;
  }

  @Override
  public SimulationBuilder recoverableFaults(boolean on) {
    recoverableFaults = on;
    return this;
  }

  @Override
  public SimulationBuilder faults(FaultScript script) {
    this.script = requireNonNull(script, "script");
    return this;
  }

  @Override
  public SimulationBuilder singleThreaded(boolean promised) {
    timekeeping = promised ? Timekeeping.ONE_THREAD : Timekeeping.MANY_THREADS;
    return this;
  }

  @Override
  public Simulation build() {
    return new World(this);
  }

  Placement placement() {
    if (scattered) {
      return Placement.scattered(machine, ranksOr(2), ranksPerNode, seed);
    }
    if (farthest) {
      return Placement.farthest(machine, ranksOr(2L * ranksPerNode), ranksPerNode);
    }
    return nodes.isEmpty()
        ? Placement.inOrder(machine, ranksOr(2), ranksPerNode)
        : Placement.on(machine, ranksOr((long) nodes.size() * ranksPerNode), ranksPerNode, nodes);
  }

  Interference chosenInterference() {
    if (interference != null) {
      return interference;
    }
    return recoverableFaults ? Interference.seeded(seed) : Interference.NONE;
  }

  private int ranksOr(long fallback) {
    return ranks > 0 ? ranks : within("ranks", fallback, MAX_RANKS);
  }

  private static int within(String what, long count, int most) {
    if (count < 1 || count > most) {
      throw new IllegalArgumentException(
          "the number of " + what + " cannot be " + count + ": give 1 to " + most);
    }
    return (int) count;
  }
}
