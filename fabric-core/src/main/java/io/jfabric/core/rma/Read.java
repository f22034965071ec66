package io.jfabric.core.rma;

import static java.util.Objects.requireNonNull;

import io.jfabric.core.collect.Pool;
import io.jfabric.core.completion.Reports;
import io.jfabric.core.memory.BlockPool;
import io.jfabric.core.memory.Copies;
import io.jfabric.core.memory.Rights;
import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.RemoteAccess;
import io.jfabric.core.stream.InboundStream;
import io.jfabric.core.stream.InboundStreams;
import io.jfabric.core.stream.Offload;
import io.jfabric.core.stream.Offloads;
import io.jfabric.core.wire.Failure;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.MalformedFrameException;
import io.jfabric.core.wire.Status;
import io.jfabric.internal.Verb;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A read of a peer's memory. As frames, it is a request that the target answers with a stream. */
final class Read extends RmaOperation {
  private final InboundStreams streams;
  private final Pool.FreeList<Answer> answers;
  private @Nullable Answer answer;

  Read(
      Tracker tracker,
      Offloads offloads,
      BlockPool blocks,
      InboundStreams streams,
      Pool.FreeList<Answer> answers) {
    super(tracker, offloads, blocks);
    this.streams = streams;
    this.answers = answers;
  }

  @Override
  void transfer(MemorySegment memory) {
    Copies.scatter(memory, remoteOffset, buffers, 0, lengthBytes());
  }

  @Override
  void describeTo(Offload offload, long key) {
    offload.describe(RemoteAccess.Kind.READ, key, remoteOffset, lengthBytes());
  }

  @Override
  boolean trySendFrame(VirtualChannel channel) {
    if (answers.isEmpty()) {
      answers.add(new Answer(streams));
    }
    answer = answers.acquire();
    answer.openFor(this);
    if (channel.send(startHeader(FrameKind.READ).word(answer.id()), MemorySegment.NULL, 0, 0, false)
        == Link.Outcome.REFUSED) {
      detach();
      return false;
    }
    startedAsFrame(Stage.SENT);
    return true;
  }

  @Override
  public void onDone(Status status, long detail, MemorySegment payload, long offset, int bytes) {
    if (status == Status.OK && lengthBytes() > 0) {
      throw new MalformedFrameException("the peer ended a read without its bytes");
    }
    end(status, detail);
  }

  @Override
  public void detach() {
    super.detach();
    if (answer != null) {
      answer.close();
      answer = null;
    }
  }

  @Override
  public int effects() {
    return Rights.READ;
  }

  @Override
  public int completionFlags() {
    return Reports.RMA | Reports.READ;
  }

  @Override
  public Verb verb() {
    return Verb.READ;
  }

  /** The bytes that the target sends back. */
  static final class Answer extends InboundStream {
    private @Nullable Read read;

    Answer(InboundStreams streams) {
      super(streams);
    }

    void openFor(Read read) {
      this.read = read;
      buffers.addAll(read.payload());
      open(read.channel(), 0, read.lengthBytes());
    }

    @Override
    public void end(@Nullable Failure failure, Status answer) {
      requireNonNull(read).end(failure);
    }

    @Override
    protected void onMemoryClosed() {
      requireNonNull(read).end(Failure.BUFFER_CLOSED);
    }

    @Override
    protected boolean servesTransmit() {
      return true;
    }
  }
}
