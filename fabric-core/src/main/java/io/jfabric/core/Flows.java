package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.core.collect.Pool;
import io.jfabric.core.flight.Flight;
import io.jfabric.core.memory.Copies;
import io.jfabric.core.memory.Rights;
import io.jfabric.core.spi.BulkPiece;
import io.jfabric.core.spi.ExposedMemory;
import io.jfabric.core.spi.Link;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.MalformedFrameException;
import io.jfabric.core.wire.Status;
import io.jfabric.internal.Buffers;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Moves one endpoint's long payloads: pulled by the provider where it can, else pushed in pieces.
 * Either side can end a flow at any moment; pieces that name a flow which is over are skipped.
 */
final class Flows {
  private static final Failure GIVEN_UP = Failure.of(Status.GIVEN_UP, 0);

  private final CoreEndpoint endpoint;
  private final Header header;
  private final Pool<Inflow> inflows = new Pool<>(Inflow::new);
  private final Pool<Outflow> outflows = new Pool<>(Outflow::new);
  private final FramePiece framePiece = new FramePiece();

  Flows(CoreEndpoint endpoint) {
    this.endpoint = endpoint;
    header = endpoint.domain.header;
  }

  /** Offers the link a frame whose payload is all of the buffers. */
  Link.Outcome sendWhole(Channel channel, Header frame, Buffers buffers, boolean urgent) {
    int bytes = (int) buffers.totalBytes();
    if (buffers.parts() <= 1) {
      return channel.outbox.send(frame, buffers.segment(0), buffers.offset(0), bytes, urgent);
    }
    MemorySegment block = endpoint.domain.blocks.acquire(bytes);
    try {
      Copies.gather(buffers, 0, block, 0, bytes);
      return channel.outbox.send(frame, block, 0, bytes, urgent);
    } finally {
      endpoint.domain.blocks.release(block);
    }
  }

  // Outflows

  /** Streams part of a send or a write. */
  void sendStream(Transmit operation, long inflowId, long position, long end) {
    Outflow outflow = open(outflows, operation.channel(), position, end);
    outflow.buffers.addAll(operation.buffers);
    outflow.transmit = operation;
    outflow.inflowId = inflowId;
    operation.outflow = outflow;
    operation.channel().outbox.stream(outflow);
  }

  /** Streams part of a region, in answer to a read. */
  void sendRegion(Channel channel, CoreRegion region, long offset, long bytes, long inflowId) {
    Outflow outflow = open(outflows, channel, 0, bytes);
    outflow.buffers.add(region.segment(), offset, bytes);
    outflow.region = region;
    outflow.inflowId = inflowId;
    channel.outbox.stream(outflow);
  }

  /** Sends the next piece. Returns 0 if the link is full, and otherwise at least 1. */
  long push(Outflow outflow) {
    long pushedBytes;
    try {
      if (outflow.regionIsClosed()) {
        return breakOff(outflow);
      }
      int part = outflow.buffers.partAt(outflow.position);
      pushedBytes =
          outflow
              .channel()
              .outbox
              .push(
                  outflow.inflowId,
                  outflow.buffers.segment(part),
                  outflow.offsetIn(part),
                  outflow.contiguousBytes(part));
    } catch (IllegalStateException arenaClosed) {
      return breakOff(outflow);
    }
    outflow.position += pushedBytes;
    if (outflow.remainingBytes() == 0) {
      Channel channel = outflow.channel();
      if (outflow.transmit == null) {
        endpoint.receiveReports.accessed(
            channel.remote, outflow.region, Header.FETCHED, outflow.end, 0);
      } else {
        outflow.transmit.stage = Transmit.Stage.SENT;
        channel.outbox.letPass(outflow.transmit);
      }
      close(outflow);
    }
    return pushedBytes;
  }

  /** The outflow's memory is gone. */
  private int breakOff(Outflow outflow) {
    if (outflow.transmit == null) {
      closeEarly(outflow, Status.REGION_CLOSED);
    } else {
      endpoint.transmitter.end(outflow.transmit, Failure.BUFFER_CLOSED);
    }
    return 1;
  }

  private void closeEarly(Outflow outflow, Status status) {
    outflow
        .channel()
        .outbox
        .sendControl(header.start(FrameKind.BROKEN, 0).field(0, status).word(outflow.inflowId));
    close(outflow);
  }

  private void close(Outflow outflow) {
    if (outflow.transmit != null) {
      outflow.transmit.outflow = null;
    }
    outflow.node.unlink();
    outflow.clear();
    outflows.release(outflow);
  }

  // Inflows

  /** Fetches as much of an announced message as its receive keeps. */
  void receiveMessage(Receive receive, Envelope announced, long start, long keptBytes) {
    Channel channel = announced.channel;
    Inflow inflow = open(inflows, channel, start, start + keptBytes);
    inflow.buffers.addAll(receive.buffers);
    inflow.receive = receive;
    inflow.start = start;
    if (inflow.message == null) {
      inflow.message = new Envelope(channel);
    }
    inflow.message.copyFrom(announced);
    Failure over = channel.failure != null ? channel.failure : endpoint.refusal();
    if (over != null) {
      end(inflow, over, Status.GIVEN_UP);
    } else if (keptBytes == 0) {
      end(inflow, null, Status.OK);
    } else if (announced.regionOffset >= 0) {
      clear(inflow, announced, copyFromRegion(inflow, announced));
    } else if (announced.pullKey == 0 || !endpoint.initiator.tryPull(inflow, announced.pullKey)) {
      clear(inflow, announced, 0);
    }
  }

  private void clear(Inflow inflow, Envelope announced, long heldBytes) {
    header
        .start(FrameKind.CLEAR_TO_SEND, 0)
        .word(announced.sendId)
        .word(inflow.id())
        .word(inflow.remainingBytes());
    inflow.position += heldBytes;
    inflow.channel().outbox.sendControl(heldBytes == 0 ? header : header.word(heldBytes));
  }

  /**
   * Takes a message out of its sender's region in one copy, and returns the bytes taken. The last
   * byte is left to the sender, whose sending it proves that the buffer was not given up meanwhile.
   */
  private static long copyFromRegion(Inflow inflow, Envelope announced) {
    long bytes = inflow.remainingBytes() - 1;
    ExposedMemory region = inflow.channel().link.map(announced.pullKey);
    if (Rights.check(region, Rights.READ, announced.regionOffset, bytes) != Status.OK) {
      return 0;
    }
    try {
      Copies.scatter(
          requireNonNull(region).segment(),
          announced.regionOffset,
          inflow.buffers,
          inflow.position,
          bytes);
      return bytes;
    } catch (IllegalStateException arenaClosed) {
      return 0;
    }
  }

  /** Makes ready for the answer to a read, and returns its name for the target. */
  long receiveAnswer(Transmit read) {
    if (read.inflow == null) {
      read.inflow = open(inflows, read.channel(), 0, read.lengthBytes);
      read.inflow.buffers.addAll(read.buffers);
      read.inflow.transmit = read;
    }
    return read.inflow.id();
  }

  /** Makes ready for the bytes of a peer's write. The caller fills in what its end needs. */
  Inflow receiveWrite(Channel channel, CoreRegion region, long offset, long bytes) {
    Inflow inflow = open(inflows, channel, 0, bytes);
    inflow.buffers.add(region.segment(), offset, bytes);
    inflow.region = region;
    channel.arrivingWrite = inflow;
    return inflow;
  }

  void onData(Channel channel, long inflowId, MemorySegment payload, long offset, int bytes) {
    onPiece(channel, inflowId, framePiece.wrap(payload, offset, bytes));
  }

  void onPiece(Channel channel, long inflowId, BulkPiece piece) {
    Inflow inflow = find(channel, inflowId);
    if (inflow != null) {
      Header.bounded(piece.remainingBytes(), inflow.remainingBytes(), "the length of a piece");
      if (!land(inflow, piece)) {
        // A closed receive buffer is no failure of the send, as a short one is none.
        end(
            inflow,
            Failure.BUFFER_CLOSED,
            inflow.region == null ? Status.OK : Status.REGION_CLOSED);
      } else if (inflow.remainingBytes() == 0) {
        end(inflow, null, Status.OK);
      } else {
        return;
      }
    }
    long skippedBytes = 1;
    while (skippedBytes > 0 && piece.remainingBytes() > 0) {
      skippedBytes = piece.skip(piece.remainingBytes());
    }
  }

  /** Takes what has arrived of a piece. Returns false if the inflow's memory is gone. */
  private static boolean land(Inflow inflow, BulkPiece piece) {
    if (inflow.regionIsClosed()) {
      return false;
    }
    try {
      long landedBytes = 1;
      while (landedBytes > 0 && piece.remainingBytes() > 0) {
        int part = inflow.buffers.partAt(inflow.position);
        landedBytes =
            piece.readInto(
                inflow.buffers.segment(part), inflow.offsetIn(part), inflow.contiguousBytes(part));
        inflow.position += landedBytes;
      }
      return true;
    } catch (IllegalStateException arenaClosed) {
      return false;
    }
  }

  void onBroken(Channel channel, long inflowId, Status status) {
    if (status == Status.OK) {
      throw new MalformedFrameException("it broke a stream off without a reason");
    }
    Inflow inflow = find(channel, inflowId);
    if (inflow != null) {
      end(inflow, Failure.of(status, 0), Status.GIVEN_UP);
    }
  }

  private @Nullable Inflow find(Channel channel, long inflowId) {
    Inflow inflow =
        inflowId == Header.WRITE_STREAM ? channel.arrivingWrite : inflows.find(inflowId);
    return inflow != null && inflow.channel == channel && inflow.access == null ? inflow : null;
  }

  /**
   * Ends an inflow, and the operation that it serves.
   *
   * @param failure null if all its bytes have landed
   * @param answer what a sender or writer is told
   */
  void end(Inflow inflow, @Nullable Failure failure, Status answer) {
    Channel channel = inflow.channel();
    if (inflow.transmit != null) {
      endpoint.transmitter.end(inflow.transmit, failure);
      return;
    }
    if (inflow.access != null) {
      inflow.access.abandon();
    }
    if (inflow.receive != null) {
      Envelope message = requireNonNull(inflow.message);
      channel.outbox.sendDone(message.sendId, answer, 0);
      inflow.receive.queue.deliveries.landed(
          inflow.receive, message, inflow.start, inflow.end - inflow.start, failure);
    } else {
      channel.arrivingWrite = null;
      if (failure == null) {
        endpoint.receiveReports.accessed(
            channel.remote, inflow.region, inflow.writeFlags, inflow.end, inflow.writeData);
      }
      channel.outbox.sendDone(inflow.writeId, answer, 0);
    }
    close(inflow);
  }

  private void close(Inflow inflow) {
    inflow.clear();
    inflows.release(inflow);
  }

  // Ending early

  /** Lets go of whatever still moves an operation's bytes. */
  void detach(Transmit operation) {
    if (operation.access != null) {
      operation.access.abandon();
    }
    if (operation.outflow != null) {
      closeEarly(operation.outflow, Status.GIVEN_UP);
    }
    if (operation.inflow != null) {
      close(operation.inflow);
      operation.inflow = null;
    }
  }

  void giveUp(Receive receive) {
    inflows
        .select(inflow -> inflow.receive == receive)
        .forEach(inflow -> end(inflow, GIVEN_UP, Status.GIVEN_UP));
  }

  /**
   * Ends the messages and peers' accesses that are crossing a channel, or any channel if it is
   * null.
   */
  void failAll(@Nullable Channel channel, Failure failure) {
    Predicate<Flow> chosen =
        flow -> flow.transmit == null && (channel == null || flow.channel == channel);
    inflows.select(chosen).forEach(inflow -> end(inflow, failure, Status.GIVEN_UP));
    outflows.select(chosen).forEach(outflow -> closeEarly(outflow, Status.GIVEN_UP));
  }

  /** The channels that bytes are awaited from. */
  List<Channel> awaitedChannels() {
    return inflows.select(inflow -> true).stream().map(Flow::channel).toList();
  }

  private static <T extends Flow> T open(Pool<T> pool, Channel channel, long position, long end) {
    T flow = pool.acquire();
    flow.channel = channel;
    flow.position = position;
    flow.end = end;
    flow.event =
        Flight.transfer(
            channel.endpoint.port.address,
            channel.remote.address,
            flow instanceof Outflow,
            end - position);
    return flow;
  }
}
