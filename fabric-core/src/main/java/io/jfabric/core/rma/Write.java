package io.jfabric.core.rma;

import io.jfabric.core.completion.Reports;
import io.jfabric.core.memory.BlockPool;
import io.jfabric.core.memory.Copies;
import io.jfabric.core.memory.Rights;
import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.RemoteAccess;
import io.jfabric.core.stream.Offload;
import io.jfabric.core.stream.Offloads;
import io.jfabric.core.stream.TransmitStream;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import io.jfabric.internal.Verb;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A write to a peer's memory. As frames, a long one is a request that a stream follows. */
final class Write extends RmaOperation {
  private @Nullable TransmitStream stream;

  Write(Tracker tracker, Offloads offloads, BlockPool blocks) {
    super(tracker, offloads, blocks);
  }

  @Override
  void transfer(MemorySegment memory) {
    Copies.gather(buffers, 0, memory, remoteOffset, lengthBytes());
  }

  @Override
  void describeTo(Offload offload, long key) {
    offload.describe(RemoteAccess.Kind.WRITE, key, remoteOffset, lengthBytes());
  }

  @Override
  boolean trySendFrame(VirtualChannel channel) {
    Header request = startHeader(FrameKind.WRITE).word(data());
    if (channel.isEagerLength(lengthBytes())) {
      return trySendWhole(channel, request);
    }
    if (channel.send(request, MemorySegment.NULL, 0, 0, false) == Link.Outcome.REFUSED) {
      return false;
    }
    startedAsFrame(Stage.STREAMING);
    channel.holdBackFor(this);
    if (stream == null) {
      stream = new TransmitStream(this);
    }
    stream.start(Header.WRITE_STREAM, 0, lengthBytes());
    return true;
  }

  private boolean trySendWhole(VirtualChannel channel, Header request) {
    int bytes = (int) lengthBytes();
    Link.Outcome outcome;
    if (buffers.parts() <= 1) {
      outcome = channel.send(request, buffers.segment(0), buffers.offset(0), bytes, isUrgent());
    } else {
      MemorySegment gathered = Copies.gatherIntoBlock(buffers, blocks);
      outcome = channel.send(request, gathered, 0, bytes, isUrgent());
      blocks.release(gathered);
    }
    if (outcome == Link.Outcome.REFUSED) {
      return false;
    }
    startedAsFrame(Stage.SENT);
    return true;
  }

  @Override
  public void detach() {
    super.detach();
    if (stream != null) {
      stream.stop();
    }
  }

  @Override
  public int effects() {
    return Rights.WRITE;
  }

  @Override
  public int completionFlags() {
    return Reports.RMA | Reports.WRITE;
  }

  @Override
  public Verb verb() {
    return Verb.WRITE;
  }
}
