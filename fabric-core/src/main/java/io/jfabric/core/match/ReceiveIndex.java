package io.jfabric.core.match;

import io.jfabric.core.collect.Chain;
import io.jfabric.core.collect.KeyedChains;
import io.jfabric.core.peer.Remote;
import org.jspecify.annotations.Nullable;

/**
 * Receives or peeks, added in the order of their posts. An exact tag is found in O(1), and those
 * with ignored bits stand in a list. One leaves by unlinking its node.
 */
final class ReceiveIndex {
  static final long ANY_SOURCE = 0;

  private final KeyedChains<Receive> exact = new KeyedChains<>();
  private final Chain<Receive> masked = new Chain<>();
  private final boolean directed;

  ReceiveIndex(boolean directed) {
    this.directed = directed;
  }

  static long numberOf(@Nullable Remote source) {
    return source == null ? ANY_SOURCE : source.number();
  }

  void add(Receive receive) {
    if (receive.ignore == 0) {
      exact.addLast(receive.tag(), numberOf(receive.source), receive.node);
    } else {
      masked.addLast(receive.node);
    }
  }

  /** The oldest that takes such a message. */
  @Nullable Receive oldestFor(long tag, Remote sender) {
    Receive oldest = exact.first(tag, ANY_SOURCE);
    if (directed) {
      oldest = older(oldest, exact.first(tag, sender.number()));
    }
    for (Chain.Node<Receive> node = masked.firstNode(); node != null; node = node.next()) {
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
