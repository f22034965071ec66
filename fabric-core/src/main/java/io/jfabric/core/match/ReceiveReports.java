package io.jfabric.core.match;

import io.jfabric.Capability;
import io.jfabric.EndpointType;
import io.jfabric.ErrorCode;
import io.jfabric.core.completion.CoreCompletionQueue;
import io.jfabric.core.completion.CoreCounter;
import io.jfabric.core.completion.Reports;
import io.jfabric.core.config.Config;
import io.jfabric.core.domain.Owner;
import io.jfabric.core.observe.Observer;
import io.jfabric.core.peer.Remote;
import io.jfabric.core.wire.Failure;
import io.jfabric.core.wire.Header;
import io.jfabric.internal.CompletionEntry;
import io.jfabric.internal.OperationDescriptor;
import org.jspecify.annotations.Nullable;

/** Turns the ends of receives into entries and counts. */
public final class ReceiveReports extends Reports {
  private static final Failure NO_MESSAGE =
      new Failure(ErrorCode.ENOMSG, "no matching message is waiting");

  /**
   * A completion's flags, for each combination of {@link Header#TAGGED} and {@link
   * Header#HAS_DATA}.
   */
  private static final int[] FLAGS_BY_FRAME_FLAGS = {
    RECEIVE | MESSAGE,
    RECEIVE | TAGGED,
    RECEIVE | MESSAGE | REMOTE_DATA,
    RECEIVE | TAGGED | REMOTE_DATA
  };

  private final @Nullable CoreCounter receiveCounter;
  private final boolean namesSource;
  private final boolean unknownSourceFails;

  public ReceiveReports(
      Owner owner,
      @Nullable CoreCompletionQueue queue,
      boolean selective,
      @Nullable CoreCounter receiveCounter,
      Config config,
      @Nullable Observer observer) {
    super(owner, queue, selective, observer);
    this.receiveCounter = receiveCounter;
    namesSource = config.has(Capability.SOURCE);
    unknownSourceFails =
        config.has(Capability.SOURCE_ERROR)
            && config.hints.endpointType() != EndpointType.CONNECTED;
  }

  /** A message is in the receive's buffer, at a position, as far as it fits. */
  void received(Receive receive, Envelope message, long position, long keptBytes) {
    if (keptBytes < message.lengthBytes
        || (unknownSourceFails && message.remote().resolve() == null)) {
      receivedWithError(receive, message, position, keptBytes);
      return;
    }
    CompletionEntry entry = successEntryFor(receive);
    if (entry != null) {
      describe(entry, receive, message, keptBytes, namesSource);
      entry.offset = position;
    }
    countMessage(keptBytes);
    // Tested here, since a method whose signature names an unloaded class is not inlined.
    if (receiveCounter != null) {
      count(receiveCounter, true);
    }
    observeMessage(receive, null);
  }

  private void receivedWithError(Receive receive, Envelope message, long position, long keptBytes) {
    Failure failure =
        keptBytes < message.lengthBytes
            ? new Failure(
                ErrorCode.ETRUNC,
                "the "
                    + message
                    + " did not fit: "
                    + keptBytes
                    + " bytes were kept and "
                    + (message.lengthBytes - keptBytes)
                    + " lost; post a larger buffer")
            : new Failure(
                ErrorCode.EADDRNOTAVAIL,
                "the buffer holds the "
                    + message
                    + ", which is not in the address vector; insert peerAddress() to answer");
    CompletionEntry entry = fail(receive, message, failure, keptBytes);
    if (entry != null) {
      entry.offset = position;
      entry.overflowLength = message.lengthBytes - keptBytes;
    }
    observeMessage(receive, failure.code());
  }

  /** The message that a receive had matched did not arrive whole. */
  void lost(Receive receive, Envelope message, long position, Failure failure) {
    // The reason speaks of the sender, whom a receive from any peer does not name.
    Failure named =
        new Failure(failure.code(), "the " + message + " was lost: " + failure.reason());
    CompletionEntry entry = fail(receive, message, named, 0);
    if (entry != null) {
      entry.offset = position;
    }
    observeMessage(receive, failure.code());
  }

  /** A receive has ended without a message. */
  void failed(Receive receive, Failure failure) {
    CompletionEntry entry = fail(receive, null, failure, 0);
    if (entry != null && receive.isMulti()) {
      entry.flags |= MULTI_RECEIVE;
    }
    observe(receive, failure.code());
  }

  private @Nullable CompletionEntry fail(
      Receive receive, @Nullable Envelope message, Failure failure, long keptBytes) {
    CompletionEntry entry = errorEntryFor(receive, failure);
    if (entry != null) {
      if (message == null) {
        describeUnmatched(entry, receive);
      } else {
        describe(entry, receive, message, keptBytes, true);
      }
      markFailed(entry, receive, failure);
    }
    if (!receive.has(OperationDescriptor.PEEK)) {
      count(receiveCounter, false);
    }
    return entry;
  }

  /**
   * A peek has found, claimed or discarded a message. That is always reported, and never counted.
   */
  void peeked(Receive peek, Envelope message) {
    CompletionEntry entry = entryFor(peek, true);
    if (entry != null) {
      describe(entry, peek, message, message.lengthBytes, namesSource);
    }
    observe(peek, null);
  }

  /**
   * Apart from {@link #failed}, since probing loops meet it all the time and it must not allocate.
   */
  void nothingToPeek(Receive peek) {
    CompletionEntry entry = entryFor(peek, true);
    if (entry != null) {
      describeUnmatched(entry, peek);
      entry.error = NO_MESSAGE.code();
      entry.errorMessage = NO_MESSAGE.reason();
    }
    observe(peek, NO_MESSAGE.code());
  }

  /** A peer is lost for good. */
  public void peerLost(Remote peer, Failure cause) {
    CompletionEntry entry = queueEntry();
    if (entry != null) {
      entry.set(null, CompletionEntry.PEER_LOSS, 0, 0, 0, peer.resolve(), peer.address());
      cause.mark(entry, "link to " + peer.address());
    }
  }

  /** A multi-receive buffer is the application's again. */
  void released(Receive buffer) {
    CompletionEntry entry = entryFor(buffer, true);
    if (entry != null) {
      entry.set(buffer.context(), MULTI_RECEIVE, 0, 0, 0, null, null);
    }
    observe(buffer, null);
  }

  /** A multi-receive buffer goes on after a message. */
  private void observeMessage(Receive receive, @Nullable ErrorCode error) {
    if (!receive.isMulti()) {
      observe(receive, error);
    }
  }

  private static void describe(
      CompletionEntry entry, Receive receive, Envelope message, long bytes, boolean withPeer) {
    Remote sender = message.remote();
    int flags =
        FLAGS_BY_FRAME_FLAGS[message.flags & (Header.TAGGED | Header.HAS_DATA)]
            | (message.flags & Envelope.FOLLOWS_GAP);

    entry.set(
        receive.context(),
        flags,
        bytes,
        message.tag,
        message.data,
        withPeer ? sender.resolve() : null,
        sender.address());
  }

  private static void describeUnmatched(CompletionEntry entry, Receive receive) {
    Remote source = receive.source;
    entry.set(
        receive.context(),
        RECEIVE | messageKind(receive.isTagged()),
        0,
        receive.tag(),
        0,
        source == null ? null : source.resolve(),
        receive.peerAddress());
  }
}
