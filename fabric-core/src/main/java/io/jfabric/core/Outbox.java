package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.core.collect.Chain;
import io.jfabric.core.spi.BulkLane;
import io.jfabric.core.spi.Link;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.Status;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * What waits to go out on one link. Control frames go first and are never refused; then operations,
 * in the order of their posts; then the bytes of streams.
 */
final class Outbox {
  /** One pump moves no more, so that a long stream cannot keep a poll from returning. */
  private static final long PUMP_BYTES = 1 << 20;

  final CoreEndpoint endpoint;
  private final Link link;
  private final TransmitOrder order;
  private final Chain.Node<Outbox> inPort = new Chain.Node<>(this);
  private final Chain<Transmit> backlog = new Chain<>();
  private final Chain<Transmit> awaitingTransmission = new Chain<>();
  private final Chain<Outflow> outflows = new Chain<>();
  private @Nullable ArrayDeque<HeldFrame> heldFrames;
  private @Nullable ArrayDeque<HeldFrame> spareFrames;
  private int heldCount;
  private boolean closed;

  /**
   * An operation that goes in several steps, and keeps later ones back until its last has begun.
   */
  private @Nullable Transmit unfinished;

  /** Frames and pushes that the link has taken. */
  private long framesTaken;

  /** Those of them that were pieces of streams. */
  long piecesTaken;

  Outbox(CoreEndpoint endpoint, Link link, TransmitOrder order, long framesTaken) {
    this.endpoint = endpoint;
    this.link = link;
    this.order = order;
    this.framesTaken = framesTaken;
  }

  /** Whether a new operation would overtake nothing. */
  boolean isClear() {
    return backlog.isEmpty() && heldCount == 0 && unfinished == null;
  }

  boolean isEmpty() {
    return closed || (backlog.isEmpty() && heldCount == 0 && outflows.isEmpty());
  }

  /** Offers a frame to the link. Throws if the payload's arena is closed. */
  Link.Outcome send(Header header, MemorySegment payload, long offset, int bytes, boolean urgent) {
    return taken(link.send(header.words(), header.wordCount(), payload, offset, bytes, urgent));
  }

  /** Offers the link a piece of a stream, and returns the bytes that it took. */
  long push(long inflowId, MemorySegment source, long offset, long bytes) {
    BulkLane lane = link.bulkLane();
    if (lane != null) {
      long takenBytes = lane.push(inflowId, source, offset, bytes);
      framesTaken += takenBytes > 0 ? 1 : 0;
      return takenBytes;
    }
    int frameBytes = (int) Math.min(bytes, link.maxPayloadBytes());
    Header header = endpoint.domain.header.start(FrameKind.DATA, 0).word(inflowId);
    return send(header, source, offset, frameBytes, true) == Link.Outcome.REFUSED ? 0 : frameBytes;
  }

  private Link.Outcome taken(Link.Outcome outcome) {
    if (outcome != Link.Outcome.REFUSED) {
      framesTaken++;
    }
    if (outcome == Link.Outcome.ACCEPTED) {
      // The provider may need a poll to finish it.
      endpoint.domain.waits.nudge();
    }
    return outcome;
  }

  void sendDone(long transmitId, Status status, long detail) {
    sendControl(endpoint.domain.header.done(transmitId, status, detail));
  }

  void sendControl(Header header) {
    sendControl(header, MemorySegment.NULL, 0, null);
  }

  /**
   * Sends a frame now or, from a copy, as soon as there is room.
   *
   * @param last the operation that is over once this frame has been transmitted
   */
  void sendControl(Header header, MemorySegment payload, int bytes, @Nullable Transmit last) {
    if (closed) {
      return;
    }
    Link.Outcome outcome =
        heldCount == 0 ? send(header, payload, 0, bytes, true) : Link.Outcome.REFUSED;
    if (outcome == Link.Outcome.REFUSED) {
      hold(header, payload, bytes, last == null ? 0 : last.id());
    } else if (last != null) {
      finishWhenTransmitted(last, outcome);
    }
  }

  private void hold(Header header, MemorySegment payload, int bytes, long transmitId) {
    if (heldFrames == null || spareFrames == null) {
      heldFrames = new ArrayDeque<>(2);
      spareFrames = new ArrayDeque<>(2);
    }
    HeldFrame frame = spareFrames.isEmpty() ? new HeldFrame() : spareFrames.pop();
    frame.fill(header.words(), header.wordCount(), payload, 0, bytes, endpoint.domain.blocks);
    frame.transmitId = transmitId;
    heldFrames.add(frame);
    heldCount++;
    endpoint.port.markBusy(inPort);
  }

  /** Completes an operation whose last frame the link has just taken, now or when that has left. */
  void finishWhenTransmitted(Transmit operation, Link.Outcome outcome) {
    if (outcome == Link.Outcome.TRANSMITTED) {
      endpoint.transmitter.end(operation, null);
    } else {
      operation.stage = Transmit.Stage.TRANSMITTING;
      operation.transmitMark = framesTaken;
      awaitingTransmission.addLast(operation.node);
    }
  }

  boolean awaitsTransmitted() {
    return !awaitingTransmission.isEmpty();
  }

  void onTransmitted(long count) {
    for (Transmit first = awaitingTransmission.first();
        first != null && first.transmitMark <= count;
        first = awaitingTransmission.first()) {
      endpoint.transmitter.end(first, null);
    }
  }

  /** Starts an operation now or in its turn. Returns false if it has to wait. */
  boolean submit(Transmit operation) {
    operation.stage = Transmit.Stage.QUEUED;
    if (isClear() && tryStart(operation)) {
      return true;
    }
    backlog.addLast(operation.node);
    endpoint.port.markBusy(inPort);
    return false;
  }

  private boolean tryStart(Transmit operation) {
    return order.allows(operation) && endpoint.transmitter.tryStart(operation);
  }

  /** Keeps later operations back. */
  void holdBackFor(Transmit operation) {
    unfinished = operation;
  }

  /** Lets them go, if this operation held them. */
  void letPass(Transmit operation) {
    if (unfinished == operation) {
      unfinished = null;
    }
  }

  void stream(Outflow outflow) {
    outflows.addLast(outflow.node);
    endpoint.port.markBusy(inPort);
  }

  /** Sends what it can, and returns how much that was. */
  int pump() {
    if (closed) {
      return 0;
    }
    int work = heldCount == 0 ? 0 : sendHeldFrames();
    while (heldCount == 0 && unfinished == null && startFirst()) {
      work++;
    }
    long budgetBytes = PUMP_BYTES;
    for (Outflow outflow = outflows.first();
        outflow != null && heldCount == 0 && budgetBytes > 0;
        outflow = outflows.first()) {
      long movedBytes = endpoint.flows.push(outflow);
      if (movedBytes == 0) {
        break;
      }
      piecesTaken++;
      budgetBytes -= movedBytes;
      work++;
    }
    return work;
  }

  private boolean startFirst() {
    Transmit first = backlog.first();
    // Starting unlinks it, by way of Transmitter.started or end.
    return first != null && tryStart(first);
  }

  private int sendHeldFrames() {
    ArrayDeque<HeldFrame> frames = requireNonNull(heldFrames);
    int sent = 0;
    while (heldCount > 0) {
      HeldFrame frame = frames.element();
      Link.Outcome outcome =
          taken(
              link.send(frame.words, frame.wordCount, frame.payload, 0, frame.payloadBytes, true));
      if (outcome == Link.Outcome.REFUSED) {
        break;
      }
      frames.remove().clear(endpoint.domain.blocks);
      heldCount--;
      sent++;
      Transmit last = endpoint.transmitter.find(frame.transmitId);
      requireNonNull(spareFrames).push(frame);
      if (last != null) {
        finishWhenTransmitted(last, outcome);
      }
    }
    return sent;
  }

  /** Sends nothing from now on. The channel fails the operations and streams. */
  void close() {
    closed = true;
    heldFrames = spareFrames = null;
    heldCount = 0;
  }
}
