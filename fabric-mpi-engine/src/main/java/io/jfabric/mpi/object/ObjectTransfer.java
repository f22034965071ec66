package io.jfabric.mpi.object;

import static java.util.Objects.requireNonNull;

import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.Constants;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.data.View;
import io.jfabric.mpi.engine.CompositeTask;
import io.jfabric.mpi.engine.Failure;
import io.jfabric.mpi.engine.Label;
import io.jfabric.mpi.engine.Matching;
import io.jfabric.mpi.engine.Transfer;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * A send or receive of objects, whose size the receiver cannot know. It takes two messages. The
 * first has the program's envelope, and so keeps its place among all other messages:
 *
 * <pre>
 * 0: magic (4) | 4: the body's tag (4) | 8: the body's words (4) | 12: one zero byte for each object
 * </pre>
 *
 * Its length gives a probe the number of objects. The body follows in a context of its own. No
 * objects are one empty message, which has no type.
 */
final class ObjectTransfer extends CompositeTask implements Matching {
  static final int HEADER_BYTES = 12;

  private static final ValueLayout.OfInt FIELD =
      ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
  private static final int MAGIC = 0x4F424A31;
  private static final int TAG_OFFSET = 4;
  private static final int WORDS_OFFSET = 8;

  private final Communicator on;
  private final Label label;

  private @Nullable Transfer awaitedHeader;
  private @Nullable ObjectItems destination;
  private @Nullable Serialized arrived;
  private int pendingParts = 1;
  private int source = Constants.ANY_SOURCE;
  private int tag = Constants.ANY_TAG;
  private long bytes;
  private boolean cancelled;

  private ObjectTransfer(Communicator on, Label label) {
    super(on.engine);
    this.on = on;
    this.label = label;
  }

  static ObjectTransfer send(Communicator on, Label label, Transfer.Mode mode, ObjectItems items) {
    ObjectTransfer send = new ObjectTransfer(on, label);
    if (items.size() == 0) {
      send.startHeader(send.bound(MemorySegment.NULL), mode).whenDone(send::partEnded);
      return send;
    }
    Serialized body = Serialized.of(on, items.load());
    int bodyTag = on.owner.nextObjectTag();
    MemorySegment header = MemorySegment.ofArray(new byte[HEADER_BYTES + items.size()]);
    header.set(FIELD, 0, MAGIC);
    header.set(FIELD, TAG_OFFSET, bodyTag);
    header.set(FIELD, WORDS_OFFSET, body.length);
    send.pendingParts = 2;
    send.startHeader(send.bound(header), mode).whenDone(send::partEnded);
    send.startBody(Transfer.Mode.SEND, label.peer(), bodyTag, body).whenDone(send::partEnded);
    return send;
  }

  static ObjectTransfer receive(Communicator on, Label label, ObjectItems items) {
    ObjectTransfer receive = new ObjectTransfer(on, label);
    receive.destination = items;
    Transfer header = on.engine.transfer();
    header.payload().bindScratch(HEADER_BYTES + items.size());
    receive.awaitedHeader = receive.startHeader(header, Transfer.Mode.RECEIVE);
    header.whenDone(receive::headerEnded);
    return receive;
  }

  private Transfer startHeader(Transfer header, Transfer.Mode mode) {
    return header.start(label.call(), mode, on.channel, label.peer(), label.tag());
  }

  private Transfer startBody(Transfer.Mode mode, int peer, int bodyTag, Serialized body) {
    return bound(body.segment())
        .start(
            label.call(), mode, on.owner.objectBodies, on.channel.remote().process(peer), bodyTag);
  }

  private Transfer bound(MemorySegment data) {
    Transfer transfer = engine.transfer();
    transfer.payload().bind(requireNonNull(View.of(data)), 0, data.byteSize(), TypeMap.BYTE);
    return transfer;
  }

  private void headerEnded(Transfer part) {
    awaitedHeader = null;
    source = part.matchedSource();
    tag = part.matchedTag();
    bytes = part.matchedBytes();
    cancelled = part.isCancelled();
    MemorySegment header = part.payload().segment();
    if (!part.found() || source == Constants.PROC_NULL || bytes == 0) {
      partEnded(part);
    } else if (bytes < HEADER_BYTES || header.get(FIELD, 0) != MAGIC) {
      fail(noObjects(source, tag));
      finish();
    } else {
      // The body tells of a truncation too, and in objects.
      arrived = Serialized.ofLength(header.get(FIELD, WORDS_OFFSET));
      startBody(Transfer.Mode.RECEIVE, source, header.get(FIELD, TAG_OFFSET), arrived)
          .whenDone(this::partEnded);
    }
  }

  static Failure noObjects(int source, int tag) {
    return new Failure(
        Failure.Kind.TYPE,
        "the message from rank "
            + source
            + " with tag "
            + tag
            + " holds no objects; receive it with the datatype that sent it");
  }

  private void partEnded(Transfer part) {
    Failure failure = part.failure();
    if (failure != null) {
      fail(failure);
    }
    if (--pendingParts == 0) {
      finish();
    }
  }

  /** Deserializes on the thread that completes the request, since that runs the program's code. */
  @Override
  protected boolean storeResults() {
    Serialized body = arrived;
    arrived = null;
    @Nullable Object[] objects = body == null ? null : body.read(on.owner, this::fail);
    Failure failure = objects == null ? null : requireNonNull(destination).store(objects);
    if (failure != null) {
      fail(failure);
    }
    return true;
  }

  @Override
  public void cancel() {
    engine.guard().lock();
    try {
      if (awaitedHeader != null) {
        awaitedHeader.cancel();
      }
    } finally {
      engine.guard().unlock();
    }
  }

  @Override
  public void recycle() {
    reportIfAbandoned();
  }

  @Override
  public int matchedSource() {
    return source;
  }

  @Override
  public int matchedTag() {
    return tag;
  }

  @Override
  public long matchedBytes() {
    return bytes;
  }

  @Override
  public boolean isCancelled() {
    return cancelled;
  }

  @Override
  public Label name() {
    return label;
  }
}
