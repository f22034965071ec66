package io.jfabric.sim.nic;

import io.jfabric.sim.engine.Touch;

/**
 * What a transfer's next step will use, by its distance in references from the transfer. A large
 * job waits for memory most of the time; see {@link io.jfabric.sim.engine.Event#prefetch}. Nothing
 * here changes anything, so an object that is missing costs only time.
 */
final class Prefetch {
  private Prefetch() {}

  /** The two NICs and the links between them. */
  static long forLaunch(SimLink link, int depth) {
    Host from = link.host;
    Host to = link.farHost;
    return switch (depth) {
      case 1 -> link.ranks + Touch.of(from);
      case 2 -> from.rank + to.rank + Touch.of(link.route);
      case 3 -> from.node.bytesSent + to.node.bytesReceived + route(link, 0);
      case 4 -> from.node.prefetchSending() + to.node.prefetchReceiving() + route(link, 1);
      default -> 0;
    };
  }

  /** The far end of the channel, and the thread that the arrival wakes. */
  static long forArrival(SimLink link, int depth) {
    if (depth == 1) {
      return link.ranks + Touch.of(link.host);
    }
    SimLink end = link.far();
    return switch (depth) {
      case 2 -> end.ranks + Touch.of(end.host);
      case 3 ->
          end.mailbox.prefetch() + Touch.of(end.nic) + Touch.of(end.handler()) + end.host.rank;
      default -> end.nic.prefetchDevice(depth - 3) + end.host.process.prefetch(depth - 4);
    };
  }

  private static long route(SimLink link, int depth) {
    return link.route == null ? 0 : link.route.prefetch(depth);
  }
}
