package io.jfabric.sim.network;

import java.util.HashMap;
import java.util.Map;

/**
 * Which routers carry long transfers just now. A router where those of different pairs of nodes
 * meet blocks each behind the other now and then, even if they leave by different links.
 */
final class Crowding {
  /** The last two pairs of nodes to use a router, and until when. One is always somebody else. */
  private static final class Router {
    long pair = -1;
    long untilPicos;
    long earlierUntilPicos;
  }

  private final Map<Integer, Router> routers = new HashMap<>();

  /** The routers after the first at which other nodes' long transfers are under way. */
  int crowdedHops(Route route, long pair, long nowPicos) {
    int crowded = 0;
    for (int hop = 0; hop < route.hops(); hop++) {
      Router router = router(route.link(hop).toRouter);
      long othersUntil = router.pair == pair ? router.earlierUntilPicos : router.untilPicos;
      crowded += othersUntil > nowPicos ? 1 : 0;
    }
    return crowded;
  }

  void occupy(Route route, long pair, long untilPicos) {
    for (int hop = 0; hop < route.hops(); hop++) {
      occupy(router(route.link(hop).fromRouter), pair, untilPicos);
      occupy(router(route.link(hop).toRouter), pair, untilPicos);
    }
  }

  private static void occupy(Router router, long pair, long untilPicos) {
    if (router.pair != pair) {
      router.earlierUntilPicos = router.untilPicos;
      router.untilPicos = 0;
      router.pair = pair;
    }
    router.untilPicos = Math.max(router.untilPicos, untilPicos);
  }

  private Router router(int number) {
    return routers.computeIfAbsent(number, _ -> new Router());
  }
}
