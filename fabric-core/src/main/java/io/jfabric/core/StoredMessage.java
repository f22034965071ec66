package io.jfabric.core;

import io.jfabric.core.collect.Chain;
import java.lang.foreign.MemorySegment;

/** A message, or the announcement of one, that waits for its receive. */
final class StoredMessage extends Envelope {
  final Chain.Node<StoredMessage> byArrival = new Chain.Node<>(this);
  final Chain.Node<StoredMessage> byTag = new Chain.Node<>(this);
  final Chain.Node<StoredMessage> byTagAndSender = new Chain.Node<>(this);

  /** Its place among all that its sender has waiting, claimed ones included. */
  final Chain.Node<StoredMessage> ofSender = new Chain.Node<>(this);

  /** The bytes, unless the message is announced or empty. */
  MemorySegment block = MemorySegment.NULL;

  StoredMessage(Channel channel) {
    super(channel);
  }

  boolean isClaimed() {
    return !byArrival.isLinked();
  }

  /** Takes it out of reach of receives and peeks. */
  void hide() {
    byArrival.unlink();
    byTag.unlink();
    byTagAndSender.unlink();
  }
}
