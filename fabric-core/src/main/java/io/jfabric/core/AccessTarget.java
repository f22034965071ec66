package io.jfabric.core;

import io.jfabric.AtomicForm;
import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.core.memory.AtomicUnit;
import io.jfabric.core.memory.Rights;
import io.jfabric.core.spi.ExposedMemory;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.MalformedFrameException;
import io.jfabric.core.wire.Status;
import io.jfabric.internal.Buffers;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Serves the reads, writes and atomics that peers send as frames, and counts those that they
 * offloaded.
 */
final class AccessTarget {
  // The words that WRITE, READ and ATOMIC frames share, and those that follow.
  private static final int ID = 1;
  private static final int KEY = 2;
  private static final int OFFSET = 3;
  private static final int LENGTH = 4;
  private static final int DATA = 5;
  private static final int INFLOW_ID = 5;
  private static final int STEP_POSITION = 6;
  private static final int STEP_BYTES = 7;

  private static final AtomicForm[] FORMS = AtomicForm.values();
  private static final AtomicOperator[] OPERATORS = AtomicOperator.values();
  private static final AtomicType[] TYPES = AtomicType.values();

  private final CoreEndpoint endpoint;
  private final Buffers operands = new Buffers();
  private final Buffers compares = new Buffers();
  private final Buffers results = new Buffers();

  AccessTarget(CoreEndpoint endpoint) {
    this.endpoint = endpoint;
  }

  /** What a notice says of an access with these {@link Rights}. */
  static int noticeFlags(int effects, boolean atomic) {
    return ((effects & Rights.READ) != 0 ? Header.FETCHED : 0)
        | ((effects & Rights.WRITE) != 0 ? Header.MODIFIED : 0)
        | (atomic ? Header.ATOMIC : 0);
  }

  void onWrite(Channel channel, long[] frame, MemorySegment payload, long offset, int bytes) {
    if (channel.arrivingWrite != null || (bytes != 0 && bytes != frame[LENGTH])) {
      throw new MalformedFrameException(
          "it sent a write that overlaps another, or whose length is not its payload's");
    }
    CoreRegion region = admit(channel, frame, Rights.WRITE);
    if (region == null) {
      return;
    }
    int flags = Header.MODIFIED | (Header.flagsOf(frame) & Header.HAS_DATA);
    if (bytes < frame[LENGTH]) {
      Inflow stream = endpoint.flows.receiveWrite(channel, region, frame[OFFSET], frame[LENGTH]);
      stream.writeId = frame[ID];
      stream.writeFlags = flags;
      stream.writeData = frame[DATA];
      return;
    }
    try {
      MemorySegment.copy(payload, offset, region.segment(), frame[OFFSET], bytes);
    } catch (IllegalStateException arenaClosed) {
      channel.outbox.sendDone(frame[ID], Status.REGION_CLOSED, 0);
      return;
    }
    endpoint.receiveReports.accessed(channel.remote, region, flags, bytes, frame[DATA]);
    channel.outbox.sendDone(frame[ID], Status.OK, 0);
  }

  void onRead(Channel channel, long[] frame) {
    CoreRegion region = admit(channel, frame, Rights.READ);
    if (region != null && frame[LENGTH] > 0) {
      endpoint.flows.sendRegion(channel, region, frame[OFFSET], frame[LENGTH], frame[INFLOW_ID]);
    } else if (region != null) {
      endpoint.receiveReports.accessed(channel.remote, region, Header.FETCHED, 0, 0);
      channel.outbox.sendDone(frame[ID], Status.OK, 0);
    }
  }

  void onAtomic(Channel channel, long[] frame, MemorySegment payload, long offset, int bytes) {
    AtomicForm form = Header.fieldOf(frame, 0, FORMS);
    AtomicOperator operator = Header.fieldOf(frame, 1, OPERATORS);
    AtomicType type = Header.fieldOf(frame, 2, TYPES);
    int stepBytes =
        (int)
            Header.bounded(
                frame[STEP_BYTES], AccessInitiator.ATOMIC_STEP_BYTES, "an atomic's length");
    long position =
        Header.bounded(frame[STEP_POSITION], frame[LENGTH] - stepBytes, "an atomic's position");
    int operandBytes = operator == AtomicOperator.READ ? 0 : stepBytes;
    int compareBytes = form == AtomicForm.COMPARE ? stepBytes : 0;
    if (!form.supports(operator, type)
        || bytes != operandBytes + compareBytes
        || (frame[OFFSET] | position | stepBytes) % type.byteSize() != 0) {
      throw new MalformedFrameException(
          "it sent an impossible atomic: "
              + form
              + " "
              + operator
              + " on "
              + stepBytes
              + " bytes of "
              + type);
    }
    int effects = Rights.neededBy(form, operator);
    CoreRegion region = admit(channel, frame, effects);
    if (region == null) {
      return;
    }
    int resultBytes = form == AtomicForm.BASE ? 0 : stepBytes;
    MemorySegment block = endpoint.domain.blocks.acquire(resultBytes);
    operands.add(payload, offset, operandBytes);
    compares.add(payload, offset + operandBytes, compareBytes);
    results.add(block, 0, resultBytes);
    if (!apply(operator, type, region, frame[OFFSET] + position, stepBytes)) {
      channel.outbox.sendDone(frame[ID], Status.REGION_CLOSED, 0);
    } else {
      if (position + stepBytes == frame[LENGTH]) {
        int flags = noticeFlags(effects, true) | (Header.flagsOf(frame) & Header.HAS_DATA);
        endpoint.receiveReports.accessed(channel.remote, region, flags, frame[LENGTH], frame[DATA]);
      }
      channel.outbox.sendControl(
          endpoint.domain.header.done(frame[ID], Status.OK, 0), block, resultBytes, null);
    }
    endpoint.domain.blocks.release(block);
  }

  private boolean apply(
      AtomicOperator operator, AtomicType type, CoreRegion region, long offset, int bytes) {
    try {
      AtomicUnit.apply(
          operator, type, region.memory.segment(), offset, bytes, operands, compares, results);
      return true;
    } catch (IllegalStateException arenaClosed) {
      return false;
    } finally {
      operands.clear();
      compares.clear();
      results.clear();
    }
  }

  void onNotice(Channel channel, long[] frame) {
    Header.bounded(frame[2], Long.MAX_VALUE, "the length of an access");
    CoreRegion region = endpoint.domain.regions.find(frame[1]);
    endpoint.receiveReports.accessed(
        channel.remote, region, Header.flagsOf(frame), frame[2], frame[3]);
  }

  /** The region of an access that may go ahead. Otherwise the initiator is told why not. */
  private @Nullable CoreRegion admit(Channel channel, long[] frame, int neededRights) {
    CoreRegion region = endpoint.domain.regions.find(frame[KEY]);
    ExposedMemory memory = region == null ? null : region.memory;
    Status status = Rights.check(memory, neededRights, frame[OFFSET], frame[LENGTH]);
    if (status == Status.OK) {
      return region;
    }
    channel.outbox.sendDone(frame[ID], status, Rights.sizeOf(memory));
    return null;
  }
}
