package io.jfabric.core;

import io.jfabric.Capability;
import io.jfabric.Counted;
import io.jfabric.EndpointType;
import io.jfabric.ErrorCode;
import io.jfabric.Peer;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import io.jfabric.internal.CompletionEntry;
import io.jfabric.internal.OperationDescriptor;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the ends of receives, and peers' accesses to local memory, into entries and counts. */
final class ReceiveReports extends Reports {
  private static final Failure NO_MESSAGE =
      new Failure(ErrorCode.ENOMSG, "no matching message is waiting");

  private final @Nullable CoreCounter receiveCounter;
  private final @Nullable CoreCounter remoteReadCounter;
  private final @Nullable CoreCounter remoteWriteCounter;
  private final boolean namesSource;
  private final boolean unknownSourceFails;

  ReceiveReports(
      DomainObject owner,
      @Nullable CoreCompletionQueue queue,
      boolean selective,
      Map<Counted, CoreCounter> counters) {
    super(owner, queue, selective);
    receiveCounter = counters.get(Counted.RECEIVE);
    remoteReadCounter = counters.get(Counted.REMOTE_READ);
    remoteWriteCounter = counters.get(Counted.REMOTE_WRITE);
    Config config = owner.domain.config;
    namesSource = config.has(Capability.SOURCE);
    unknownSourceFails =
        config.has(Capability.SOURCE_ERROR)
            && config.hints.endpointType() != EndpointType.CONNECTED;
  }

  /** A message is in the receive's buffer, at a position, as far as it fits. */
  void received(Receive receive, Envelope message, long position, long keptBytes) {
    if (keptBytes < message.lengthBytes
        || (unknownSourceFails && message.channel.remote.resolve() == null)) {
      receivedWithError(receive, message, position, keptBytes);
      return;
    }
    CompletionEntry entry = entryFor(receive, receive.reports);
    if (entry != null) {
      describe(entry, receive, message, keptBytes, namesSource);
      entry.offset = position;
    }
    messages++;
    messageBytes += keptBytes;
    count(receiveCounter, true);
    observeMessage(receive, null);
  }

  /** A whole message is in a fresh receive's buffer. */
  void receivedFresh(
      FreshReceives.Slot receive, Remote sender, int frameFlags, long tag, long data, int bytes) {
    if (reportsSuccess(receive.flags) && queue != null) {
      queue
          .appendSuccess()
          .set(
              receive.context,
              receiveFlags(frameFlags),
              bytes,
              tag,
              data,
              namesSource ? sender.resolve() : null,
              sender.address);
    }
    messages++;
    messageBytes += bytes;
    count(receiveCounter, true);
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
                "it holds the "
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
    // The reason says "it" of the sender, whom a receive from any peer does not name.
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
      failure.mark(entry, receive);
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

  void peerLost(Remote peer, Failure cause) {
    if (queue != null) {
      CompletionEntry entry = queue.append();
      entry.set(null, CompletionEntry.PEER_LOSS, 0, 0, 0, peer.resolve(), peer.address);
      cause.mark(entry, "link to " + peer.address);
    }
  }

  void released(Receive buffer) {
    CompletionEntry entry = entryFor(buffer, true);
    if (entry != null) {
      entry.set(buffer.context, MULTI_RECEIVE, 0, 0, 0, null, null);
    }
    observe(buffer, null);
  }

  /**
   * A peer has accessed a region.
   *
   * @param flags those of a {@link FrameKind#NOTICE}
   */
  void accessed(Remote initiator, @Nullable CoreRegion region, int flags, long bytes, long data) {
    if ((flags & Header.HAS_DATA) != 0 && queue != null && !owner.closed) {
      int kind = (flags & Header.ATOMIC) != 0 ? ATOMIC : RMA;
      queue
          .append()
          .set(
              null,
              kind | REMOTE_WRITE | REMOTE_DATA,
              bytes,
              0,
              data,
              namesSource ? initiator.resolve() : null,
              initiator.address);
    }
    count((flags & Header.FETCHED) != 0 ? remoteReadCounter : remoteWriteCounter, true);
    if (region != null && (flags & Header.MODIFIED) != 0) {
      count(region.writeCounter, true);
    }
  }

  /** A multi-receive buffer goes on after a message. */
  private void observeMessage(Receive receive, @Nullable ErrorCode error) {
    if (!receive.isMulti()) {
      observe(receive, error);
    }
  }

  private static void describe(
      CompletionEntry entry, Receive receive, Envelope message, long bytes, boolean withPeer) {
    Remote sender = message.channel.remote;
    entry.set(
        receive.context,
        receiveFlags(message.flags),
        bytes,
        message.tag,
        message.data,
        withPeer ? sender.resolve() : null,
        sender.address);
  }

  private static int receiveFlags(int frameFlags) {
    return RECEIVE
        | messageKind((frameFlags & Header.TAGGED) != 0)
        | ((frameFlags & Header.HAS_DATA) != 0 ? REMOTE_DATA : 0)
        | ((frameFlags & Envelope.FOLLOWS_GAP) != 0 ? CompletionEntry.FOLLOWS_GAP : 0);
  }

  private static void describeUnmatched(CompletionEntry entry, Receive receive) {
    Peer peer = receive.source == null ? null : receive.source.resolve();
    entry.set(
        receive.context,
        RECEIVE | messageKind(receive.isTagged()),
        0,
        receive.tag,
        0,
        peer,
        receive.peerAddress());
  }
}
