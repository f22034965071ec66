package io.jfabric.core.match;

import io.jfabric.core.collect.Chain;
import io.jfabric.core.collect.KeyedChains;
import io.jfabric.core.collect.Pool;
import io.jfabric.core.observe.Policy;
import io.jfabric.core.peer.Remote;
import io.jfabric.internal.OperationDescriptor;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The posted receives and unexpected messages of one kind, tagged or untagged. The oldest always
 * wins.
 *
 * <p>Receives wait in a ring, in the order of their posts. Only those that a message has passed
 * over move to a {@link ReceiveIndex}.
 */
final class Matcher {
  private final Pool<Receive> pool;
  private final boolean directed;
  private final @Nullable Policy policy;

  /**
   * Indices into the pool, which cost no collector barrier. All are newer than the indexed ones.
   */
  private int[] ring = new int[2];

  private int head;
  private int ringCount;

  private final ReceiveIndex passedOver;
  private int indexedCount;

  /** Made for the first that waits. */
  private @Nullable ReceiveIndex waitingPeeks;

  private final Chain<UnexpectedMessage> messages = new Chain<>();
  private final KeyedChains<UnexpectedMessage> messagesByKey = new KeyedChains<>();

  /** Kept from the first search for one sender's messages of any tag on. */
  private @Nullable KeyedChains<UnexpectedMessage> messagesBySender;

  Matcher(Pool<Receive> pool, boolean directed, @Nullable Policy policy) {
    this.policy = policy;
    this.pool = pool;
    this.directed = directed;
    passedOver = new ReceiveIndex(directed);
  }

  void post(Receive receive) {
    receive.posted = true;
    if (ringCount == ring.length) {
      grow();
    }
    ring[(head + ringCount++) & (ring.length - 1)] = receive.index();
  }

  private void grow() {
    int[] larger = Arrays.copyOf(ring, 2 * ring.length);
    System.arraycopy(ring, 0, larger, ring.length, head);
    ring = larger;
  }

  void postPeek(Receive peek) {
    peek.posted = true;
    if (waitingPeeks == null) {
      waitingPeeks = new ReceiveIndex(directed);
    }
    waitingPeeks.add(peek);
  }

  /** Takes a posted receive or peek out. */
  void remove(Receive receive) {
    receive.posted = false;
    if (receive.node.isLinked()) {
      receive.node.unlink();
      indexedCount -= receive.has(OperationDescriptor.PEEK) ? 0 : 1;
      return;
    }
    while (ring[head] != receive.index()) {
      indexOldest();
    }
    dropOldest();
  }

  /**
   * The oldest posted receive that takes such a message. It stays posted only if it takes several.
   */
  @Nullable Receive takeReceiveFor(long tag, Remote sender) {
    Receive indexed = indexedCount == 0 ? null : passedOver.oldestFor(tag, sender);
    if (indexed != null) {
      if (!indexed.isMulti()) {
        remove(indexed);
      }
      return indexed;
    }
    while (ringCount > 0) {
      Receive oldest = pool.at(ring[head]);
      if (oldest.takes(tag, sender)) {
        if (!oldest.isMulti()) {
          oldest.posted = false;
          dropOldest();
        }
        return oldest;
      }
      indexOldest();
    }
    return null;
  }

  private void dropOldest() {
    head = (head + 1) & (ring.length - 1);
    ringCount--;
  }

  private void indexOldest() {
    Receive receive = pool.at(ring[head]);
    dropOldest();
    indexedCount++;
    passedOver.add(receive);
  }

  /** The oldest peek that waits for such a message. */
  @Nullable Receive peekFor(long tag, Remote sender) {
    return waitingPeeks == null ? null : waitingPeeks.oldestFor(tag, sender);
  }

  void store(UnexpectedMessage message) {
    messages.addLast(message.byArrival);
    messagesByKey.addLast(message.tag, ReceiveIndex.ANY_SOURCE, message.byTag);
    if (directed) {
      messagesByKey.addLast(message.tag, message.remote().number(), message.byTagAndSender);
    }
    if (messagesBySender != null) {
      message.indexBySender(messagesBySender);
    }
  }

  /** The oldest unexpected message that the receive takes, or the policy's choice among senders. */
  @Nullable UnexpectedMessage messageFor(Receive receive) {
    return messages.isEmpty() ? null : searchMessages(receive);
  }

  private @Nullable UnexpectedMessage searchMessages(Receive receive) {
    if (policy != null && receive.source == null) {
      return choose(receive, policy);
    }
    if (receive.ignore == 0) {
      return messagesByKey.first(receive.tag(), ReceiveIndex.numberOf(receive.source));
    }
    for (Chain.Node<UnexpectedMessage> node = oldestFrom(receive.source);
        node != null;
        node = node.next()) {
      if (receive.takes(node.item().tag, node.item().remote())) {
        return node.item();
      }
    }
    return null;
  }

  private Chain.@Nullable Node<UnexpectedMessage> oldestFrom(@Nullable Remote sender) {
    if (sender == null) {
      return messages.firstNode();
    }
    if (messagesBySender == null) {
      messagesBySender = new KeyedChains<>();
      for (UnexpectedMessage message : messages.toList()) {
        message.indexBySender(messagesBySender);
      }
    }
    return messagesBySender.firstNode(0, sender.number());
  }

  private @Nullable UnexpectedMessage choose(Receive receive, Policy policy) {
    Map<Remote, UnexpectedMessage> oldestBySender = new LinkedHashMap<>();
    for (UnexpectedMessage message : messages.toList()) {
      if (receive.takes(message.tag, message.remote())) {
        oldestBySender.putIfAbsent(message.remote(), message);
      }
    }
    List<UnexpectedMessage> candidates = List.copyOf(oldestBySender.values());
    if (candidates.isEmpty()) {
      return null;
    }
    return candidates.get(candidates.size() == 1 ? 0 : policy.chooseMatch(candidates));
  }
}
