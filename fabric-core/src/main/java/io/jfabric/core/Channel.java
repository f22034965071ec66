package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.ErrorCode;
import io.jfabric.Peer;
import io.jfabric.core.collect.Chain;
import io.jfabric.core.flight.Flight;
import io.jfabric.core.spi.BulkPiece;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.MalformedFrameException;
import io.jfabric.core.wire.Status;
import io.jfabric.log.Loggers;
import java.lang.foreign.MemorySegment;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * The core's end of one link: it checks each frame and hands it to the part of the endpoint that it
 * is for.
 */
final class Channel implements LinkHandler {
  private static final Logger LOG = Loggers.of(Channel.class);

  final CoreEndpoint endpoint;
  final Remote remote;
  final CreditAccount credit = new CreditAccount(this);
  final Permits permits = new Permits(this);
  final TransmitOrder order;
  final Link link;
  final Outbox outbox;

  /** Why the channel has ended, once it has. */
  @Nullable Failure failure;

  /** The emulated write whose bytes are arriving. There is one at a time. */
  @Nullable Inflow arrivingWrite;

  long messagesSent;

  /** Frames and pieces that have arrived. */
  long arrivals;

  /** For {@link PeerWatchdog}: the traffic when it last looked, and how often it was the same. */
  long watchedTraffic;

  int silentChecks;

  private final ReceiveQueue receives;
  private final Envelope envelope = new Envelope(this);
  private long messagesArrived;

  /** Whether the next message is the first since an earlier link may have lost some. */
  private boolean gapPending;

  /**
   * The fenced transmit that waits until the messages before a sequence number are matched, or 0.
   */
  private long matchQueryId;

  private long matchQuerySequence;

  private Channel(
      CoreEndpoint endpoint, Remote remote, Function<Channel, Link> linker, long framesTaken) {
    this.endpoint = endpoint;
    this.remote = remote;
    receives = endpoint.receives;
    order = new TransmitOrder(endpoint.domain.config);
    link = linker.apply(this);
    outbox = new Outbox(endpoint, link, order, framesTaken);
    endpoint.peers.attach(this);
    Flight.connection(endpoint.port.address, remote.address, "started");
    if (endpoint.peers.takeInterruption(remote)) {
      gapPending = true;
      outbox.sendControl(endpoint.domain.header.start(FrameKind.GAP, 0));
    }
  }

  static Channel dial(CoreEndpoint endpoint, Remote remote) {
    return new Channel(
        endpoint, remote, channel -> endpoint.port.connect(remote.address, channel), 0);
  }

  /**
   * Takes over a link that a peer has started, and that has taken so many frames of ours already.
   */
  static Channel adopt(CoreEndpoint endpoint, Link link, long framesTaken) {
    return new Channel(
        endpoint, endpoint.peers.remote(link.peerAddress()), channel -> link, framesTaken);
  }

  @Override
  public void onFrame(
      long[] header, int headerWords, MemorySegment payload, long offset, int bytes) {
    if (failure != null) {
      return;
    }
    arrivals++;
    try {
      if (Header.isEager(header, headerWords)) {
        onEager(header, headerWords, payload, offset, bytes);
      } else {
        dispatch(header, headerWords, payload, offset, bytes);
      }
    } catch (MalformedFrameException e) {
      refuse(e);
    }
  }

  private void onEager(
      long[] header, int headerWords, MemorySegment payload, long offset, int bytes) {
    int flags = Header.flagsOf(header);
    if ((flags & Header.DATAGRAM) == 0) {
      credit.spent(bytes);
    }
    if ((flags & Header.WANTS_DONE) == 0
        && !gapPending
        && receives.tryDeliverFresh(
            remote,
            flags,
            Header.tagOf(header),
            Header.eagerDataOf(header, headerWords),
            payload,
            offset,
            bytes)) {
      messagesArrived++;
    } else {
      onAnyEager(header, headerWords, payload, offset, bytes);
    }
    if (credit.isLow()) {
      endpoint.credits.topUp(credit);
    }
  }

  private void onAnyEager(
      long[] header, int headerWords, MemorySegment payload, long offset, int bytes) {
    Envelope message = open(header, false, bytes);
    message.data = Header.eagerDataOf(header, headerWords);
    message.sendId = headerWords >= 4 ? header[3] : 0;
    if (!endpoint.closed) {
      receives.onMessage(message, payload, offset);
    }
    if (message.has(Header.WANTS_DONE)) {
      outbox.sendDone(message.sendId, endpoint.closed ? Status.ENDPOINT_CLOSED : Status.OK, 0);
    }
  }

  private void onAnnounce(long[] header, int headerWords) {
    Envelope message =
        open(header, true, Header.bounded(header[4], Long.MAX_VALUE, "a message's length"));
    message.data = header[2];
    message.sendId = header[3];
    message.pullKey = header[5];
    message.regionOffset =
        headerWords > 6 ? Header.bounded(header[6], Long.MAX_VALUE, "a message's offset") : -1;
    permits.spent();
    if (endpoint.closed) {
      outbox.sendDone(message.sendId, Status.ENDPOINT_CLOSED, 0);
    } else {
      endpoint.receives.onMessage(message, MemorySegment.NULL, 0);
    }
    endpoint.announcements.afterArrival(permits);
  }

  private Envelope open(long[] header, boolean announced, long lengthBytes) {
    envelope.flags = Header.flagsOf(header);
    if (gapPending) {
      gapPending = false;
      envelope.flags |= Envelope.FOLLOWS_GAP;
      if (endpoint.events == null) {
        LOG.warn(
            "{} has a new link from {}, and messages sent over the previous one may be missing; see Completion.followsGap()",
            endpoint,
            remote.address);
      }
    }
    envelope.tag = Header.tagOf(header);
    envelope.announced = announced;
    envelope.lengthBytes = lengthBytes;
    envelope.sequence = messagesArrived++;
    return envelope;
  }

  private void dispatch(
      long[] header, int headerWords, MemorySegment payload, long offset, int bytes) {
    switch (Header.kindOf(header, headerWords)) {
      case EAGER ->
          throw new IllegalStateException("a well-formed eager frame takes the short path");
      case ANNOUNCE -> onAnnounce(header, headerWords);
      case CLEAR_TO_SEND ->
          endpoint.sender.onClearToSend(
              this, header[1], header[2], header[3], headerWords > 4 ? header[4] : 0);
      case DATA -> endpoint.flows.onData(this, header[1], payload, offset, bytes);
      case BROKEN -> endpoint.flows.onBroken(this, header[1], Header.statusOf(header));
      case DONE -> endpoint.transmitter.onDone(this, header, payload, offset, bytes);
      case RETRACT -> onRetract(header[1]);
      case CREDIT_REQUEST -> endpoint.credits.onRequest(credit, header[1]);
      case CREDIT -> credit.onGrant(header[1], (Header.flagsOf(header) & Header.DRY) != 0);
      case PERMITS -> permits.onGrant(header[1]);
      case GAP -> gapPending = true;
      case UNEXPECTED -> endpoint.transmitter.onUnexpected(this, header[1]);
      case MATCH_QUERY -> {
        matchQueryId = header[1];
        matchQuerySequence = header[2];
        answerMatchQuery();
      }
      case WRITE -> endpoint.target.onWrite(this, header, payload, offset, bytes);
      case READ -> endpoint.target.onRead(this, header);
      case ATOMIC -> endpoint.target.onAtomic(this, header, payload, offset, bytes);
      case NOTICE -> endpoint.target.onNotice(this, header);
      case CONNECTION ->
          endpoint.onConnectionFrame(this, ConnectionFrame.read(header, payload, offset, bytes));
    }
  }

  /** Tells a fenced transmit once none of the messages before it is unmatched. */
  void answerMatchQuery() {
    if (matchQueryId == 0) {
      return;
    }
    Chain.Node<StoredMessage> oldest = remote.messages.firstNode();
    while (oldest != null && oldest.item().channel != this) {
      oldest = oldest.next();
    }
    if (endpoint.closed || oldest == null || oldest.item().sequence >= matchQuerySequence) {
      outbox.sendDone(matchQueryId, endpoint.closed ? Status.ENDPOINT_CLOSED : Status.OK, 0);
      matchQueryId = 0;
    }
  }

  boolean carriedMessages() {
    return messagesSent > 0 || messagesArrived > 0 || gapPending;
  }

  private void onRetract(long sendId) {
    for (Chain.Node<StoredMessage> node = remote.messages.firstNode();
        node != null;
        node = node.next()) {
      StoredMessage message = node.item();
      if (message.channel == this
          && message.announced
          && message.sendId == sendId
          && !message.isClaimed()) {
        endpoint.receives.store.free(message);
        outbox.sendDone(sendId, Status.CANCELLED, 0);
        return;
      }
    }
  }

  @Override
  public void onBulk(long transferId, BulkPiece piece) {
    arrivals++;
    try {
      endpoint.flows.onPiece(this, transferId, piece);
    } catch (MalformedFrameException e) {
      refuse(e);
    }
  }

  @Override
  public void onTransmitted(long count) {
    outbox.onTransmitted(count);
  }

  @Override
  public boolean awaitsTransmitted() {
    return outbox.awaitsTransmitted();
  }

  @Override
  public void onDown(ErrorCode code, String reason) {
    if (failure == null) {
      end(new Failure(code, reason));
      endpoint.onPeerLost(this, new Failure(code, reason));
    }
  }

  /** Whether the peer has neither credit nor a permit to give, and so may never take more. */
  boolean awaitsReceives() {
    return credit.isDry() && !permits.hasOne();
  }

  private void refuse(MalformedFrameException malformed) {
    String reason = requireNonNull(malformed.getMessage());
    LOG.warn("{} drops its link to {}: {}", endpoint, remote.address, reason);
    drop(ErrorCode.EPROTO, reason);
  }

  /** Closes the link because of the peer, and tells the application so. */
  void drop(ErrorCode code, String reason) {
    if (failure == null) {
      link.close();
      onDown(code, reason);
    }
  }

  /** Closes the link because this side is done with it. */
  void close(Failure cause) {
    if (failure == null) {
      link.close();
      end(cause);
    }
  }

  /** Fails everything that is tied to the peer. Messages that have arrived whole stay. */
  private void end(Failure cause) {
    failure = cause;
    endpoint.peers.ending(this, cause);
    Flight.connection(endpoint.port.address, remote.address, "ended: " + cause.reason());
    outbox.close();
    endpoint.announcements.close(permits);
    failTransfers(cause, operation -> true);
    dropLastAnnouncements();
    endpoint.receives.failPosted(receive -> receive.source == remote, cause);
    endpoint.credits.close(credit);
    if (remote.lost == null) {
      remote.channel = null;
    }
    endpoint.peers.forgetIfIdle(remote);
  }

  /** Fails the streams, and those transmits to the peer that pass the test. */
  void failTransfers(Failure cause, Predicate<Transmit> test) {
    endpoint.transmitter.failAll(
        operation ->
            (operation.channel == this || (operation.channel == null && isFor(operation)))
                && test.test(operation),
        cause);
    endpoint.flows.failAll(this, cause);
  }

  /**
   * Forgets the announcements that no whole message follows. The others stay and fail the receives
   * that match them, which would otherwise take a later message as if nothing were missing.
   */
  void dropLastAnnouncements() {
    boolean taggedFollows = false;
    boolean untaggedFollows = false;
    for (StoredMessage message : remote.messages.toList().reversed()) {
      if (message.channel != this || message.isClaimed()) {
        continue;
      }
      if (!message.announced) {
        taggedFollows |= message.isTagged();
        untaggedFollows |= !message.isTagged();
      } else if (!(message.isTagged() ? taggedFollows : untaggedFollows)) {
        endpoint.receives.store.free(message);
      }
    }
  }

  /** Whether a deferred operation would start on this channel. */
  private boolean isFor(Transmit deferred) {
    return deferred.updatedCounter == null
        && (deferred.peer == null
            ? endpoint.existingChannel(Peer.ANY) == this
            : deferred.peer.address.equals(remote.address));
  }
}
