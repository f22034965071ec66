package io.jfabric.sim.network;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The links from one router to another. */
public final class Route {
  private @Nullable Channel[] links;
  private int hops;

  /** An empty route, to be filled and reused. */
  Route() {
    links = new Channel[10];
  }

  /** A copy to keep. */
  Route(Route other) {
    links = Arrays.copyOf(other.links, other.hops);
    hops = other.hops;
  }

  /** Reads the list of links at depth 0, and the links at depth 1. */
  public long prefetch(int depth) {
    long sum = links.length;
    for (int hop = 0; depth > 0 && hop < hops; hop++) {
      sum += link(hop).prefetch();
    }
    return sum;
  }

  void clear() {
    hops = 0;
  }

  void add(Channel link) {
    if (hops == links.length) {
      links = Arrays.copyOf(links, 2 * hops);
    }
    links[hops++] = link;
  }

  int hops() {
    return hops;
  }

  Channel link(int hop) {
    return requireNonNull(links[hop]);
  }

  long latencyPicos() {
    long picos = 0;
    for (int hop = 0; hop < hops; hop++) {
      picos += link(hop).latencyPicos;
    }
    return picos;
  }

  /** When the bytes would have passed every link, or {@link Long#MAX_VALUE} if one has failed. */
  long estimate(long nowPicos, long bytes, boolean bulk) {
    long picos = 0;
    for (int hop = 0; hop < hops; hop++) {
      Channel link = link(hop);
      if (link.failed) {
        return Long.MAX_VALUE;
      }
      picos = Math.max(picos, link.waitPicos(nowPicos, bulk) + link.servicePicos(bytes));
    }
    return nowPicos + picos;
  }

  /** Queues the bytes on every link, and returns when they will have passed the slowest. */
  long carry(long nowPicos, long bytes, boolean bulk) {
    long cleared = nowPicos;
    for (int hop = 0; hop < hops; hop++) {
      cleared = Math.max(cleared, link(hop).carry(nowPicos, bytes, 0, bulk));
    }
    return cleared;
  }
}
