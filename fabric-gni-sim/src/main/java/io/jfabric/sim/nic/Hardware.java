package io.jfabric.sim.nic;

import io.jfabric.Address;
import io.jfabric.sim.NicStatistics;
import io.jfabric.sim.engine.Engine;
import io.jfabric.sim.engine.RankProcess;
import io.jfabric.sim.engine.Threads;
import io.jfabric.sim.machine.MachineSpec;
import io.jfabric.sim.network.Network;
import io.jfabric.sim.observe.Interference;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

/** All NICs of one simulated machine, and what they share. */
public final class Hardware {
  final Engine engine;
  final Threads threads;
  final MachineSpec machine;
  final Costs costs;
  final Wire wire;
  final Frame.Tray tray;
  final FramePool frames = new FramePool();
  final Map<Address, SimNic> nicsByAddress = new HashMap<>();
  final SplittableRandom keys;
  final String name;
  private final Map<Integer, Node> nodes = new HashMap<>();

  /**
   * Builds the hardware.
   *
   * @param name what its addresses start with, in lower-case letters and digits
   */
  public Hardware(
      String name,
      MachineSpec machine,
      Engine engine,
      Threads threads,
      Network network,
      Interference interference) {
    this.name = name;
    this.engine = engine;
    this.threads = threads;
    this.machine = machine;
    this.costs = new Costs(machine);
    this.tray = new Frame.Tray(costs.maxPayloadBytes);
    this.keys = engine.splitRandom();
    this.wire = new Wire(engine, network, costs, interference);
  }

  /**
   * Starts a life of a rank on a node.
   *
   * @param life counts the rank's restarts, so that no address comes back
   */
  public Host boot(RankProcess process, int node, int life) {
    return new Host(this, process, node(node), life);
  }

  public Obstacles obstacles() {
    return wire.obstacles;
  }

  public NicStatistics statistics(int node) {
    return node(node).snapshot();
  }

  private Node node(int number) {
    return nodes.computeIfAbsent(number, _ -> new Node(number, machine));
  }
}
