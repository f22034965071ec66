package io.jfabric.core.match;

import static java.util.Objects.requireNonNull;

import io.jfabric.core.collect.Pool;
import io.jfabric.core.memory.Copies;
import io.jfabric.core.memory.Rights;
import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.spi.Copier;
import io.jfabric.core.spi.ExposedMemory;
import io.jfabric.core.spi.RemoteAccess;
import io.jfabric.core.stream.InboundStream;
import io.jfabric.core.stream.InboundStreams;
import io.jfabric.core.stream.Offload;
import io.jfabric.core.stream.Offloads;
import io.jfabric.core.wire.Failure;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.Status;
import io.jfabric.internal.Buffers;
import org.jspecify.annotations.Nullable;

/** The receiver's side of the rendezvous protocol, for one endpoint. */
public final class RendezvousReceives {
  private final InboundStreams streams;
  private final Offloads offloads;
  private final Pool.FreeList<Transfer> free;

  public RendezvousReceives(InboundStreams streams, Offloads offloads) {
    this.streams = streams;
    this.offloads = offloads;
    free = streams.newFreeList();
  }

  /** Fetches as much of a matched message as its receive keeps. */
  void start(
      Deliveries deliveries, Receive receive, Envelope request, long position, long keptBytes) {
    if (free.isEmpty()) {
      free.add(new Transfer(request.source));
    }
    free.acquire().start(deliveries, receive, request, position, keptBytes);
  }

  private final class Transfer extends InboundStream implements Offload.Client {
    private final Envelope message;
    private @Nullable Deliveries deliveries;
    private @Nullable Receive receive;
    private @Nullable Offload pull;

    /** Where in the receive the message starts. */
    private long startPosition;

    private long keptBytes;

    Transfer(MessageSource source) {
      super(streams);
      message = new Envelope(source);
    }

    void start(
        Deliveries deliveries, Receive receive, Envelope request, long position, long keptBytes) {
      this.deliveries = deliveries;
      this.receive = receive;
      this.keptBytes = keptBytes;
      startPosition = position;
      message.copyFrom(request);
      receive.transfers++;
      receive.lastTransfer = this;
      VirtualChannel channel = request.source.channel();
      buffers.addAll(receive.payload());
      open(channel, position, position + keptBytes);
      Failure over = channel.failure() != null ? channel.failure() : channel.refusal();
      if (keptBytes == 0 && over == null) {
        end(null, Status.OK);
      } else if (over != null) {
        end(over, Status.GIVEN_UP);
      } else if (request.earlyBytes > 0 && request.earlyBytes <= keptBytes) {
        channel.setArrivingEarlyId(id());
        if (request.earlyBytes < keptBytes) {
          clearToSend(request.earlyBytes); // It crosses the early bytes, so the link never idles.
        }
      } else if (message.regionOffset >= 0) {
        long copiedBytes = copyFromRegion();
        advance(copiedBytes);
        clearToSend(copiedBytes);
      } else if (message.pullKey == 0 || !tryPull()) {
        clearToSend(0);
      }
    }

    private void clearToSend(long heldBytes) {
      VirtualChannel channel = channel();
      Header frame =
          channel
              .startHeader(FrameKind.CLEAR_TO_SEND, 0)
              .word(message.sendId)
              .word(id())
              .word(keptBytes);
      channel.sendControl(heldBytes == 0 ? frame : frame.word(heldBytes));
    }

    /**
     * Takes the message out of its sender's region in one copy, and returns the bytes taken. The
     * last byte is left to the sender, whose sending it proves that the buffer was not given up
     * meanwhile.
     */
    private long copyFromRegion() {
      long bytes = keptBytes - 1;
      ExposedMemory region = channel().link().map(message.pullKey);
      return copyFrom(region, message.regionOffset, bytes, Copies.PLAIN) == Status.OK ? bytes : 0;
    }

    private boolean tryPull() {
      pull =
          offloads
              .take(this)
              .describe(RemoteAccess.Kind.MESSAGE_PULL, message.pullKey, 0, keptBytes);
      if (!offloads.tryStart(channel(), pull)) {
        pull = null;
      }
      return pull != null;
    }

    private Status copyFrom(
        @Nullable ExposedMemory source, long offset, long bytes, Copier copier) {
      Status checked = Rights.check(source, Rights.READ, offset, bytes);
      if (checked != Status.OK) {
        return checked;
      }
      try {
        Copies.scatter(
            requireNonNull(source).segment(), offset, buffers, startPosition, bytes, copier);
        return Status.OK;
      } catch (IllegalStateException arenaClosed) {
        return buffers.isAlive() ? Status.REGION_CLOSED : Status.BUFFER_CLOSED;
      }
    }

    @Override
    public Buffers localBuffers() {
      return buffers;
    }

    @Override
    public Status execute(@Nullable ExposedMemory target, Copier copier) {
      return copyFrom(target, 0, keptBytes, copier);
    }

    @Override
    public void onOffloadFinished(Status status, long regionBytes) {
      pull = null;
      channel().noteTraffic();
      switch (status) {
        case OK -> end(null, Status.OK);
        case BUFFER_CLOSED -> onMemoryClosed();
        // The sender has withdrawn the message, or closed its arena; it is told the latter.
        default -> end(Failure.of(Status.GIVEN_UP, 0), Status.BUFFER_CLOSED);
      }
    }

    @Override
    public void onOffloadFailed(Failure failure) {
      pull = null;
      end(failure, Status.GIVEN_UP);
    }

    @Override
    protected boolean takesPieces() {
      return pull == null;
    }

    /** A closed receive buffer is no failure of the send, as a short one is none. */
    @Override
    protected void onMemoryClosed() {
      end(Failure.BUFFER_CLOSED, Status.OK);
    }

    @Override
    public void end(@Nullable Failure failure, Status answer) {
      if (pull != null) {
        pull.abandon();
        pull = null;
      }
      channel().sendDone(message.sendId, answer, 0);
      requireNonNull(deliveries)
          .landed(requireNonNull(receive), message, startPosition, keptBytes, failure);
      close();
    }
  }
}
