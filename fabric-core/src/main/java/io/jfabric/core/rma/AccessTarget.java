package io.jfabric.core.rma;

import io.jfabric.AtomicForm;
import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.core.memory.AtomicUnit;
import io.jfabric.core.memory.BlockPool;
import io.jfabric.core.memory.Rights;
import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.region.CoreRegion;
import io.jfabric.core.region.Regions;
import io.jfabric.core.spi.ExposedMemory;
import io.jfabric.core.stream.InboundStreams;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.MalformedFrameException;
import io.jfabric.core.wire.Status;
import io.jfabric.internal.Buffers;
import io.jfabric.internal.FastCopy;
import java.lang.foreign.MemorySegment;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Serves the reads, writes and atomics that peers send as frames, and counts those that they
 * offloaded.
 */
public final class AccessTarget {
  // The words that WRITE, READ and ATOMIC frames share, and those that follow.
  private static final int ID = 1;
  private static final int KEY = 2;
  private static final int OFFSET = 3;
  private static final int LENGTH = 4;
  private static final int DATA = 5;
  private static final int STREAM_ID = 5;
  private static final int STEP_POSITION = 6;
  private static final int STEP_BYTES = 7;

  private static final AtomicForm[] FORMS = AtomicForm.values();
  private static final AtomicOperator[] OPERATORS = AtomicOperator.values();
  private static final AtomicType[] TYPES = AtomicType.values();

  private final Regions regions;
  private final TargetReports reports;
  private final TargetStreams streams;
  private final BlockPool blocks;
  private final Buffers operands = new Buffers();
  private final Buffers compares = new Buffers();
  private final Buffers results = new Buffers();

  public AccessTarget(
      Regions regions, TargetReports reports, InboundStreams inbound, BlockPool blocks) {
    this.regions = regions;
    this.reports = reports;
    this.blocks = blocks;
    streams = new TargetStreams(inbound, reports);
  }

  /** Stops answering the reads that have come over the channels which pass the test. */
  public void breakOffAnswers(Predicate<VirtualChannel> test) {
    streams.breakOffAnswers(test);
  }

  public void onWrite(
      VirtualChannel channel, long[] frame, MemorySegment payload, long offset, int bytes) {
    if (channel.arrivingWriteId() != 0 || (bytes != 0 && bytes != frame[LENGTH])) {
      throw new MalformedFrameException(
          "the peer sent a write that overlaps another, or whose length is not its payload's");
    }
    CoreRegion region = admit(channel, frame, Rights.WRITE);
    if (region == null) {
      return;
    }
    int flags = Header.MODIFIED | (Header.flagsOf(frame[0]) & Header.HAS_DATA);
    if (bytes < frame[LENGTH]) {
      streams.receiveWrite(
          channel, region, frame[OFFSET], frame[LENGTH], frame[ID], flags, frame[DATA]);

      return;
    }
    try {
      FastCopy.copy(payload, offset, region.segment(), frame[OFFSET], bytes);
    } catch (IllegalStateException arenaClosed) {
      channel.sendDone(frame[ID], Status.REGION_CLOSED, 0);
      return;
    }
    reports.accessed(channel.remote(), region, flags, bytes, frame[DATA]);
    channel.sendDone(frame[ID], Status.OK, 0);
  }

  public void onRead(VirtualChannel channel, long[] frame) {
    CoreRegion region = admit(channel, frame, Rights.READ);
    if (region != null && frame[LENGTH] > 0) {
      streams.answerRead(channel, region, frame[OFFSET], frame[LENGTH], frame[STREAM_ID]);
    } else if (region != null) {
      reports.accessed(channel.remote(), region, Header.FETCHED, 0, 0);
      channel.sendDone(frame[ID], Status.OK, 0);
    }
  }

  public void onAtomic(
      VirtualChannel channel, long[] frame, MemorySegment payload, long offset, int bytes) {
    AtomicForm form = Header.fieldOf(frame, 0, FORMS);
    AtomicOperator operator = Header.fieldOf(frame, 1, OPERATORS);
    AtomicType type = Header.fieldOf(frame, 2, TYPES);
    int stepBytes =
        (int) Header.bounded(frame[STEP_BYTES], Atomic.STEP_BYTES, "an atomic's length");
    long position =
        Header.bounded(frame[STEP_POSITION], frame[LENGTH] - stepBytes, "an atomic's position");
    int operandBytes = operator == AtomicOperator.READ ? 0 : stepBytes;
    int compareBytes = form == AtomicForm.COMPARE ? stepBytes : 0;
    if (!form.supports(operator, type)
        || bytes != operandBytes + compareBytes
        || (frame[OFFSET] | position | stepBytes) % type.byteSize() != 0) {
      throw new MalformedFrameException(
          "the peer sent an impossible atomic: "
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
    MemorySegment block = blocks.acquire(resultBytes);
    operands.add(payload, offset, operandBytes);
    compares.add(payload, offset + operandBytes, compareBytes);
    results.add(block, 0, resultBytes);
    if (!apply(operator, type, region, frame[OFFSET] + position, stepBytes)) {
      channel.sendDone(frame[ID], Status.REGION_CLOSED, 0);
    } else {
      if (position + stepBytes == frame[LENGTH]) {
        int flags =
            TargetReports.noticeFlags(effects, true) | (Header.flagsOf(frame[0]) & Header.HAS_DATA);
        reports.accessed(channel.remote(), region, flags, frame[LENGTH], frame[DATA]);
      }
      channel.sendControl(
          channel.startHeader(FrameKind.DONE, 0).field(0, Status.OK).word(frame[ID]).word(0),
          block,
          resultBytes,
          null);
    }
    blocks.release(block);
  }

  private boolean apply(
      AtomicOperator operator, AtomicType type, CoreRegion region, long offset, int bytes) {
    try {
      AtomicUnit.apply(
          operator, type, region.memory().segment(), offset, bytes, operands, compares, results);
      return true;
    } catch (IllegalStateException arenaClosed) {
      return false;
    } finally {
      operands.clear();
      compares.clear();
      results.clear();
    }
  }

  public void onNotice(VirtualChannel channel, long[] frame) {
    Header.bounded(frame[2], Long.MAX_VALUE, "the length of an access");
    CoreRegion region = regions.find(frame[1]);
    reports.accessed(channel.remote(), region, Header.flagsOf(frame[0]), frame[2], frame[3]);
  }

  /** The region of an access that may go ahead. Otherwise the initiator is told why not. */
  private @Nullable CoreRegion admit(VirtualChannel channel, long[] frame, int neededRights) {
    CoreRegion region = regions.find(frame[KEY]);
    ExposedMemory memory = region == null ? null : region.memory();
    Status status = Rights.check(memory, neededRights, frame[OFFSET], frame[LENGTH]);
    if (status == Status.OK) {
      return region;
    }
    channel.sendDone(frame[ID], status, Rights.sizeOf(memory));
    return null;
  }
}
