package io.jfabric.core.match;

import io.jfabric.core.collect.Chain;
import io.jfabric.core.collect.KeyedChains;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A message, or the rendezvous request for one, that waits for its receive. */
final class UnexpectedMessage extends Envelope {
  final Chain.Node<UnexpectedMessage> byArrival = new Chain.Node<>(this);
  final Chain.Node<UnexpectedMessage> byTag = new Chain.Node<>(this);
  final Chain.Node<UnexpectedMessage> byTagAndSender = new Chain.Node<>(this);

  /** Its place among all that have come over its link, claimed ones included. */
  final Chain.Node<UnexpectedMessage> ofSource = new Chain.Node<>(this);

  /** The bytes of an eager message. */
  MemorySegment block = MemorySegment.NULL;

  /** Null in the many programs that never look for one sender's messages of any tag. */
  private Chain.@Nullable Node<UnexpectedMessage> bySender;

  UnexpectedMessage(MessageSource source) {
    super(source);
  }

  boolean isClaimed() {
    return !byArrival.isLinked();
  }

  /** Takes it out of reach of receives and peeks. */
  void hide() {
    byArrival.unlink();
    byTag.unlink();
    byTagAndSender.unlink();
    if (bySender != null) {
      bySender.unlink();
    }
  }

  void indexBySender(KeyedChains<UnexpectedMessage> index) {
    if (bySender == null) {
      bySender = new Chain.Node<>(this);
    }
    index.addLast(0, remote().number(), bySender);
  }
}
