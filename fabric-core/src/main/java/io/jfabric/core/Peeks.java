package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.core.wire.Status;
import io.jfabric.internal.OperationDescriptor;

/** The receives that take no bytes: they look at a stored message, and may claim or discard it. */
final class Peeks {
  private final CoreDomain domain;
  private final ReceiveQueue queue;
  private final ReceiveReports queueReports;

  Peeks(CoreDomain domain, ReceiveQueue queue, ReceiveReports queueReports) {
    this.domain = domain;
    this.queue = queue;
    this.queueReports = queueReports;
  }

  void start(Matcher matcher, Receive peek) {
    StoredMessage message = matcher.messageFor(peek, domain.policy);
    if (message != null) {
      answer(peek, message);
    } else if (peek.has(OperationDescriptor.UNTIL_MATCHED)) {
      if (peek.has(OperationDescriptor.CLAIM)) {
        queue.store.reserve(requireNonNull(peek.context));
      }
      queue.await(matcher, peek);
    } else {
      queueReports.nothingToPeek(peek);
      queue.release(peek);
    }
  }

  /** Shows a message that was just stored to the peeks that wait for it, until one takes it. */
  void answerWaiting(Matcher matcher, StoredMessage message) {
    while (message.byArrival.isLinked()) {
      Receive peek = matcher.peekFor(message.tag, message.channel.remote);
      if (peek == null) {
        return;
      }
      answer(peek, message);
    }
  }

  void discard(Receive receive, StoredMessage message) {
    queue.deliveries.observeMatch(receive, message);
    message.channel.endpoint.receiveReports.peeked(receive, message);
    queue.release(receive);
    if (message.announced) {
      message.channel.outbox.sendDone(message.sendId, Status.OK, 0);
    }
    queue.store.free(message);
  }

  private void answer(Receive peek, StoredMessage message) {
    peek.node.unlink();
    if (peek.has(OperationDescriptor.DISCARD)) {
      discard(peek, message);
      return;
    }
    if (peek.has(OperationDescriptor.CLAIM)) {
      queue.store.claim(requireNonNull(peek.context), message);
      queue.deliveries.observeMatch(peek, message);
    }
    message.channel.endpoint.receiveReports.peeked(peek, message);
    queue.release(peek);
  }
}
