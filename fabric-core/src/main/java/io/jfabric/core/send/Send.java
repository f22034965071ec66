package io.jfabric.core.send;

import io.jfabric.CompletionLevel;
import io.jfabric.core.completion.Reports;
import io.jfabric.core.memory.BlockPool;
import io.jfabric.core.memory.Copies;
import io.jfabric.core.observe.Steering;
import io.jfabric.core.peer.CorePeer;
import io.jfabric.core.peer.SendCredits;
import io.jfabric.core.peer.Transmit;
import io.jfabric.core.peer.TransmitOrder;
import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.region.CoreRegion;
import io.jfabric.core.region.Regions;
import io.jfabric.core.spi.Link;
import io.jfabric.core.stream.TransmitStream;
import io.jfabric.core.wire.Failure;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Verb;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A send that outlasts its post: the sender's side of the eager and rendezvous protocols. */
final class Send extends Transmit {
  private final MessageSender sender;
  private final BlockPool blocks;
  private final Regions regions;
  private long sequence;

  /** The private copy of an inject's bytes. */
  private @Nullable MemorySegment block;

  /** The key that a rendezvous message is exposed under, or 0. */
  private long pullKey;

  /** What it has used of {@link Link#speculativeBytes}. */
  private long speculatedBytes;

  private @Nullable TransmitStream stream;

  Send(Tracker tracker, MessageSender sender, BlockPool blocks, Regions regions) {
    super(tracker);
    this.sender = sender;
    this.blocks = blocks;
    this.regions = regions;
  }

  /** Takes all but the payload, which the caller has added. An inject's is copied. */
  void describe(
      @Nullable CorePeer peer,
      int flags,
      @Nullable CompletionLevel level,
      long tag,
      long data,
      @Nullable Object context,
      @Nullable Object label) {
    long bytes = buffers.totalBytes();
    describe(flags, tag, context, label);
    describe(peer, level, bytes, data);
    sequence = -1;
    if (has(OperationDescriptor.INJECT)) {
      block = Copies.gatherIntoBlock(buffers, blocks);
      buffers.clear();
      buffers.add(block, 0, bytes);
    }
  }

  @Override
  protected boolean tryStart() {
    VirtualChannel channel = channel();
    if (!sender.goesEagerly(this)) {
      return tryRendezvous(channel);
    }
    SendCredits credits = channel.credits();
    if (credits.coversEager((int) lengthBytes())) {
      return tryEager(channel);
    }
    if (credits.isEagerExhausted()) {
      return tryRendezvous(channel);
    }
    if (credits.tryBeginRequest()) {
      channel.sendControl(
          channel
              .startHeader(FrameKind.CREDIT_REQUEST, 0)
              .word(SendCredits.costOf((int) lengthBytes())));
    }
    return false;
  }

  private boolean tryEager(VirtualChannel channel) {
    boolean answered = sender.needsAnswer(level(), channel);
    MemorySegment gathered = buffers.parts() > 1 ? Copies.gatherIntoBlock(buffers, blocks) : null;
    Link.Outcome outcome =
        channel.sendEager(
            sender.frameFlagsOf(flags()) | (answered ? Header.WANTS_DONE : 0),
            tag(),
            data(),
            id(),
            gathered == null ? buffers.segment(0) : gathered,
            gathered == null ? buffers.offset(0) : 0,
            (int) lengthBytes(),
            MessageSender.isUrgent(flags(), level()));
    if (gathered != null) {
      blocks.release(gathered);
    }
    if (outcome == Link.Outcome.REFUSED) {
      return false;
    }
    if (answered) {
      startedAs(Stage.SENT);
    } else {
      sentEagerly(outcome);
    }
    return true;
  }

  /** The link has just taken the whole message, and the receiver will not answer. */
  void sentEagerly(Link.Outcome outcome) {
    startedAs(Stage.SENT);
    channel()
        .finishWhenTransmitted(
            this,
            sender.isOver(outcome, flags(), level(), entry()) ? Link.Outcome.TRANSMITTED : outcome);
  }

  private void startedAs(Stage stage) {
    sequence = channel().messagesSent() - 1;
    started(stage, sequence, false);
  }

  private boolean tryRendezvous(VirtualChannel channel) {
    if (!buffers.isAlive()) {
      end(Failure.BUFFER_CLOSED);
      return true;
    }
    if (!channel.credits().hasRendezvous()) {
      return false;
    }
    TransmitOrder order = channel.order();
    long spareBytes = channel.link().speculativeBytes() - order.speculatedBytes();
    long earlyBytes = Math.clamp(spareBytes, 0, lengthBytes());
    MemorySegment segment = buffers.segment(0);
    boolean pullable = earlyBytes == 0 && buffers.parts() == 1 && lengthBytes() > 0;
    CoreRegion region = pullable ? regions.readableAround(segment) : null;
    long key =
        region == null && pullable
            ? regions.exposeMessage(segment, buffers.offset(0), lengthBytes())
            : 0;
    boolean ordered = order.ordersAccessesAfterSends();
    Header request =
        channel
            .startHeader(
                FrameKind.REQUEST_TO_SEND,
                sender.frameFlagsOf(flags())
                    | (ordered ? Header.WANTS_DONE : 0)
                    | (earlyBytes > 0 ? Header.EARLY : 0))
            .word(tag())
            .word(data())
            .word(id())
            .word(lengthBytes())
            .word(region == null ? key : region.key());
    if (region != null) {
      request.word(region.offsetOf(segment) + buffers.offset(0));
    } else if (earlyBytes > 0) {
      request.word(earlyBytes);
    }
    // The first of the early bytes take the request with them.
    if (!channel.sendRendezvous(request, earlyBytes == 0 && !has(OperationDescriptor.MORE))) {
      if (key != 0) {
        regions.withdrawMessage(key);
      }
      return false;
    }
    Steering steering = steering();
    if (steering != null && level() != CompletionLevel.MATCH) {
      steering.bypassed(Steering.Bypass.RENDEZVOUS);
    }
    pullKey = key;
    order.setLanding(this, ordered);
    startedAs(Stage.UNMATCHED);
    if (earlyBytes > 0) {
      sendEarly(earlyBytes);
    }
    return true;
  }

  private void sendEarly(long earlyBytes) {
    // Early streams share one id, so one that the link leaves unfinished must keep the next back.
    speculate(Integer.MAX_VALUE);
    if (stream().startEarly(earlyBytes) && isInFlight()) {
      speculate(earlyBytes);
    }
  }

  private void speculate(long bytes) {
    channel().order().countSpeculated(bytes - speculatedBytes);
    speculatedBytes = bytes;
  }

  /** The receiver has matched the message, and holds or expects so much of it already. */
  void onClearToSend(long streamId, long wantedBytes, long heldBytes) {
    Header.bounded(wantedBytes - 1, lengthBytes() - 1, "the last byte wanted of a message");
    Header.bounded(heldBytes, wantedBytes - 1, "the bytes already held of a message");
    setStage(Stage.STREAMING);
    long unsentBytes = stream().endEarly();
    stream().start(streamId, Math.max(0, heldBytes - unsentBytes), wantedBytes);
  }

  private TransmitStream stream() {
    if (stream == null) {
      stream = new TransmitStream(this);
    }
    return stream;
  }

  boolean awaitsMatch() {
    return stage() == Stage.UNMATCHED || stage() == Stage.RETRACTING;
  }

  @Override
  public void cancel() {
    if (stage() == Stage.UNMATCHED) {
      retract();
    } else {
      super.cancel();
    }
  }

  @Override
  public void abandon() {
    if (stage() == Stage.UNMATCHED) {
      retract();
    }
    super.abandon();
  }

  /** Asks the receiver to forget the rendezvous request. It answers only if that was in time. */
  private void retract() {
    setStage(Stage.RETRACTING);
    VirtualChannel channel = channel();
    channel.sendControl(channel.startHeader(FrameKind.RETRACT, 0).word(id()));
    channel.interruptPeer();
  }

  @Override
  public void detach() {
    if (stream != null) {
      stream.stop();
    }
    if (pullKey != 0) {
      regions.withdrawMessage(pullKey);
      pullKey = 0;
    }
    speculate(0);
  }

  @Override
  public void clear() {
    if (block != null) {
      blocks.release(block);
      block = null;
    }
    super.clear();
  }

  @Override
  public int completionFlags() {
    return Reports.SEND | Reports.messageKind(isTagged());
  }

  @Override
  public Verb verb() {
    return Verb.SEND;
  }

  @Override
  public long sequence() {
    return sequence;
  }

  @Override
  public String toString() {
    return verb()
        + " of "
        + lengthBytes()
        + " bytes "
        + (isTagged() ? "with tag 0x" + Long.toHexString(tag()) + " " : "")
        + "to "
        + peerName();
  }
}
