package io.jfabric.core.rma;

import io.jfabric.AtomicForm;
import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.CompletionLevel;
import io.jfabric.core.completion.Reports;
import io.jfabric.core.memory.AtomicUnit;
import io.jfabric.core.memory.BlockPool;
import io.jfabric.core.memory.Copies;
import io.jfabric.core.memory.Rights;
import io.jfabric.core.observe.AccessView;
import io.jfabric.core.peer.CorePeer;
import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.RemoteAccess;
import io.jfabric.core.stream.Offload;
import io.jfabric.core.stream.Offloads;
import io.jfabric.core.wire.Failure;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.MalformedFrameException;
import io.jfabric.core.wire.Status;
import io.jfabric.internal.Buffers;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Verb;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An atomic on a peer's memory. As frames, a long one goes a step at a time, each after the answer
 * to the last, so that the target never holds much of its results.
 */
final class Atomic extends RmaOperation implements AccessView.OfAtomic {
  /** The operands in one frame; as many compare values may follow. */
  static final int STEP_BYTES = Link.MIN_PAYLOAD_BYTES / 2;

  private final Buffers compare = new Buffers();
  private final Buffers result = new Buffers();
  private AtomicForm form = AtomicForm.BASE;
  private AtomicOperator operator = AtomicOperator.READ;
  private AtomicType type = AtomicType.INT8;
  private int effects;

  /** How much the target has applied. */
  private long appliedBytes;

  private @Nullable MemorySegment compareBlock;

  Atomic(Tracker tracker, Offloads offloads, BlockPool blocks) {
    super(tracker, offloads, blocks);
  }

  @Override
  void describe(
      OperationDescriptor post, @Nullable CorePeer peer, @Nullable CompletionLevel level) {
    super.describe(post, peer, level);
    form = OperationDescriptor.formOf(post.flags);
    operator = post.operator;
    type = post.type;
    effects = Rights.neededBy(form, operator);
    appliedBytes = 0;
    result.addAll(post.result);
    if (form == AtomicForm.COMPARE) {
      compareBlock = keep(post.compare, compare);
    }
  }

  @Override
  void transfer(MemorySegment memory) {
    AtomicUnit.apply(operator, type, memory, remoteOffset, lengthBytes(), buffers, compare, result);
  }

  @Override
  void describeTo(Offload offload, long key) {
    offload
        .describe(RemoteAccess.Kind.ATOMIC, key, remoteOffset, lengthBytes())
        .describeAtomic(form, operator, type);
  }

  @Override
  boolean trySendFrame(VirtualChannel channel) {
    int stepBytes = stepBytes();
    int operandBytes = operator == AtomicOperator.READ ? 0 : stepBytes;
    int compareBytes = form == AtomicForm.COMPARE ? stepBytes : 0;
    Header step =
        startHeader(FrameKind.ATOMIC)
            .field(0, form)
            .field(1, operator)
            .field(2, type)
            .word(data())
            .word(appliedBytes)
            .word(stepBytes);
    MemorySegment block = blocks.acquire(operandBytes + compareBytes);
    try {
      Copies.gather(buffers, appliedBytes, block, 0, operandBytes);
      Copies.gather(compare, appliedBytes, block, operandBytes, compareBytes);
      if (isInFlight()) {
        channel.sendControl(step, block, operandBytes + compareBytes, null);
      } else if (channel.send(step, block, 0, operandBytes + compareBytes, isUrgent())
          == Link.Outcome.REFUSED) {
        return false;
      }
    } finally {
      blocks.release(block);
    }
    startedAsFrame(Stage.SENT);
    if (appliedBytes + stepBytes < lengthBytes()) {
      channel.holdBackFor(this);
    } else {
      channel.letPass(this);
    }
    return true;
  }

  /** The target has applied one step, and sent the old values if they were asked for. */
  @Override
  public void onDone(Status status, long detail, MemorySegment oldValues, long offset, int bytes) {
    if (status != Status.OK) {
      end(status, detail);
      return;
    }
    int stepBytes = stepBytes();
    if (bytes != (form == AtomicForm.BASE ? 0 : stepBytes)) {
      throw new MalformedFrameException(
          "the peer answered an atomic of " + stepBytes + " bytes with " + bytes);
    }
    try {
      Copies.scatter(oldValues, offset, result, appliedBytes, bytes);
    } catch (IllegalStateException arenaClosed) {
      end(Failure.BUFFER_CLOSED);
      return;
    }
    appliedBytes += stepBytes;
    if (appliedBytes == lengthBytes()) {
      end(null);
    } else {
      tryStartOrFail();
    }
  }

  private int stepBytes() {
    return (int) Math.min(lengthBytes() - appliedBytes, STEP_BYTES);
  }

  @Override
  protected boolean buffersAreAlive() {
    return buffers.isAlive() && compare.isAlive() && result.isAlive();
  }

  @Override
  public void clear() {
    compare.clear();
    result.clear();
    if (compareBlock != null) {
      blocks.release(compareBlock);
      compareBlock = null;
    }
    super.clear();
  }

  @Override
  public AtomicOperator operator() {
    return operator;
  }

  @Override
  public AtomicType type() {
    return type;
  }

  @Override
  public boolean fetches() {
    return form != AtomicForm.BASE;
  }

  @Override
  public boolean changedTarget() {
    byte[] before = new byte[(int) lengthBytes()];
    Copies.gather(result, 0, MemorySegment.ofArray(before), 0, before.length);
    byte[] after = before.clone();
    AtomicUnit.apply(
        operator,
        type,
        MemorySegment.ofArray(after),
        0,
        after.length,
        buffers,
        compare,
        new Buffers());
    return !Arrays.equals(before, after);
  }

  @Override
  public int effects() {
    return effects;
  }

  @Override
  public int completionFlags() {
    return Reports.ATOMIC | ((effects & Rights.READ) != 0 ? Reports.READ : Reports.WRITE);
  }

  @Override
  public Verb verb() {
    return Verb.ATOMIC;
  }
}
