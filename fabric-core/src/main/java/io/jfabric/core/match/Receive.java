package io.jfabric.core.match;

import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.Endpoint;
import io.jfabric.core.collect.Chain;
import io.jfabric.core.completion.PostedOperation;
import io.jfabric.core.peer.Remote;
import io.jfabric.core.stream.InboundStream;
import io.jfabric.core.wire.Failure;
import io.jfabric.core.wire.Status;
import io.jfabric.internal.Buffers;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Verb;
import org.jspecify.annotations.Nullable;

/** A receive, a multi-receive buffer or a peek. Each takes one receive slot. */
final class Receive extends PostedOperation {
  /** Its place in a {@link Matcher}'s index, or among the waiting peeks. */
  final Chain.Node<Receive> node = new Chain.Node<>(this);

  /** Whether it is in a matcher, and so can take a message. */
  boolean posted;

  long ignore;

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
    usedBytes = 0;
  }

  /** The rule of matching, within one kind of message. */
  boolean takes(long messageTag, Remote sender) {
    return ((messageTag ^ tag()) & ~ignore) == 0 && (source == null || source == sender);
  }

  long freeBytes() {
    return buffers.totalBytes() - usedBytes;
  }

  boolean isMulti() {
    return has(OperationDescriptor.MULTI_RECEIVE);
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
    return buffers;
  }

  @Override
  public long lengthBytes() {
    return buffers.totalBytes();
  }

  @Override
  public long sequence() {
    return -1;
  }

  @Override
  public String toString() {
    return (has(OperationDescriptor.PEEK)
            ? "peek"
            : "receive of up to " + buffers.totalBytes() + " bytes")
        + (isTagged() ? " with tag 0x" + Long.toHexString(tag()) : "")
        + (ignore == 0 ? "" : " ignoring 0x" + Long.toHexString(ignore))
        + " from "
        + (source == null ? "any peer" : source.address());
  }
}
