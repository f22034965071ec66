package io.jfabric.core.stream;

import io.jfabric.core.collect.Pool;
import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.spi.BulkPiece;
import io.jfabric.core.wire.Failure;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.MalformedFrameException;
import io.jfabric.core.wire.Status;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One endpoint's inbound streams, by id. Pieces that name a stream which is over are skipped. */
public final class InboundStreams {
  private final Pool<InboundStream> streams = new Pool<>();
  private final FramePiece framePiece = new FramePiece();

  public InboundStreams() {}

  public <S extends InboundStream> Pool.FreeList<S> newFreeList() {
    return streams.newFreeList();
  }

  void release(InboundStream stream) {
    streams.release(stream);
  }

  public void onData(
      VirtualChannel channel, long streamId, MemorySegment payload, long offset, int bytes) {
    onPiece(channel, streamId, framePiece.wrap(payload, offset, bytes));
  }

  public void onPiece(VirtualChannel channel, long streamId, BulkPiece piece) {
    InboundStream stream = find(channel, streamId);
    if (stream != null) {
      Header.bounded(piece.remainingBytes(), stream.remainingBytes(), "the length of a piece");
      if (!stream.land(piece)) {
        stream.onMemoryClosed();
      } else if (stream.remainingBytes() == 0) {
        stream.end(null, Status.OK);
      } else {
        return;
      }
    }
    long skippedBytes = 1;
    while (skippedBytes > 0 && piece.remainingBytes() > 0) {
      skippedBytes = piece.skip(piece.remainingBytes());
    }
  }

  public void onBroken(VirtualChannel channel, long streamId, Status status) {
    if (status == Status.OK) {
      throw new MalformedFrameException("the peer broke a stream off without a reason");
    }
    InboundStream stream = find(channel, streamId);
    if (stream != null) {
      stream.end(Failure.of(status, 0), Status.GIVEN_UP);
    }
  }

  /** Ends the messages and peers' writes that pass the test. */
  public void failAll(Predicate<InboundStream> test, Failure failure) {
    for (InboundStream stream : streams.select(each -> !each.servesTransmit() && test.test(each))) {
      stream.end(failure, Status.GIVEN_UP);
    }
  }

  /** The channels that bytes are awaited from. */
  public List<VirtualChannel> awaitedChannels() {
    return streams.select(stream -> true).stream().map(InboundStream::channel).toList();
  }

  private @Nullable InboundStream find(VirtualChannel channel, long streamId) {
    long id = streamId;
    if (streamId == Header.WRITE_STREAM) {
      id = channel.arrivingWriteId();
    } else if (streamId == Header.EARLY_STREAM) {
      id = channel.arrivingEarlyId();
    }
    InboundStream stream = streams.find(id);
    return stream != null && stream.channel() == channel && stream.takesPieces() ? stream : null;
  }
}
