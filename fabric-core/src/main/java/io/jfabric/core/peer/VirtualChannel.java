package io.jfabric.core.peer;

import io.jfabric.Address;
import io.jfabric.Progress;
import io.jfabric.core.collect.Chain;
import io.jfabric.core.config.Config;
import io.jfabric.core.config.Limits;
import io.jfabric.core.spi.BulkLane;
import io.jfabric.core.spi.Link;
import io.jfabric.core.wire.Failure;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.Status;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The state of one link to one peer: its credits, its backlog, its ordering and its end. Control
 * frames go first; then operations, in the order of their posts; then the bytes of streams.
 */
public final class VirtualChannel {
  /** One pump moves no more, so that a long stream cannot keep a poll from returning. */
  private static final long PUMP_BYTES = 1 << 20;

  private static final int SHUT = -1;

  private final Remote remote;
  private final Port port;
  private final Header header;
  private final long eagerLimitBytes;
  private final SendCredits credits;
  private final TransmitOrder order;
  private final Chain.Node<VirtualChannel> inPort = new Chain.Node<>(this);
  private final Chain<Transmit> backlog = new Chain<>();
  private final Chain<Stream> streams = new Chain<>();

  // A link needs its handler, and that needs this channel, so these come with open().
  @SuppressWarnings("NullAway.Init")
  private Link link;

  @SuppressWarnings("NullAway.Init")
  private Outbox outbox;

  @SuppressWarnings("NullAway.Init")
  private Listener listener;

  /** The longest message that may go at once. Whatever would hold a send back shuts it. */
  private long gateBytes = SHUT;

  /**
   * An operation that goes in several steps, and keeps later ones back until its last has begun.
   */
  private @Nullable Transmit unfinished;

  private @Nullable Failure refusal;
  private @Nullable Failure failure;
  private long messagesSent;
  private long traffic;
  private long arrivingWriteId;
  private long arrivingEarlyId;

  /** The parts above a channel, which hold operations and messages of its peer. */
  public interface Listener {
    /** The connection is over, though the link may still carry what it has taken. */
    void onRefusing(Failure cause);

    /** The peer will send nothing more. */
    void onPeerShutDown();

    /** The link is gone, and everything that is tied to it must fail. */
    void onEnded(Failure cause);

    /** Follows {@link #onEnded} if the peer or the network was the cause. */
    void onLost(Failure cause);

    long messagesArrived();
  }

  /** A long payload that goes out in pieces. */
  public interface Stream {
    /** Sends the next piece. Returns 0 if the link is full, and otherwise at least 1. */
    long push();
  }

  public VirtualChannel(Remote remote, Port port, Header header, Config config) {
    this.remote = remote;
    this.port = port;
    this.header = header;
    eagerLimitBytes = config.datagrams ? Limits.MAX_DATAGRAM_BYTES : config.eagerBytes;
    credits = new SendCredits(config.datagrams);
    order = new TransmitOrder(config);
  }

  /** Takes the link, which has taken so many frames of ours already. */
  public void open(Link link, long framesTaken, Listener listener) {
    this.link = link;
    this.listener = listener;
    outbox = port.newOutbox(link, framesTaken);
    updateGate();
  }

  public Remote remote() {
    return remote;
  }

  public Address localAddress() {
    return port.address();
  }

  public Link link() {
    return link;
  }

  public SendCredits credits() {
    return credits;
  }

  public TransmitOrder order() {
    return order;
  }

  public long messagesSent() {
    return messagesSent;
  }

  public long messagesArrived() {
    return listener.messagesArrived();
  }

  /** Why the channel has ended, once it has. */
  public @Nullable Failure failure() {
    return failure;
  }

  /** Why transmits fail at once, if they do. */
  public @Nullable Failure refusal() {
    return refusal;
  }

  /** A number that grows with every sign that the peer is alive. */
  public long traffic() {
    return traffic;
  }

  public void noteTraffic() {
    traffic++;
  }

  /** The id of the stream that takes the peer's emulated write, or 0. There is one at a time. */
  public long arrivingWriteId() {
    return arrivingWriteId;
  }

  public void setArrivingWriteId(long streamId) {
    arrivingWriteId = streamId;
  }

  /** The id of the stream that takes {@link Header#EARLY_STREAM}, or 0 if that is dropped. */
  public long arrivingEarlyId() {
    return arrivingEarlyId;
  }

  public void setArrivingEarlyId(long streamId) {
    arrivingEarlyId = streamId;
  }

  // Frames

  /** Whether a new message of this length may go eagerly, and would overtake nothing. */
  public boolean admitsEager(long bytes) {
    assert gateBytes <= computeGate()
        : "the gate of the channel to " + remote.address() + " is stale";
    return bytes <= gateBytes && credits.coversEager((int) bytes);
  }

  /** Whether a message of this length is within the eager limits of the settings and the link. */
  public boolean isEagerLength(long bytes) {
    return bytes <= eagerLimitBytes
        && (bytes <= Link.MIN_PAYLOAD_BYTES || bytes <= link.maxPayloadBytes());
  }

  private void updateGate() {
    gateBytes = computeGate();
  }

  private long computeGate() {
    return isClear() && order.allowsSend() && refusal == null && failure == null
        ? Math.min(eagerLimitBytes, link.maxPayloadBytes())
        : SHUT;
  }

  /** Offers the link a whole message. The id counts only with {@link Header#WANTS_DONE}. */
  public Link.Outcome sendEager(
      int flags,
      long tag,
      long data,
      long sendId,
      MemorySegment payload,
      long offset,
      int bytes,
      boolean urgent) {
    Link.Outcome outcome =
        Header.isShortEager(flags, data)
            ? outbox.send(Header.eagerWord(flags, data), tag, payload, offset, bytes, urgent)
            : send(header.eager(flags, tag, data, sendId), payload, offset, bytes, urgent);
    if (outcome != Link.Outcome.REFUSED) {
      credits.payEager(bytes);
      messagesSent++;
    }
    return outcome;
  }

  /** Offers the link a rendezvous request, and returns whether it was taken. */
  public boolean sendRendezvous(Header request, boolean urgent) {
    if (send(request, MemorySegment.NULL, 0, 0, urgent) == Link.Outcome.REFUSED) {
      return false;
    }
    credits.payRendezvous();
    messagesSent++;
    return true;
  }

  /** Offers the link a frame. Throws if the payload's arena is closed. */
  public Link.Outcome send(
      Header frame, MemorySegment payload, long offset, int bytes, boolean urgent) {
    return outbox.send(frame.words(), frame.wordCount(), payload, offset, bytes, urgent);
  }

  /** Offers the link a piece of a stream, and returns the bytes that it took. */
  public long push(long streamId, MemorySegment source, long offset, long bytes) {
    BulkLane lane = link.bulkLane();
    if (lane != null) {
      return outbox.push(lane, streamId, source, offset, bytes);
    }
    int frameBytes = (int) Math.min(bytes, link.maxPayloadBytes());
    Header frame = header.start(FrameKind.DATA, 0).word(streamId);
    return send(frame, source, offset, frameBytes, true) == Link.Outcome.REFUSED ? 0 : frameBytes;
  }

  /** Has the pieces pushed so far leave without a further call. */
  public void flushPieces() {
    BulkLane lane = link.bulkLane();
    if (lane != null) {
      lane.flush();
    }
  }

  /** Starts a header, which is valid until the next is started anywhere in the domain. */
  public Header startHeader(FrameKind kind, int flags) {
    return header.start(kind, flags);
  }

  public void sendDone(long transmitId, Status status, long detail) {
    sendControl(header.done(transmitId, status, detail));
  }

  public void sendControl(Header frame) {
    sendControl(frame, MemorySegment.NULL, 0, null);
  }

  /**
   * Sends a frame now or, from a copy, as soon as there is room.
   *
   * @param last the operation that is over once this frame has been transmitted
   */
  public void sendControl(Header frame, MemorySegment payload, int bytes, @Nullable Transmit last) {
    if (failure == null && !outbox.sendOrHold(frame, payload, bytes, last)) {
      gateBytes = SHUT;
      port.markBusy(inPort);
    }
  }

  /** Has a peer with {@link Progress#STANDBY} look at what was sent, even if it is busy. */
  public void interruptPeer() {
    if (failure == null) {
      outbox.interruptPeer(link);
    }
  }

  /** Completes an operation whose last frame the link has just taken, now or when that has left. */
  public void finishWhenTransmitted(Transmit operation, Link.Outcome outcome) {
    outbox.finishWhenTransmitted(operation, outcome);
  }

  public boolean awaitsTransmitted() {
    return outbox.awaitsTransmitted();
  }

  public void onTransmitted(long count) {
    outbox.onTransmitted(count);
  }

  public void onCarrierChosen(Link carrier) {
    outbox.setCarrier(carrier);
  }

  // The backlog

  /** Whether a new operation would overtake nothing. */
  public boolean isClear() {
    return backlog.isEmpty() && !outbox.holdsFrames() && unfinished == null;
  }

  /** Whether the peer has no credit of either kind to give, and so may never take more. */
  public boolean awaitsReceives() {
    return credits.isEagerExhausted() && !credits.hasRendezvous();
  }

  /** Starts an operation now or in its turn. Returns false if it has to wait. */
  public boolean submit(Transmit operation) {
    operation.setStage(Transmit.Stage.QUEUED);
    boolean started = isClear() && tryStart(operation);
    if (!started) {
      backlog.addLast(operation.node);
      port.markBusy(inPort);
    }
    updateGate();
    return started;
  }

  private boolean tryStart(Transmit operation) {
    return order.allows(operation, messagesSent) && operation.tryStartOrFail();
  }

  /** Keeps later operations back. */
  public void holdBackFor(Transmit operation) {
    unfinished = operation;
    gateBytes = SHUT;
  }

  /** Lets them go, if this operation held them. */
  public void letPass(Transmit operation) {
    if (unfinished == operation) {
      unfinished = null;
    }
  }

  public void addStream(Chain.Node<Stream> stream) {
    streams.addLast(stream);
    port.markBusy(inPort);
  }

  boolean hasNothingToSend() {
    return failure != null || (backlog.isEmpty() && !outbox.holdsFrames() && streams.isEmpty());
  }

  /** Sends what it can, and returns how much that was. */
  int pump() {
    if (failure != null) {
      return 0;
    }
    int work = outbox.sendHeld(link);
    while (!outbox.holdsFrames() && unfinished == null && startFirst()) {
      work++;
    }
    long budgetBytes = PUMP_BYTES;
    for (Stream stream = streams.first();
        stream != null && !outbox.holdsFrames() && budgetBytes > 0;
        stream = streams.first()) {
      long movedBytes = stream.push();
      if (movedBytes == 0) {
        break;
      }
      traffic++; // A link that takes the pieces of a stream is being emptied by the peer.
      budgetBytes -= movedBytes;
      work++;
    }
    updateGate();
    return work;
  }

  /** An operation that starts or fails leaves the backlog by itself. */
  private boolean startFirst() {
    Transmit first = backlog.first();
    return first != null && tryStart(first);
  }

  // The end

  /** Fails the transmits that the link has not taken whole, and all later ones. */
  public void refuse(Failure cause) {
    if (refusal == null) {
      refusal = cause;
    }
    gateBytes = SHUT;
    listener.onRefusing(cause);
  }

  public void onPeerShutDown() {
    listener.onPeerShutDown();
  }

  /** Closes the link because this side is done with it. */
  public void close(Failure cause) {
    if (failure == null) {
      link.close();
      end(cause);
    }
  }

  /** Closes the link because of the peer, and tells the application so. */
  public void drop(Failure cause) {
    if (failure == null) {
      link.close();
      onDown(cause);
    }
  }

  /** The link is gone. */
  public void onDown(Failure cause) {
    if (failure == null) {
      end(cause);
      listener.onLost(cause);
    }
  }

  private void end(Failure cause) {
    failure = cause;
    gateBytes = SHUT;
    outbox.dropHeld();
    if (remote.loseUnlessReconnecting(cause)) {
      refusal = cause;
    }
    listener.onEnded(cause);
    remote.detach();
  }
}
