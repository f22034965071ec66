package io.jfabric.core.match;

import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.Endpoint;
import io.jfabric.core.collect.Chain;
import io.jfabric.core.completion.PostedOperation;
import io.jfabric.core.observe.ReceiveView;
import io.jfabric.core.peer.Remote;
import io.jfabric.core.stream.InboundStream;
import io.jfabric.core.wire.Failure;
import io.jfabric.core.wire.Status;
import io.jfabric.internal.Buffers;
import io.jfabric.internal.InPlaceEntry;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Verb;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A receive, a multi-receive buffer or a peek. Each takes one receive slot. */
final class Receive extends PostedOperation implements ReceiveView {
  /** Its place in a {@link Matcher}'s index, or among the waiting peeks. */
  final Chain.Node<Receive> node = new Chain.Node<>(this);

  /** Whether it is in a matcher, and so can take a message. */
  boolean posted;

  long ignore;

  /** Its buffer, if that is one part of one segment and takes one message. */
  @Nullable MemorySegment segment;

  long offset;

  /** The length of that part; negative if there is none. */
  long contiguousBytes;

  /** The one sender that it takes, or null for any. */
  @Nullable Remote source;

  /** How much of a multi-receive buffer has been given to messages. */
  long usedBytes;

  /** How many matched messages still have bytes on their way, and the last of them. */
  int transfers;

  @Nullable InboundStream lastTransfer;

  /** Why a multi-receive buffer ends early; reported once its last transfer is over. */
  @Nullable Failure failure;

  private final PostedReceives home;

  /** Its buffer as a run of parts, which is filled in only when somebody asks. */
  private @Nullable Buffers parts;

  private boolean hasParts;

  Receive(PostedReceives home) {
    this.home = home;
  }

  void describe(
      int flags,
      long tag,
      long ignore,
      @Nullable Remote source,
      @Nullable Object context,
      @Nullable Object label) {
    describe(flags, tag, context, label);
    this.ignore = ignore;
    if (this.source != source) {
      this.source = source;
    }
  }

  void setBuffer(MemorySegment segment, long offset, long bytes) {
    this.segment = segment;
    this.offset = offset;
    contiguousBytes = bytes;
  }

  /** Takes any buffers, once the receive has been described. */
  void setBuffers(Buffers buffers) {
    if (buffers.parts() <= 1 && !isMulti()) {
      setBuffer(buffers.segment(0), buffers.offset(0), buffers.totalBytes());
    } else {
      contiguousBytes = -1;
      payload().addAll(buffers);
    }
  }

  @Override
  public Buffers payload() {
    if (parts == null) {
      parts = new Buffers();
    }
    if (!hasParts && segment != null) {
      parts.add(segment, offset, contiguousBytes);
    }
    hasParts = true;
    return parts;
  }

  @Override
  public void clear() {
    segment = null;
    if (hasParts) {
      hasParts = false;
      usedBytes = 0;
      requireNonNull(parts).clear();
    }
    super.clear();
  }

  /** The rule of matching, within one kind of message. */
  boolean takes(long messageTag, Remote sender) {
    return ((messageTag ^ tag()) & ~ignore) == 0 && (source == null || source == sender);
  }

  long freeBytes() {
    return lengthBytes() - usedBytes;
  }

  boolean isMulti() {
    return has(OperationDescriptor.MULTI_RECEIVE);
  }

  @Override
  public boolean isPosted() {
    return posted;
  }

  @Override
  public boolean isPeek() {
    return has(OperationDescriptor.PEEK);
  }

  @Override
  public boolean isPoll() {
    return isPeek() && !has(OperationDescriptor.UNTIL_MATCHED);
  }

  @Override
  public boolean takesClaimed() {
    return !isPeek() && has(OperationDescriptor.CLAIM);
  }

  @Override
  public boolean consumes() {
    return !isPeek() || has(OperationDescriptor.CLAIM | OperationDescriptor.DISCARD);
  }

  @Override
  public boolean isBlocking() {
    InPlaceEntry own = entry();
    return own != null && own.ofBlockingCall;
  }

  @Override
  public boolean isCancellable() {
    return posted;
  }

  @Override
  public void cancel() {
    home.fail(this, Failure.CANCELLED);
  }

  @Override
  public void abandon() {
    if (posted) {
      cancel();
    } else {
      requireNonNull(lastTransfer).end(Failure.of(Status.GIVEN_UP, 0), Status.GIVEN_UP);
    }
  }

  @Override
  public @Nullable Endpoint endpoint() {
    return home.endpoint();
  }

  @Override
  public Verb verb() {
    return Verb.RECEIVE;
  }

  @Override
  public @Nullable Address peerAddress() {
    return source == null ? null : source.address();
  }

  @Override
  public long ignore() {
    return ignore;
  }

  @Override
  public Buffers buffers() {
    return payload();
  }

  @Override
  public long lengthBytes() {
    return contiguousBytes >= 0 ? contiguousBytes : payload().totalBytes();
  }

  @Override
  public long sequence() {
    return -1;
  }

  @Override
  public String toString() {
    return (has(OperationDescriptor.PEEK) ? "peek" : "receive of up to " + lengthBytes() + " bytes")
        + (isTagged() ? " with tag 0x" + Long.toHexString(tag()) : "")
        + (ignore == 0 ? "" : " ignoring 0x" + Long.toHexString(ignore))
        + " from "
        + (source == null ? "any peer" : source.address());
  }
}
