package io.jfabric.core;

import io.jfabric.CompletionLevel;
import io.jfabric.core.memory.Rights;
import io.jfabric.core.spi.ExposedMemory;
import io.jfabric.core.spi.Link;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.Status;
import io.jfabric.internal.Buffers;
import io.jfabric.internal.OperationDescriptor;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The sender's side of the eager and rendezvous protocols. */
final class MessageSender {
  /** The flags that {@link #trySendNow} can honour. */
  static final int PLAIN_FLAGS =
      OperationDescriptor.TAGGED
          | OperationDescriptor.DATA
          | OperationDescriptor.COMPLETION
          | OperationDescriptor.NO_COMPLETION
          | OperationDescriptor.INJECT
          | OperationDescriptor.MORE
          | OperationDescriptor.LEVEL;

  private final CoreEndpoint endpoint;
  private final CoreDomain domain;
  private final Header header;
  private final long eagerBytes;
  private final boolean datagrams;

  /** A checking tool sees only operations that take a slot. */
  private final boolean unwatched;

  MessageSender(CoreEndpoint endpoint) {
    this.endpoint = endpoint;
    domain = endpoint.domain;
    header = domain.header;
    datagrams = domain.config.datagrams;
    eagerBytes = domain.config.eagerBytes;
    unwatched = domain.observer == null && domain.policy == null && !datagrams;
  }

  /**
   * The short path: a small message that the link takes at once needs no slot and no copy.
   *
   * @return false if nothing was done, and the general path must take the send
   */
  boolean trySendNow(
      Channel channel,
      MemorySegment buffer,
      long offset,
      long bytes,
      int flags,
      @Nullable CompletionLevel level,
      long tag,
      long data,
      @Nullable Object context) {
    if (!unwatched
        || needsAnswer(level, channel)
        || !fitsEager(channel, bytes, flags)
        || !channel.credit.covers(bytes)
        || !channel.outbox.isClear()
        || !channel.order.allowsSend()
        || channel.failure != null
        || endpoint.refusal() != null) {
      return false;
    }
    Link.Outcome outcome =
        channel.outbox.send(
            header.eager(frameFlagsOf(flags), tag, data, 0),
            buffer,
            offset,
            (int) bytes,
            isUrgent(flags, level));
    if (outcome == Link.Outcome.REFUSED) {
      return false;
    }
    channel.credit.pay(bytes);
    channel.messagesSent++;
    TransmitReports reports = endpoint.transmitReports;
    boolean unheard = !reports.reportsSuccess(flags) && reports.sendCounter == null;
    if (outcome == Link.Outcome.TRANSMITTED
        || level == CompletionLevel.INJECT
        || (unheard && (flags & OperationDescriptor.INJECT) != 0)) {
      reports.sent(channel.remote, flags, tag, bytes, context);
    } else {
      endpoint.transmitter.awaitTransmission(channel, flags, tag, bytes, context);
    }
    return true;
  }

  /** Returns false if the send must wait for room, credit or a permit. */
  boolean tryStart(Transmit send) {
    if (datagrams) {
      return tryEager(send, Header.DATAGRAM);
    }
    Channel channel = send.channel();
    boolean eager =
        send.level != CompletionLevel.MATCH
            && fitsEager(channel, send.lengthBytes, send.flags)
            && (domain.policy == null
                || send.lengthBytes
                    <= domain.policy.eagerLimitBytes(Math.max(eagerBytes, send.lengthBytes)));
    if (eager && channel.credit.covers(send.lengthBytes)) {
      return tryEager(send, needsAnswer(send.level, channel) ? Header.WANTS_DONE : 0);
    }
    if (eager && !channel.credit.isDry()) {
      channel.credit.request(send.lengthBytes);
      return false;
    }
    return tryAnnounce(send);
  }

  private boolean fitsEager(Channel channel, long bytes, int flags) {
    return (bytes <= eagerBytes || (flags & OperationDescriptor.INJECT) != 0)
        && (bytes <= Link.MIN_PAYLOAD_BYTES || bytes <= channel.link.maxPayloadBytes());
  }

  private boolean tryEager(Transmit send, int frameFlags) {
    Channel channel = send.channel();
    header.eager(frameFlagsOf(send.flags) | frameFlags, send.tag, send.data, send.id());
    Link.Outcome outcome =
        endpoint.flows.sendWhole(channel, header, send.buffers, isUrgent(send.flags, send.level));
    if (outcome == Link.Outcome.REFUSED) {
      return false;
    }
    if (!datagrams) {
      channel.credit.pay(send.lengthBytes);
    }
    send.sequence = channel.messagesSent++;
    endpoint.transmitter.started(send, Transmit.Stage.SENT, false);
    if (frameFlags != Header.WANTS_DONE) {
      channel.outbox.finishWhenTransmitted(
          send, send.level == CompletionLevel.INJECT ? Link.Outcome.TRANSMITTED : outcome);
    }
    return true;
  }

  private boolean tryAnnounce(Transmit send) {
    Channel channel = send.channel();
    if (!send.buffers.isAlive()) {
      endpoint.transmitter.end(send, Failure.BUFFER_CLOSED);
      return true;
    }
    if (!channel.permits.hasOne()) {
      return false;
    }
    CoreRegion region =
        send.buffers.parts() == 1 ? domain.regions.readableAround(send.buffers.segment(0)) : null;
    boolean ordered = channel.order.ordersAccessesAfterSends();
    long pullKey = region == null ? expose(send) : 0;
    header
        .start(FrameKind.ANNOUNCE, frameFlagsOf(send.flags) | (ordered ? Header.WANTS_DONE : 0))
        .word(send.tag)
        .word(send.data)
        .word(send.id())
        .word(send.lengthBytes)
        .word(region == null ? pullKey : region.key());
    if (region != null) {
      header.word(
          send.buffers.segment(0).address() - region.segment().address() + send.buffers.offset(0));
    }
    if (channel.outbox.send(header, MemorySegment.NULL, 0, 0, !send.has(OperationDescriptor.MORE))
        == Link.Outcome.REFUSED) {
      if (pullKey != 0) {
        domain.device.withdraw(pullKey);
      }
      return false;
    }
    channel.permits.pay();
    send.pullKey = pullKey;
    channel.order.setLanding(send, ordered);
    send.sequence = channel.messagesSent++;
    endpoint.transmitter.started(send, Transmit.Stage.ANNOUNCED, false);
    return true;
  }

  /** Lets the receiver pull the message, where the provider can. Returns the key, or 0. */
  private long expose(Transmit send) {
    Buffers buffers = send.buffers;
    if (!domain.regions.deviceExposes || buffers.parts() != 1 || send.lengthBytes == 0) {
      return 0;
    }
    long key = domain.regions.newKey();
    MemorySegment message = buffers.segment(0).asSlice(buffers.offset(0), send.lengthBytes);
    domain.regions.deviceExposes =
        domain.device.exposeMessage(key, new ExposedMemory(message, Rights.READ));
    return domain.regions.deviceExposes ? key : 0;
  }

  void onClearToSend(
      Channel channel, long sendId, long inflowId, long wantedBytes, long heldBytes) {
    Transmit send = endpoint.transmitter.find(channel, sendId);
    if (send == null
        || (send.stage != Transmit.Stage.ANNOUNCED && send.stage != Transmit.Stage.RETRACTING)) {
      channel.outbox.sendControl(
          header.start(FrameKind.BROKEN, 0).field(0, Status.GIVEN_UP).word(inflowId));
      return;
    }
    Header.bounded(wantedBytes - 1, send.lengthBytes - 1, "the last byte wanted of a message");
    Header.bounded(heldBytes, wantedBytes - 1, "the bytes already held of a message");
    send.stage = Transmit.Stage.STREAMING;
    endpoint.flows.sendStream(send, inflowId, heldBytes, wantedBytes);
  }

  /** Asks the receiver to forget an announcement. It answers only if that was in time. */
  void retract(Transmit send) {
    send.stage = Transmit.Stage.RETRACTING;
    send.channel().outbox.sendControl(header.start(FrameKind.RETRACT, 0).word(send.id()));
  }

  private static boolean needsAnswer(@Nullable CompletionLevel level, Channel channel) {
    return level == CompletionLevel.DELIVERY
        || level == CompletionLevel.MATCH
        || (level == CompletionLevel.TRANSMIT && !channel.link.outlivesSender());
  }

  /**
   * A send that completes at once gives its caller no reason to call again, so it cannot wait for
   * that.
   */
  private static boolean isUrgent(int flags, @Nullable CompletionLevel level) {
    return (flags & OperationDescriptor.MORE) == 0
        && ((flags & OperationDescriptor.INJECT) != 0 || level == CompletionLevel.INJECT);
  }

  private static int frameFlagsOf(int flags) {
    return ((flags & OperationDescriptor.TAGGED) != 0 ? Header.TAGGED : 0)
        | ((flags & OperationDescriptor.DATA) != 0 ? Header.HAS_DATA : 0);
  }
}
