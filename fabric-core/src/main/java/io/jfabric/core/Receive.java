package io.jfabric.core;

import io.jfabric.Address;
import io.jfabric.Endpoint;
import io.jfabric.core.collect.Chain;
import io.jfabric.internal.Buffers;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Verb;
import org.jspecify.annotations.Nullable;

/** A receive, a multi-receive buffer or a peek. Each takes one receive slot. */
final class Receive extends PostedOperation {
  final ReceiveQueue queue;

  /** Linked for as long as it can take a message. */
  final Chain.Node<Receive> node = new Chain.Node<>(this);

  long ignore;

  /** The one sender that it takes, or null for any. */
  @Nullable Remote source;

  /** How much of a multi-receive buffer has been given to messages. */
  long usedBytes;

  /** Matched messages whose bytes are still on their way. */
  int inflows;

  /** Why a multi-receive buffer ends early; reported once its last inflow is over. */
  @Nullable Failure failure;

  Receive(ReceiveQueue queue) {
    this.queue = queue;
  }

  boolean takes(long messageTag, Remote sender) {
    return matches(tag, ignore, source, messageTag, sender);
  }

  /** The rule of matching, within one kind of message. */
  static boolean matches(
      long tag, long ignore, @Nullable Remote source, long messageTag, Remote sender) {
    return ((messageTag ^ tag) & ~ignore) == 0 && (source == null || source == sender);
  }

  long freeBytes() {
    return buffers.totalBytes() - usedBytes;
  }

  boolean isMulti() {
    return has(OperationDescriptor.MULTI_RECEIVE);
  }

  @Override
  void abandon() {
    queue.abandon(this);
  }

  @Override
  void clear() {
    super.clear();
    source = null;
    failure = null;
    usedBytes = 0;
  }

  @Override
  public @Nullable Endpoint endpoint() {
    return queue.owner;
  }

  @Override
  public Verb verb() {
    return Verb.RECEIVE;
  }

  @Override
  public @Nullable Address peerAddress() {
    return source == null ? null : source.address;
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
        + (isTagged() ? " with tag 0x" + Long.toHexString(tag) : "")
        + (ignore == 0 ? "" : " ignoring 0x" + Long.toHexString(ignore))
        + " from "
        + (source == null ? "any peer" : source.address);
  }
}
