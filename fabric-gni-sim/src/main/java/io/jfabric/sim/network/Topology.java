package io.jfabric.sim.network;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Routers and the links between them. A link exists from its first use on. */
abstract class Topology {
  private final @Nullable Channel[] @Nullable [] portsByRouter;
  private final int portsPerRouter;
  final int nodesPerRouter;

  Topology(int routers, int portsPerRouter, int nodesPerRouter) {
    this.portsByRouter = new Channel[routers][];
    this.portsPerRouter = portsPerRouter;
    this.nodesPerRouter = nodesPerRouter;
  }

  /**
   * Adds a shortest route.
   *
   * @param choice any bits, which choose among equals
   */
  abstract void addMinimal(int from, int to, long choice, Route route);

  /** Adds a route by way of a router that the bits choose; a minimal one if routes are fixed. */
  abstract void addDetour(int from, int to, long choice, Route route);

  abstract boolean isAdaptive();

  abstract String nameOf(Channel link);

  /** Makes the link that leaves a router by a port. */
  abstract Channel connect(int router, int port);

  /** The link that runs the other way. */
  abstract Channel reverse(int router, int port);

  final Channel link(int router, int port) {
    @Nullable Channel[] ports = portsByRouter[router];
    if (ports == null) {
      ports = new Channel[portsPerRouter];
      portsByRouter[router] = ports;
    }
    Channel link = ports[port];
    if (link == null) {
      link = connect(router, port);
      ports[port] = link;
    }
    return link;
  }

  final Channel reverse(Channel link) {
    int port = Arrays.asList(requireNonNull(portsByRouter[link.fromRouter])).indexOf(link);
    return reverse(link.fromRouter, port);
  }

  final List<Channel> links() {
    List<Channel> links = new ArrayList<>();
    for (@Nullable Channel[] ports : portsByRouter) {
      for (int port = 0; ports != null && port < ports.length; port++) {
        Channel link = ports[port];
        if (link != null) {
          links.add(link);
        }
      }
    }
    return links;
  }
}
