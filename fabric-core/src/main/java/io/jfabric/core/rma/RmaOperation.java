package io.jfabric.core.rma;

import static java.util.Objects.requireNonNull;

import io.jfabric.CompletionLevel;
import io.jfabric.core.memory.BlockPool;
import io.jfabric.core.memory.Copies;
import io.jfabric.core.memory.Rights;
import io.jfabric.core.observe.AccessView;
import io.jfabric.core.observe.Steering;
import io.jfabric.core.peer.CorePeer;
import io.jfabric.core.peer.Transmit;
import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.region.Regions;
import io.jfabric.core.spi.Copier;
import io.jfabric.core.spi.Device;
import io.jfabric.core.spi.ExposedMemory;
import io.jfabric.core.stream.Offload;
import io.jfabric.core.stream.Offloads;
import io.jfabric.core.wire.Failure;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.Status;
import io.jfabric.internal.Buffers;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Verb;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * A read, write or atomic. It goes on mapped memory, else offloaded to the provider, else as
 * frames.
 */
abstract class RmaOperation extends Transmit implements Offload.Client, AccessView {
  final BlockPool blocks;
  long remoteOffset;

  private final Offloads offloads;
  private long key;
  private @Nullable Offload offload;

  /** The private copy of an inject's bytes. */
  private @Nullable MemorySegment block;

  RmaOperation(Tracker tracker, Offloads offloads, BlockPool blocks) {
    super(tracker);
    this.offloads = offloads;
    this.blocks = blocks;
  }

  /** Moves the bytes, once the access has been checked against the memory. */
  abstract void transfer(MemorySegment memory);

  abstract void describeTo(Offload offload, long key);

  /** Sends the next frame that has the target do the access. Returns false if there is no room. */
  abstract boolean trySendFrame(VirtualChannel channel);

  void describe(
      OperationDescriptor post, @Nullable CorePeer peer, @Nullable CompletionLevel level) {
    describe(post.flags, post.tag, post.context, post.label);
    describe(peer, level, Math.max(post.buffers.totalBytes(), post.result.totalBytes()), post.data);
    key = post.key;
    remoteOffset = post.remoteOffset;
    block = keep(post.buffers, buffers);
  }

  /** Takes the application's buffers or, for an inject, a copy. Returns the copy's block. */
  final @Nullable MemorySegment keep(Buffers source, Buffers kept) {
    if (!has(OperationDescriptor.INJECT)) {
      kept.addAll(source);
      return null;
    }
    MemorySegment copy = Copies.gatherIntoBlock(source, blocks);
    kept.add(copy, 0, source.totalBytes());
    return copy;
  }

  @Override
  protected final boolean tryStart() {
    VirtualChannel channel = channel();
    boolean mayBypassFrames = !isInFlight() && !channel.order().needsFrames(this);
    Steering steering = steering();
    if (steering != null && mayBypassFrames) {
      started(Stage.OFFLOADED, channel.messagesSent(), true);
      steering.hold(this, this::startHeld);
      return true;
    }
    if (steering != null && !isInFlight() && verb() == Verb.ATOMIC) {
      steering.bypassed(Steering.Bypass.ORDERED_ATOMIC);
    }
    return (mayBypassFrames && (tryMapped(channel) || tryOffload(channel)))
        || trySendFrame(channel);
  }

  private void startHeld() {
    VirtualChannel channel = channel();
    if (!buffersAreAlive()) {
      end(Failure.BUFFER_CLOSED);
    } else if (!tryMapped(channel) && !tryOffload(channel) && !trySendFrame(channel)) {
      channel.submit(this);
    }
  }

  @Override
  public final long key() {
    return key;
  }

  @Override
  public final long remoteOffset() {
    return remoteOffset;
  }

  private boolean tryMapped(VirtualChannel channel) {
    ExposedMemory mapped = (key & Device.MAPPABLE_KEY) == 0 ? null : channel.link().map(key);
    if (mapped == null) {
      return false;
    }
    started(Stage.OFFLOADED, channel.messagesSent(), true);
    Status status = access(mapped);
    if (level() == CompletionLevel.DELIVERY) {
      VarHandle.fullFence();
    }
    executed(status, Rights.sizeOf(mapped));
    return true;
  }

  private boolean tryOffload(VirtualChannel channel) {
    Offload offered = offloads.take(this);
    describeTo(offered, key);
    if (!offloads.tryStart(channel, offered)) {
      return false;
    }
    offload = offered;
    started(Stage.OFFLOADED, channel.messagesSent(), true);
    return true;
  }

  /** The link has taken a frame of this access. */
  final void startedAsFrame(Stage stage) {
    started(stage, channel().messagesSent(), false);
  }

  final Header startHeader(FrameKind kind) {
    return channel()
        .startHeader(kind, dataFlag())
        .word(id())
        .word(key)
        .word(remoteOffset)
        .word(lengthBytes());
  }

  final boolean isUrgent() {
    return has(OperationDescriptor.INJECT) && !has(OperationDescriptor.MORE);
  }

  private int dataFlag() {
    return has(OperationDescriptor.DATA) ? Header.HAS_DATA : 0;
  }

  @Override
  public final Buffers localBuffers() {
    return buffers;
  }

  @Override
  public final Status execute(@Nullable ExposedMemory target, Copier copier) {
    return access(target); // A copier may write in any order, and programs poll a region's bytes.
  }

  private Status access(@Nullable ExposedMemory target) {
    Status status = Rights.check(target, effects(), remoteOffset, lengthBytes());
    if (status != Status.OK) {
      return status;
    }
    try {
      transfer(requireNonNull(target).segment());
    } catch (IllegalStateException arenaClosed) {
      return buffersAreAlive() ? Status.REGION_CLOSED : Status.BUFFER_CLOSED;
    }
    // Orders the access against the caller's next, and keeps a loop of reads from being hoisted.
    VarHandle.releaseFence();
    VarHandle.acquireFence();
    return Status.OK;
  }

  @Override
  public final void onOffloadFinished(Status status, long regionBytes) {
    offload = null;
    channel().noteTraffic();
    executed(status, regionBytes);
  }

  @Override
  public final void onOffloadFailed(Failure failure) {
    offload = null;
    end(failure);
  }

  /**
   * Ends an access that bypassed the target's CPU, after telling the target if it wants to know.
   */
  private void executed(Status status, long regionBytes) {
    if (status != Status.OK
        || (!has(OperationDescriptor.DATA) && (key & Regions.NOTIFY_KEY) == 0)) {
      end(status, regionBytes);
      return;
    }
    VirtualChannel channel = channel();
    int flags = TargetReports.noticeFlags(effects(), verb() == Verb.ATOMIC) | dataFlag();
    Header notice =
        channel.startHeader(FrameKind.NOTICE, flags).word(key).word(lengthBytes()).word(data());
    channel.sendControl(notice, MemorySegment.NULL, 0, this);
  }

  @Override
  public void detach() {
    if (offload != null) {
      offload.abandon();
      offload = null;
    }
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
  public final String toString() {
    return verb()
        + " of "
        + lengthBytes()
        + " bytes at offset "
        + remoteOffset
        + " of key 0x"
        + Long.toHexString(key)
        + " at "
        + peerName();
  }
}
