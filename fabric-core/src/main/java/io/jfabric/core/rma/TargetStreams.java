package io.jfabric.core.rma;

import static java.util.Objects.requireNonNull;

import io.jfabric.core.collect.Pool;
import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.region.CoreRegion;
import io.jfabric.core.stream.InboundStream;
import io.jfabric.core.stream.InboundStreams;
import io.jfabric.core.stream.OutboundStream;
import io.jfabric.core.wire.Failure;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.Status;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The long payloads of the reads and writes that peers send as frames. */
final class TargetStreams {
  private final InboundStreams inbound;
  private final TargetReports reports;
  private final Pool.FreeList<IncomingWrite> freeWrites;
  private final Pool<ReadAnswer> answers = new Pool<>();
  private final Pool.FreeList<ReadAnswer> freeAnswers = answers.newFreeList();

  TargetStreams(InboundStreams inbound, TargetReports reports) {
    this.inbound = inbound;
    this.reports = reports;
    freeWrites = inbound.newFreeList();
  }

  /** Makes ready for the bytes of a write. The flags and data are those of its notice. */
  void receiveWrite(
      VirtualChannel channel,
      CoreRegion region,
      long offset,
      long bytes,
      long writeId,
      int flags,
      long data) {
    if (freeWrites.isEmpty()) {
      freeWrites.add(new IncomingWrite());
    }
    IncomingWrite write = freeWrites.acquire();
    write.writeId = writeId;
    write.flags = flags;
    write.data = data;
    write.start(channel, region, offset, bytes);
  }

  void answerRead(
      VirtualChannel channel, CoreRegion region, long offset, long bytes, long streamId) {
    if (freeAnswers.isEmpty()) {
      freeAnswers.add(new ReadAnswer());
    }
    freeAnswers.acquire().start(channel, region, offset, bytes, streamId);
  }

  void breakOffAnswers(Predicate<VirtualChannel> test) {
    for (ReadAnswer answer : answers.select(each -> test.test(each.channel()))) {
      answer.breakOff(Status.GIVEN_UP);
    }
  }

  private final class IncomingWrite extends InboundStream {
    long writeId;
    int flags;
    long data;
    private @Nullable CoreRegion region;

    IncomingWrite() {
      super(inbound);
    }

    void start(VirtualChannel channel, CoreRegion region, long offset, long bytes) {
      this.region = region;
      buffers.add(region.segment(), offset, bytes);
      open(channel, 0, bytes);
      channel.setArrivingWriteId(id());
    }

    @Override
    protected boolean isRevoked() {
      return requireNonNull(region).isClosed();
    }

    @Override
    protected void onMemoryClosed() {
      end(Failure.BUFFER_CLOSED, Status.REGION_CLOSED);
    }

    @Override
    public void end(@Nullable Failure failure, Status answer) {
      VirtualChannel channel = channel();
      channel.setArrivingWriteId(0);
      if (failure == null) {
        reports.accessed(channel.remote(), region, flags, buffers.totalBytes(), data);
      }
      channel.sendDone(writeId, answer, 0);
      region = null;
      close();
    }
  }

  private final class ReadAnswer extends OutboundStream {
    private @Nullable CoreRegion region;

    void start(VirtualChannel channel, CoreRegion region, long offset, long bytes, long streamId) {
      this.region = region;
      buffers.add(region.segment(), offset, bytes);
      open(channel, streamId, 0, bytes);
    }

    @Override
    protected boolean isRevoked() {
      return requireNonNull(region).isClosed();
    }

    @Override
    protected void onSent() {
      reports.accessed(channel().remote(), region, Header.FETCHED, buffers.totalBytes(), 0);
    }

    @Override
    protected void onMemoryClosed() {
      breakOff(Status.REGION_CLOSED);
    }

    @Override
    protected void onClosed() {
      region = null;
      answers.release(this);
    }
  }
}
