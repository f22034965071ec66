package io.jfabric.core;

import io.jfabric.core.collect.Chain;
import io.jfabric.core.collect.KeyedChains;
import io.jfabric.core.observe.Policy;
import io.jfabric.internal.OperationDescriptor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The posted receives and unexpected messages of one kind, tagged or untagged. An exact tag is
 * found in O(1); only a receive with ignored bits walks a list. The oldest always wins.
 */
final class Matcher {
  private static final long ANY_SOURCE = 0;

  private final boolean directed;
  private final KeyedChains<Receive> exactReceives = new KeyedChains<>();
  private final Chain<Receive> maskedReceives = new Chain<>();
  private final Chain<Receive> waitingPeeks = new Chain<>();
  private final Chain<StoredMessage> messages = new Chain<>();
  private final KeyedChains<StoredMessage> messagesByKey = new KeyedChains<>();

  Matcher(boolean directed) {
    this.directed = directed;
  }

  void post(Receive receive) {
    if (receive.has(OperationDescriptor.PEEK)) {
      waitingPeeks.addLast(receive.node);
    } else if (receive.ignore == 0) {
      exactReceives.addLast(receive.tag, numberOf(receive.source), receive.node);
    } else {
      maskedReceives.addLast(receive.node);
    }
  }

  /** The oldest posted receive that takes such a message. */
  @Nullable Receive receiveFor(long tag, Remote sender) {
    Receive oldest = exactReceives.first(tag, ANY_SOURCE);
    if (directed) {
      oldest = older(oldest, exactReceives.first(tag, sender.number));
    }
    return maskedReceives.isEmpty() ? oldest : firstTaker(maskedReceives, tag, sender, oldest);
  }

  /** The oldest peek that waits for such a message. */
  @Nullable Receive peekFor(long tag, Remote sender) {
    return firstTaker(waitingPeeks, tag, sender, null);
  }

  void store(StoredMessage message) {
    messages.addLast(message.byArrival);
    messagesByKey.addLast(message.tag, ANY_SOURCE, message.byTag);
    if (directed) {
      messagesByKey.addLast(message.tag, message.channel.remote.number, message.byTagAndSender);
    }
  }

  /** False only if no unexpected message suits such a receive. */
  boolean mayHaveMessage(long tag, long ignore, @Nullable Remote source) {
    return !messages.isEmpty()
        && (ignore != 0 || messagesByKey.first(tag, numberOf(source)) != null);
  }

  /** The oldest unexpected message that the receive takes, or the policy's choice among senders. */
  @Nullable StoredMessage messageFor(Receive receive, @Nullable Policy policy) {
    if (messages.isEmpty()) {
      return null;
    }
    if (policy != null && receive.source == null) {
      return choose(receive, policy);
    }
    if (receive.ignore == 0) {
      return messagesByKey.first(receive.tag, numberOf(receive.source));
    }
    for (Chain.Node<StoredMessage> node = messages.firstNode(); node != null; node = node.next()) {
      if (receive.takes(node.item().tag, node.item().channel.remote)) {
        return node.item();
      }
    }
    return null;
  }

  private @Nullable StoredMessage choose(Receive receive, Policy policy) {
    Map<Remote, StoredMessage> oldestBySender = new LinkedHashMap<>();
    for (StoredMessage message : messages.toList()) {
      if (receive.takes(message.tag, message.channel.remote)) {
        oldestBySender.putIfAbsent(message.channel.remote, message);
      }
    }
    List<StoredMessage> candidates = List.copyOf(oldestBySender.values());
    if (candidates.isEmpty()) {
      return null;
    }
    return candidates.get(candidates.size() == 1 ? 0 : policy.chooseMatch(candidates));
  }

  /** The first in the chain that takes the message, unless the rival is older. */
  private static @Nullable Receive firstTaker(
      Chain<Receive> chain, long tag, Remote sender, @Nullable Receive rival) {
    for (Chain.Node<Receive> node = chain.firstNode(); node != null; node = node.next()) {
      Receive receive = node.item();
      if (rival != null && rival.postNumber < receive.postNumber) {
        break;
      }
      if (receive.takes(tag, sender)) {
        return receive;
      }
    }
    return rival;
  }

  private static @Nullable Receive older(@Nullable Receive a, @Nullable Receive b) {
    return a == null || (b != null && b.postNumber < a.postNumber) ? b : a;
  }

  private static long numberOf(@Nullable Remote source) {
    return source == null ? ANY_SOURCE : source.number;
  }
}
