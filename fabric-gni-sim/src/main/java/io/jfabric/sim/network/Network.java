package io.jfabric.sim.network;

import io.jfabric.sim.LinkStatistics;
import io.jfabric.sim.engine.Engine;
import io.jfabric.sim.machine.Chip;
import io.jfabric.sim.machine.MachineSpec;
import io.jfabric.sim.machine.Parameter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Carries bytes between nodes. A piece queues on all links of its route at once, so it costs no
 * event per hop or packet: it is through when the most crowded of them has passed it.
 */
public final class Network {
  private static final int PACKET_BYTES = 64;

  /** Adaptive routing is per packet. Here a piece is cut into stripes, and each finds its route. */
  private static final int MAX_STRIPES = 4;

  private static final int MIN_STRIPE_BYTES = 1024;

  /** The routes that a stripe weighs: two minimal ones and two detours. */
  private static final int CANDIDATES = 4;

  /** The routes that it tries when each so far has a failed link. */
  private static final int MAX_CANDIDATES = 256;

  private final Topology topology;
  private final RandomGenerator random;
  private final int nodes;
  private final int packetOverheadBytes;
  private final long hopPicos;
  private final List<Channel> damaged = new ArrayList<>();
  private final Crowding crowding = new Crowding();
  private final double blocking;
  private Route best = new Route();
  private Route candidate = new Route();

  /** Builds the network of a machine whose shape is fixed. */
  public Network(MachineSpec machine, RandomGenerator random) {
    this.topology = machine.chip() == Chip.GEMINI ? new Torus(machine) : new Dragonfly(machine);
    this.random = random;
    this.nodes = machine.maxNodes();
    this.packetOverheadBytes = machine.whole(Parameter.PACKET_OVERHEAD_BYTES);
    this.hopPicos = machine.picos(Parameter.HOP_NS);
    this.blocking = machine.get(Parameter.ROUTER_BLOCKING);
  }

  /**
   * Takes a piece across the links between two nodes.
   *
   * @param usual what {@link #routeBetween} gave for these nodes
   * @param passage comes with the time at which the NICs will have passed the piece, and is updated
   * @return false if a failed link leaves no route
   */
  public boolean carry(
      int fromNode,
      int toNode,
      Route usual,
      long bytes,
      boolean bulk,
      long nowPicos,
      Passage passage) {
    int from = routerOf(fromNode);
    int to = routerOf(toNode);
    passage.latencyPicos = 0;
    if (from == to) {
      return true;
    }
    long wireBytes = bytes + Math.max(1, Math.ceilDiv(bytes, PACKET_BYTES)) * packetOverheadBytes;
    int stripes = topology.isAdaptive() ? Math.clamp(bytes / MIN_STRIPE_BYTES, 1, MAX_STRIPES) : 1;
    long stripeBytes = Math.ceilDiv(wireBytes, stripes);
    long arrivalPicos = 0;
    long nicPicos = passage.clearedPicos;
    for (int stripe = 0; stripe < stripes; stripe++) {
      Route route = choose(from, to, usual, stripeBytes, bulk, nowPicos, nicPicos);
      if (route == null) {
        return false;
      }
      long cleared = Math.max(nicPicos, route.carry(nowPicos, stripeBytes, bulk));
      passage.clearedPicos = Math.max(passage.clearedPicos, cleared);
      arrivalPicos = Math.max(arrivalPicos, cleared + route.latencyPicos());
    }
    passage.latencyPicos = arrivalPicos - passage.clearedPicos;
    if (bulk && blocking > 0) {
      crowding.occupy(usual, pair(fromNode, toNode), arrivalPicos);
    }
    return true;
  }

  /** The time that a long transfer's NICs lose to the crowd on its way, as a fraction. */
  public double blocking(int fromNode, int toNode, Route usual, long nowPicos) {
    return blocking == 0
        ? 0
        : blocking * crowding.crowdedHops(usual, pair(fromNode, toNode), nowPicos);
  }

  /** The route that a quiet network takes between two nodes, for the caller to keep. */
  public Route routeBetween(int fromNode, int toNode) {
    return new Route(usualRoute(routerOf(fromNode), routerOf(toNode)));
  }

  /** The links on the usual route between two nodes. */
  public int hops(int fromNode, int toNode) {
    return usualRoute(routerOf(fromNode), routerOf(toNode)).hops();
  }

  /** The first node that no other is farther than from node 0. */
  public int farthestNode() {
    int farthest = Math.min(1, nodes - 1);
    long longestPicos = 0;
    for (int node = 0; node < nodes; node += topology.nodesPerRouter) {
      long picos = usualRoute(0, routerOf(node)).latencyPicos();
      picos += usualRoute(routerOf(node), 0).latencyPicos();
      if (picos > longestPicos) {
        longestPicos = picos;
        farthest = node;
      }
    }
    return farthest;
  }

  /** Counts a failed attempt against the links between two nodes. */
  public void countRetry(int fromNode, int toNode) {
    Route route = usualRoute(routerOf(fromNode), routerOf(toNode));
    for (int hop = 0; hop < route.hops(); hop++) {
      route.link(hop).retries++;
    }
  }

  /** Slows the first link of the usual route, which must have one, in both directions. */
  public void slowLink(int fromNode, int toNode, double factor) {
    damage(fromNode, toNode, link -> link.slowdown = factor);
  }

  /** Likewise fails it. */
  public void failLink(int fromNode, int toNode) {
    damage(fromNode, toNode, link -> link.failed = true);
  }

  public void repair() {
    for (Channel link : damaged) {
      link.failed = false;
      link.slowdown = 1;
    }
    damaged.clear();
  }

  /** The links that have carried anything, the busiest first. */
  public List<LinkStatistics> statistics() {
    return topology.links().stream()
        .filter(Channel::wasUsed)
        .map(link -> link.snapshot(topology.nameOf(link)))
        .sorted(Comparator.comparing(LinkStatistics::busyTime).reversed())
        .toList();
  }

  private void damage(int fromNode, int toNode, Consumer<Channel> harm) {
    Channel link = usualRoute(routerOf(fromNode), routerOf(toNode)).link(0);
    for (Channel direction : List.of(link, topology.reverse(link))) {
      harm.accept(direction);
      damaged.add(direction);
    }
  }

  /**
   * The route by which a stripe arrives first, of those that it weighs; null if all have failed.
   */
  private @Nullable Route choose(
      int from, int to, Route usual, long bytes, boolean bulk, long nowPicos, long nicPicos) {
    long cleared = usual.estimate(nowPicos, bytes, bulk);
    if (cleared <= nicPicos + hopPicos || !topology.isAdaptive()) {
      return cleared == Long.MAX_VALUE ? null : usual;
    }
    Route chosen = usual;
    long bestCost = cost(usual, cleared, nicPicos);
    for (int tried = 1;
        tried < (bestCost == Long.MAX_VALUE ? MAX_CANDIDATES : CANDIDATES);
        tried++) {
      candidate.clear();
      if (tried % 4 == 1) {
        topology.addMinimal(from, to, random.nextLong(), candidate);
      } else {
        topology.addDetour(from, to, random.nextLong(), candidate);
      }
      long cost = cost(candidate, candidate.estimate(nowPicos, bytes, bulk), nicPicos);
      if (cost < bestCost) {
        bestCost = cost;
        Route beaten = best;
        chosen = best = candidate;
        candidate = beaten;
      }
    }
    return bestCost == Long.MAX_VALUE ? null : chosen;
  }

  private static long cost(Route route, long clearedPicos, long nicPicos) {
    return clearedPicos == Long.MAX_VALUE
        ? Long.MAX_VALUE
        : Math.max(clearedPicos, nicPicos) + route.latencyPicos();
  }

  /** The hashed minimal route, which a quiet network takes. */
  private Route usualRoute(int from, int to) {
    best.clear();
    topology.addMinimal(from, to, Engine.mix(((long) from << 32) + to), best);
    return best;
  }

  private static long pair(int node, int otherNode) {
    return ((long) Math.min(node, otherNode) << 32) + Math.max(node, otherNode);
  }

  private int routerOf(int node) {
    return node / topology.nodesPerRouter;
  }
}
