package io.jfabric.sim.network;

import io.jfabric.sim.machine.MachineSpec;
import io.jfabric.sim.machine.Parameter;

/**
 * Gemini's three-dimensional torus. Routers are numbered along Z first, then Y, then X. A route
 * goes along X, then Y, then Z, each the shorter way round. Port {@code 2d} leads up dimension d,
 * and port {@code 2d + 1} down.
 */
final class Torus extends Topology {
  private final int[] sizes;
  private final int[] strides;
  private final double[] gigabytesPerSecond;
  private final long hopPicos;
  private final long bufferBytes;

  Torus(MachineSpec machine) {
    this(
        machine,
        machine.whole(Parameter.TORUS_X),
        machine.whole(Parameter.TORUS_Y),
        machine.whole(Parameter.TORUS_Z));
  }

  private Torus(MachineSpec machine, int x, int y, int z) {
    super(x * y * z, 6, MachineSpec.NODES_PER_GEMINI);
    sizes = new int[] {x, y, z};
    strides = new int[] {y * z, z, 1};
    gigabytesPerSecond =
        new double[] {
          machine.get(Parameter.LINK_X_GBPS),
          machine.get(Parameter.LINK_Y_GBPS),
          machine.get(Parameter.LINK_Z_GBPS)
        };
    hopPicos = machine.picos(Parameter.HOP_NS);
    bufferBytes = (long) machine.get(Parameter.ROUTER_BUFFER_BYTES);
  }

  @Override
  void addMinimal(int from, int to, long choice, Route route) {
    int router = from;
    for (int dimension = 0; dimension < sizes.length; dimension++) {
      int start = coordinate(from, dimension);
      int up = Math.floorMod(coordinate(to, dimension) - start, sizes[dimension]);
      int down = sizes[dimension] - up;
      // Half way round, odd and even routers go opposite ways, so that both carry as much.
      boolean upward = up < down || (up == down && start % 2 == 0);
      for (int hop = Math.min(up, down); hop > 0; hop--) {
        Channel link = link(router, 2 * dimension + (upward ? 0 : 1));
        route.add(link);
        router = link.toRouter;
      }
    }
  }

  @Override
  void addDetour(int from, int to, long choice, Route route) {
    addMinimal(from, to, choice, route);
  }

  @Override
  boolean isAdaptive() {
    return false;
  }

  @Override
  String nameOf(Channel link) {
    int dimension = 0;
    while (coordinate(link.fromRouter, dimension) == coordinate(link.toRouter, dimension)) {
      dimension++;
    }
    return "xyz".charAt(dimension) + " " + place(link.fromRouter) + ">" + place(link.toRouter);
  }

  @Override
  Channel connect(int router, int port) {
    return new Channel(
        router, neighbour(router, port), gigabytesPerSecond[port / 2], bufferBytes, hopPicos);
  }

  /** In a ring of two, routes use one of the two cables in both directions. */
  @Override
  Channel reverse(int router, int port) {
    return link(neighbour(router, port), port ^ 1);
  }

  private int neighbour(int router, int port) {
    int dimension = port / 2;
    int here = coordinate(router, dimension);
    int there = Math.floorMod(here + (port % 2 == 0 ? 1 : -1), sizes[dimension]);
    return router + (there - here) * strides[dimension];
  }

  private int coordinate(int router, int dimension) {
    return router / strides[dimension] % sizes[dimension];
  }

  private String place(int router) {
    return "("
        + coordinate(router, 0)
        + ","
        + coordinate(router, 1)
        + ","
        + coordinate(router, 2)
        + ")";
  }
}
