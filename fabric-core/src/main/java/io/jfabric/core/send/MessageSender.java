package io.jfabric.core.send;

import io.jfabric.CompletionLevel;
import io.jfabric.core.collect.Pool;
import io.jfabric.core.config.Config;
import io.jfabric.core.memory.BlockPool;
import io.jfabric.core.observe.Policy;
import io.jfabric.core.peer.CorePeer;
import io.jfabric.core.peer.PeerTable;
import io.jfabric.core.peer.Transmit;
import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.region.Regions;
import io.jfabric.core.spi.Link;
import io.jfabric.core.transmit.TransmitReports;
import io.jfabric.core.transmit.Transmitter;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.Status;
import io.jfabric.internal.Buffers;
import io.jfabric.internal.InPlaceEntry;
import io.jfabric.internal.OperationDescriptor;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Takes an endpoint's sends. One that is over within its post takes no slot and is not copied. */
public final class MessageSender {
  private final PeerTable peers;
  private final Transmitter transmitter;
  private final TransmitReports reports;
  private final BlockPool blocks;
  private final Regions regions;
  private final Pool.FreeList<Send> sends;
  private final @Nullable Policy policy;
  private final boolean observed;
  private final long eagerBytes;
  private final boolean datagrams;

  public MessageSender(
      PeerTable peers,
      Transmitter transmitter,
      TransmitReports reports,
      BlockPool blocks,
      Regions regions,
      Config config,
      @Nullable Policy policy,
      boolean observed) {
    this.peers = peers;
    this.transmitter = transmitter;
    this.reports = reports;
    this.blocks = blocks;
    this.regions = regions;
    this.policy = policy;
    this.observed = observed;
    sends = transmitter.newFreeList();
    eagerBytes = config.eagerBytes;
    datagrams = config.datagrams;
  }

  /**
   * Sends a checked part of a segment, with no fence and no trigger.
   *
   * @return the send, if it waits in its channel's backlog
   */
  public @Nullable Transmit send(
      @Nullable CorePeer peer,
      MemorySegment buffer,
      long offset,
      long bytes,
      int flags,
      @Nullable CompletionLevel level,
      long tag,
      long data,
      @Nullable Object context,
      @Nullable Object label,
      @Nullable InPlaceEntry entry) {
    VirtualChannel channel = peers.channelTo(peer);
    // An observer is shown every send as an operation, before anything happens to it.
    Send send =
        observed
            ? accept(
                channel, peer, buffer, offset, bytes, flags, level, tag, data, context, label,
                entry)
            : null;
    Link.Outcome outcome =
        channel.admitsEager(bytes) && !needsAnswer(level, channel) && policyAllowsEager(bytes)
            ? channel.sendEager(
                frameFlagsOf(flags),
                tag,
                data,
                0,
                buffer,
                offset,
                (int) bytes,
                isUrgent(flags, level))
            : Link.Outcome.REFUSED;
    if (send == null) {
      if (isOver(outcome, flags, level, entry)) {
        reports.sent(channel.remote(), flags, tag, bytes, context, entry);
        return null;
      }
      send =
          accept(
              channel, peer, buffer, offset, bytes, flags, level, tag, data, context, label, entry);
    }
    if (outcome == Link.Outcome.REFUSED) {
      return transmitter.submit(send);
    }
    send.sentEagerly(outcome);
    return null;
  }

  /** As {@link #send}, for any checked send. */
  public @Nullable Transmit post(
      OperationDescriptor post,
      @Nullable CorePeer peer,
      @Nullable CompletionLevel level,
      @Nullable InPlaceEntry entry) {
    Buffers parts = post.buffers;
    if (parts.parts() <= 1 && !post.has(OperationDescriptor.FENCE | OperationDescriptor.TRIGGER)) {
      return send(
          peer,
          parts.segment(0),
          parts.offset(0),
          parts.totalBytes(),
          post.flags,
          level,
          post.tag,
          post.data,
          post.context,
          post.label,
          entry);
    }
    Send send = acquire();
    send.payload().addAll(parts);
    describe(send, peer, post.flags, level, post.tag, post.data, post.context, post.label);
    return transmitter.post(send, post, entry);
  }

  private Send accept(
      VirtualChannel channel,
      @Nullable CorePeer peer,
      MemorySegment buffer,
      long offset,
      long bytes,
      int flags,
      @Nullable CompletionLevel level,
      long tag,
      long data,
      @Nullable Object context,
      @Nullable Object label,
      @Nullable InPlaceEntry entry) {
    Send send = acquire();
    send.payload().add(buffer, offset, bytes);
    describe(send, peer, flags, level, tag, data, context, label);
    transmitter.accept(send, channel, entry);
    return send;
  }

  private Send acquire() {
    if (sends.isEmpty()) {
      sends.add(new Send(transmitter, this, blocks, regions));
    }
    return sends.acquire();
  }

  private void describe(
      Send send,
      @Nullable CorePeer peer,
      int flags,
      @Nullable CompletionLevel level,
      long tag,
      long data,
      @Nullable Object context,
      @Nullable Object label) {
    try {
      send.describe(peer, flags, level, tag, data, context, label);
    } catch (IllegalStateException arenaClosedMeanwhile) {
      transmitter.release(send);
      throw arenaClosedMeanwhile;
    }
  }

  /** The receiver has matched a rendezvous request, and asks for its bytes. */
  public void onClearToSend(
      VirtualChannel channel, long sendId, long streamId, long wantedBytes, long heldBytes) {
    if (transmitter.find(channel, sendId) instanceof Send send && send.awaitsMatch()) {
      send.onClearToSend(streamId, wantedBytes, heldBytes);
    } else {
      channel.sendControl(
          channel.startHeader(FrameKind.BROKEN, 0).field(0, Status.GIVEN_UP).word(streamId));
    }
  }

  /** A rendezvous request has found no receive, so later accesses need not wait for its bytes. */
  public void onUnexpected(VirtualChannel channel, long sendId) {
    if (transmitter.find(channel, sendId) instanceof Send send) {
      channel.order().setLanding(send, false);
    }
  }

  /** Whether a send is to go before it is matched, given the credit. */
  boolean goesEagerly(Send send) {
    long bytes = send.lengthBytes();
    return datagrams
        || (send.level() != CompletionLevel.MATCH
            && (send.has(OperationDescriptor.INJECT) || send.channel().isEagerLength(bytes))
            && policyAllowsEager(bytes));
  }

  private boolean policyAllowsEager(long bytes) {
    return policy == null || bytes <= policy.eagerLimitBytes(Math.max(eagerBytes, bytes));
  }

  /** Whether only the receiver can tell that a send has reached its level. */
  boolean needsAnswer(@Nullable CompletionLevel level, VirtualChannel channel) {
    return level != null
        && level != CompletionLevel.INJECT
        && !datagrams
        && (level != CompletionLevel.TRANSMIT || !channel.link().outlivesSender());
  }

  /** Whether an eager send is complete, given what the link has said of its frame. */
  boolean isOver(
      Link.Outcome outcome,
      int flags,
      @Nullable CompletionLevel level,
      @Nullable InPlaceEntry entry) {
    return outcome == Link.Outcome.TRANSMITTED
        || (outcome == Link.Outcome.ACCEPTED
            && (level == CompletionLevel.INJECT
                || ((flags & OperationDescriptor.INJECT) != 0
                    && entry == null
                    && !reports.isHeard(flags))));
  }

  /** A send that completes at once gives its caller no reason to call again, so it cannot wait. */
  static boolean isUrgent(int flags, @Nullable CompletionLevel level) {
    return (flags & OperationDescriptor.MORE) == 0
        && ((flags & OperationDescriptor.INJECT) != 0 || level == CompletionLevel.INJECT);
  }

  int frameFlagsOf(int flags) {
    return ((flags & OperationDescriptor.TAGGED) != 0 ? Header.TAGGED : 0)
        | ((flags & OperationDescriptor.DATA) != 0 ? Header.HAS_DATA : 0)
        | (datagrams ? Header.DATAGRAM : 0);
  }
}
