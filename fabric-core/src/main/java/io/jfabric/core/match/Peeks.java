package io.jfabric.core.match;

import static java.util.Objects.requireNonNull;

import io.jfabric.core.observe.Observer;
import io.jfabric.core.wire.Status;
import io.jfabric.internal.OperationDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * The receives that take no bytes: they look at an unexpected message, and may claim or discard it.
 */
final class Peeks {
  private final PostedReceives receives;
  private final MessageStore store;
  private final ReceiveReports queueReports;
  private final @Nullable Observer observer;

  Peeks(
      PostedReceives receives,
      MessageStore store,
      ReceiveReports queueReports,
      @Nullable Observer observer) {
    this.receives = receives;
    this.store = store;
    this.queueReports = queueReports;
    this.observer = observer;
  }

  /** Answers a new peek with the message that suits it, if any, or leaves it posted. */
  void start(Matcher matcher, Receive peek, @Nullable UnexpectedMessage message) {
    if (message != null) {
      answer(peek, message);
    } else if (peek.has(OperationDescriptor.UNTIL_MATCHED)) {
      if (peek.has(OperationDescriptor.CLAIM)) {
        store.reserve(requireNonNull(peek.context()));
      }
      matcher.postPeek(peek);
    } else {
      queueReports.nothingToPeek(peek);
      receives.release(peek);
    }
  }

  /** Shows a message that was just stored to the peeks that wait for it, until one takes it. */
  void answerWaiting(Matcher matcher, UnexpectedMessage message) {
    while (!message.isClaimed()) {
      Receive peek = matcher.peekFor(message.tag, message.remote());
      if (peek == null) {
        return;
      }
      answer(peek, message);
    }
  }

  void discard(Receive receive, UnexpectedMessage message) {
    observeMatch(receive, message);
    report(receive, message);
    message.decline(Status.OK);
    store.free(message);
  }

  private void answer(Receive peek, UnexpectedMessage message) {
    receives.unpost(peek);
    if (peek.has(OperationDescriptor.DISCARD)) {
      discard(peek, message);
      return;
    }
    if (peek.has(OperationDescriptor.CLAIM)) {
      store.claim(requireNonNull(peek.context()), message);
      observeMatch(peek, message);
    }
    report(peek, message);
  }

  private void report(Receive peek, Envelope message) {
    message.source.reports().peeked(peek, message);
    receives.release(peek);
  }

  private void observeMatch(Receive peek, Envelope message) {
    if (observer != null) {
      observer.matched(peek, message);
    }
  }
}
