package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.AtomicForm;
import io.jfabric.AtomicOperator;
import io.jfabric.CompletionLevel;
import io.jfabric.core.memory.AtomicUnit;
import io.jfabric.core.memory.Copies;
import io.jfabric.core.memory.Rights;
import io.jfabric.core.spi.Device;
import io.jfabric.core.spi.ExposedMemory;
import io.jfabric.core.spi.Link;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.MalformedFrameException;
import io.jfabric.core.wire.Status;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Verb;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Starts reads, writes and atomics: on mapped memory, else offloaded to the provider, else as
 * frames.
 */
final class AccessInitiator {
  /** The operands in one frame of an emulated atomic; as many compare values may follow. */
  static final int ATOMIC_STEP_BYTES = Link.MIN_PAYLOAD_BYTES / 2;

  private final CoreEndpoint endpoint;
  private final Header header;
  private final ArrayDeque<OffloadedAccess> spareAccesses = new ArrayDeque<>(0);

  AccessInitiator(CoreEndpoint endpoint) {
    this.endpoint = endpoint;
    header = endpoint.domain.header;
  }

  /** Returns false if the access must wait for room. */
  boolean tryStart(Transmit access) {
    Channel channel = access.channel();
    if (!access.inFlight && !channel.order.needsFrames(access)) {
      ExposedMemory mapped =
          (access.key & Device.MAPPABLE_KEY) == 0 ? null : channel.link.map(access.key);
      if (mapped != null) {
        endpoint.transmitter.started(access, Transmit.Stage.OFFLOADED, true);
        Status status = perform(access, mapped);
        if (access.level == CompletionLevel.DELIVERY) {
          VarHandle.fullFence();
        }
        performed(access, status, Rights.sizeOf(mapped));
        return true;
      }
      if (tryOffload(channel, spareAccess().aimAt(access))) {
        endpoint.transmitter.started(access, Transmit.Stage.OFFLOADED, true);
        return true;
      }
    }
    return switch (access.verb) {
      case WRITE -> tryWrite(access);
      case READ -> tryRead(access);
      default -> tryAtomicStep(access);
    };
  }

  /** Has the provider fetch an announced message. Returns false if it does not do that. */
  boolean tryPull(Inflow message, long pullKey) {
    return tryOffload(message.channel(), spareAccess().aimAt(message, pullKey));
  }

  private OffloadedAccess spareAccess() {
    return spareAccesses.isEmpty()
        ? new OffloadedAccess(endpoint, spareAccesses::push)
        : spareAccesses.pop();
  }

  private boolean tryOffload(Channel channel, OffloadedAccess access) {
    if (channel.link.offload(access)) {
      endpoint.domain.waits.nudge();
      return true;
    }
    access.recycle();
    return false;
  }

  /** Checks an access and carries it out on the target's memory. Touches no other state. */
  static Status perform(Transmit access, @Nullable ExposedMemory target) {
    Status status = Rights.check(target, access.effects(), access.remoteOffset, access.lengthBytes);
    if (status != Status.OK) {
      return status;
    }
    MemorySegment memory = requireNonNull(target).segment();
    try {
      switch (access.verb) {
        case READ ->
            Copies.scatter(memory, access.remoteOffset, access.buffers, 0, access.lengthBytes);
        case WRITE ->
            Copies.gather(access.buffers, 0, memory, access.remoteOffset, access.lengthBytes);
        default ->
            AtomicUnit.apply(
                access.operator,
                access.type,
                memory,
                access.remoteOffset,
                access.lengthBytes,
                access.buffers,
                access.compare,
                access.result);
      }
    } catch (IllegalStateException arenaClosed) {
      return access.buffersAreAlive() ? Status.REGION_CLOSED : Status.BUFFER_CLOSED;
    }
    // Orders the access against the caller's next, and keeps a loop of reads from being hoisted.
    VarHandle.releaseFence();
    VarHandle.acquireFence();
    return Status.OK;
  }

  /** Ends an access that bypassed the target's CPU, after telling that if it wants to know. */
  void performed(Transmit access, Status status, long regionBytes) {
    if (status == Status.OK
        && (access.has(OperationDescriptor.DATA) || (access.key & Regions.NOTIFY_KEY) != 0)) {
      header
          .start(FrameKind.NOTICE, noticeFlags(access))
          .word(access.key)
          .word(access.lengthBytes)
          .word(access.data);
      access.channel().outbox.sendControl(header, MemorySegment.NULL, 0, access);
    } else {
      endpoint.transmitter.end(access, status, regionBytes);
    }
  }

  private boolean tryWrite(Transmit write) {
    Channel channel = write.channel();
    start(FrameKind.WRITE, write).word(write.data);
    boolean whole =
        write.lengthBytes
            <= Math.min(channel.link.maxPayloadBytes(), endpoint.domain.config.eagerBytes);
    Link.Outcome outcome =
        whole
            ? endpoint.flows.sendWhole(channel, header, write.buffers, isUrgent(write))
            : channel.outbox.send(header, MemorySegment.NULL, 0, 0, false);
    if (outcome == Link.Outcome.REFUSED) {
      return false;
    }
    endpoint.transmitter.started(
        write, whole ? Transmit.Stage.SENT : Transmit.Stage.STREAMING, false);
    if (!whole) {
      channel.outbox.holdBackFor(write);
      endpoint.flows.sendStream(write, Header.WRITE_STREAM, 0, write.lengthBytes);
    }
    return true;
  }

  private boolean tryRead(Transmit read) {
    long inflowId = endpoint.flows.receiveAnswer(read);
    if (read.channel()
            .outbox
            .send(start(FrameKind.READ, read).word(inflowId), MemorySegment.NULL, 0, 0, false)
        == Link.Outcome.REFUSED) {
      endpoint.flows.detach(read);
      return false;
    }
    endpoint.transmitter.started(read, Transmit.Stage.SENT, false);
    return true;
  }

  /**
   * Sends the next frame of an atomic. A long one goes a step at a time, each after the answer to
   * the last, so that the target never holds much of its results.
   */
  private boolean tryAtomicStep(Transmit atomic) {
    Outbox outbox = atomic.channel().outbox;
    int stepBytes = stepBytesOf(atomic);
    int operandBytes = atomic.operator == AtomicOperator.READ ? 0 : stepBytes;
    int compareBytes = atomic.form() == AtomicForm.COMPARE ? stepBytes : 0;
    start(FrameKind.ATOMIC, atomic)
        .field(0, atomic.form())
        .field(1, atomic.operator)
        .field(2, atomic.type)
        .word(atomic.data)
        .word(atomic.appliedBytes)
        .word(stepBytes);
    MemorySegment block = endpoint.domain.blocks.acquire(operandBytes + compareBytes);
    try {
      Copies.gather(atomic.buffers, atomic.appliedBytes, block, 0, operandBytes);
      Copies.gather(atomic.compare, atomic.appliedBytes, block, operandBytes, compareBytes);
      if (atomic.inFlight) {
        outbox.sendControl(header, block, operandBytes + compareBytes, null);
      } else if (outbox.send(header, block, 0, operandBytes + compareBytes, isUrgent(atomic))
          == Link.Outcome.REFUSED) {
        return false;
      }
    } finally {
      endpoint.domain.blocks.release(block);
    }
    endpoint.transmitter.started(atomic, Transmit.Stage.SENT, false);
    if (atomic.appliedBytes + stepBytes < atomic.lengthBytes) {
      outbox.holdBackFor(atomic);
    } else {
      outbox.letPass(atomic);
    }
    return true;
  }

  /** The target has applied one step, and sent the old values if they were asked for. */
  void onAtomicApplied(Transmit atomic, MemorySegment oldValues, long offset, int bytes) {
    int stepBytes = stepBytesOf(atomic);
    if (bytes != (atomic.form() == AtomicForm.BASE ? 0 : stepBytes)) {
      throw new MalformedFrameException(
          "it answered an atomic of " + stepBytes + " bytes with " + bytes);
    }
    try {
      Copies.scatter(oldValues, offset, atomic.result, atomic.appliedBytes, bytes);
    } catch (IllegalStateException arenaClosed) {
      endpoint.transmitter.end(atomic, Failure.BUFFER_CLOSED);
      return;
    }
    atomic.appliedBytes += stepBytes;
    if (atomic.appliedBytes == atomic.lengthBytes) {
      endpoint.transmitter.end(atomic, null);
    } else {
      endpoint.transmitter.tryStart(atomic);
    }
  }

  private static int stepBytesOf(Transmit atomic) {
    return (int) Math.min(atomic.lengthBytes - atomic.appliedBytes, ATOMIC_STEP_BYTES);
  }

  private Header start(FrameKind kind, Transmit access) {
    return header
        .start(kind, access.has(OperationDescriptor.DATA) ? Header.HAS_DATA : 0)
        .word(access.id())
        .word(access.key)
        .word(access.remoteOffset)
        .word(access.lengthBytes);
  }

  private static boolean isUrgent(Transmit access) {
    return access.has(OperationDescriptor.INJECT) && !access.has(OperationDescriptor.MORE);
  }

  private static int noticeFlags(Transmit access) {
    return AccessTarget.noticeFlags(access.effects(), access.verb == Verb.ATOMIC)
        | (access.has(OperationDescriptor.DATA) ? Header.HAS_DATA : 0);
  }
}
