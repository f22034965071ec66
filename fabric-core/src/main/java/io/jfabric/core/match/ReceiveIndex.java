package io.jfabric.core.match;

import io.jfabric.core.collect.Chain;
import io.jfabric.core.collect.KeyedChains;
import io.jfabric.core.peer.Remote;
import org.jspecify.annotations.Nullable;

/**
 * Receives or peeks, added in the order of their posts. An exact tag is found in O(1), and those
 * with ignored bits stand in a list for each source. One leaves by unlinking its node.
 */
final class ReceiveIndex {
  static final long ANY_SOURCE = 0;

  private final KeyedChains<Receive> exact = new KeyedChains<>();
  private final boolean directed;

  /** By source alone. Made for the first, since most programs have none. */
  private @Nullable KeyedChains<Receive> masked;

  ReceiveIndex(boolean directed) {
    this.directed = directed;
  }

  static long numberOf(@Nullable Remote source) {
    return source == null ? ANY_SOURCE : source.number();
  }

  void add(Receive receive) {
    if (receive.ignore == 0) {
      exact.addLast(receive.tag(), numberOf(receive.source), receive.node);
      return;
    }
    if (masked == null) {
      masked = new KeyedChains<>();
    }
    masked.addLast(0, numberOf(receive.source), receive.node);
  }

  /** The oldest that takes such a message. */
  @Nullable Receive oldestFor(long tag, Remote sender) {
    Receive oldest = exact.first(tag, ANY_SOURCE);
    if (directed) {
      oldest = older(oldest, exact.first(tag, sender.number()));
    }
    if (masked == null) {
      return oldest;
    }
    oldest = firstTaker(masked.firstNode(0, ANY_SOURCE), tag, sender, oldest);
    return firstTaker(masked.firstNode(0, sender.number()), tag, sender, oldest);
  }

  /** The first in a list that takes the message, unless the oldest so far is older. */
  private static @Nullable Receive firstTaker(
      Chain.@Nullable Node<Receive> first, long tag, Remote sender, @Nullable Receive oldest) {
    for (Chain.Node<Receive> node = first; node != null; node = node.next()) {
      Receive receive = node.item();
      if (oldest != null && oldest.postNumber() < receive.postNumber()) {
        break;
      }
      if (receive.takes(tag, sender)) {
        return receive;
      }
    }
    return oldest;
  }

  private static @Nullable Receive older(@Nullable Receive a, @Nullable Receive b) {
    return a == null || (b != null && b.postNumber() < a.postNumber()) ? b : a;
  }
}
