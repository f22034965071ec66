package io.jfabric.core.peer;

import static java.util.Objects.requireNonNull;

import io.jfabric.core.collect.Chain;
import io.jfabric.core.memory.BlockPool;
import io.jfabric.core.progress.DeviceSleep;
import io.jfabric.core.spi.BulkLane;
import io.jfabric.core.spi.Link;
import io.jfabric.core.wire.Header;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The frames that go out on one link. Control frames are never refused: they wait here, ahead of
 * everything else, and so do the operations whose last frame has yet to leave the process.
 */
final class Outbox {
  private final BlockPool blocks;
  private final DeviceSleep sleep;
  private final Chain<Transmit> awaitingTransmission = new Chain<>();

  /** The link, or the inner one that it has handed over. */
  private Link carrier;

  private @Nullable FrameQueue held;
  private int heldCount;

  /** Whether the peer is to be interrupted for a frame that is held. */
  private boolean owesInterrupt;

  /** Frames and pushes that the link has taken. */
  private long framesTaken;

  Outbox(Link link, long framesTaken, BlockPool blocks, DeviceSleep sleep) {
    carrier = link;
    this.framesTaken = framesTaken;
    this.blocks = blocks;
    this.sleep = sleep;
  }

  void setCarrier(Link carrier) {
    this.carrier = carrier;
  }

  boolean holdsFrames() {
    return heldCount > 0;
  }

  Link.Outcome send(
      long firstWord,
      long secondWord,
      MemorySegment payload,
      long offset,
      int bytes,
      boolean urgent) {
    return taken(carrier.send(firstWord, secondWord, payload, offset, bytes, urgent));
  }

  Link.Outcome send(
      long[] words, int wordCount, MemorySegment payload, long offset, int bytes, boolean urgent) {
    return taken(carrier.send(words, wordCount, payload, offset, bytes, urgent));
  }

  long push(BulkLane lane, long streamId, MemorySegment source, long offset, long bytes) {
    long takenBytes = lane.push(streamId, source, offset, bytes);
    framesTaken += takenBytes > 0 ? 1 : 0;
    return takenBytes;
  }

  private Link.Outcome taken(Link.Outcome outcome) {
    if (outcome != Link.Outcome.REFUSED) {
      framesTaken++;
    }
    if (outcome == Link.Outcome.ACCEPTED) {
      sleep.wake(); // The provider may need a poll to finish it.
    }
    return outcome;
  }

  /** Sends a frame, or holds a copy and returns false. */
  boolean sendOrHold(Header header, MemorySegment payload, int bytes, @Nullable Transmit last) {
    Link.Outcome outcome =
        heldCount == 0
            ? send(header.words(), header.wordCount(), payload, 0, bytes, true)
            : Link.Outcome.REFUSED;
    if (outcome != Link.Outcome.REFUSED) {
      if (last != null) {
        finishWhenTransmitted(last, outcome);
      }
      return true;
    }
    if (held == null) {
      held = new FrameQueue(blocks);
    }
    FrameQueue.Frame frame = held.add(payload, 0, bytes);
    frame.setHeader(header.words(), header.wordCount());
    frame.transmit = last;
    frame.transmitId = last == null ? 0 : last.id();
    heldCount++;
    return false;
  }

  /** Returns how many held frames the link took. */
  int sendHeld(Link link) {
    int sent = 0;
    while (heldCount > 0) {
      FrameQueue frames = requireNonNull(held);
      FrameQueue.Frame frame = frames.first();
      Link.Outcome outcome =
          send(frame.words, frame.wordCount, frame.payload, 0, frame.payloadBytes, true);
      if (outcome == Link.Outcome.REFUSED) {
        break;
      }
      Transmit last = frame.transmit;
      long lastId = frame.transmitId;
      frames.recycle(frames.remove());
      heldCount--;
      sent++;
      if (last != null && last.isInUse(lastId)) {
        finishWhenTransmitted(last, outcome);
      }
    }
    if (owesInterrupt && sent > 0) {
      interruptPeer(link);
    }
    return sent;
  }

  /** Each interrupt has the peer empty the link, and so make room for the frames still held. */
  void interruptPeer(Link link) {
    owesInterrupt = heldCount > 0;
    link.interruptPeer();
  }

  void finishWhenTransmitted(Transmit operation, Link.Outcome outcome) {
    if (outcome == Link.Outcome.TRANSMITTED) {
      operation.end(null);
    } else {
      operation.setStage(Transmit.Stage.TRANSMITTING);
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
      first.end(null);
    }
  }

  void dropHeld() {
    held = null;
    heldCount = 0;
  }
}
