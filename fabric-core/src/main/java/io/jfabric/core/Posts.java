package io.jfabric.core;

import io.jfabric.Peer;
import io.jfabric.internal.Buffers;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Verb;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Takes one endpoint's posts: checks each, finds its peer and its room under the lock, and hands it
 * to a short path or to the general one.
 */
final class Posts {
  private final CoreEndpoint endpoint;
  private final CoreDomain domain;
  private final ReceiveQueue receives;
  private final Transmitter transmitter;
  private final MessageSender sender;

  /** What the short forms fill to take the general path. */
  private final OperationDescriptor scratch = new OperationDescriptor();

  Posts(CoreEndpoint endpoint) {
    this.endpoint = endpoint;
    domain = endpoint.domain;
    receives = endpoint.receives;
    transmitter = endpoint.transmitter;
    sender = endpoint.sender;
  }

  /** A short form of send. */
  boolean send(
      MemorySegment buffer, Peer destination, int flags, long tag, @Nullable Object context) {
    long bytes = BufferChecks.sizeOf(buffer);
    domain.enter();
    try {
      CorePeer peer = checkPlainSend(buffer, bytes, destination, flags);
      return admitsTransmit(flags)
          && (sender.trySendNow(
                  endpoint.channelTo(peer),
                  buffer,
                  0,
                  bytes,
                  flags,
                  endpoint.level,
                  tag,
                  0,
                  context)
              || sendInTurn(buffer, destination, peer, flags, tag, context));
    } finally {
      domain.leave();
    }
  }

  private boolean sendInTurn(
      MemorySegment buffer,
      Peer destination,
      @Nullable CorePeer peer,
      int flags,
      long tag,
      @Nullable Object context) {
    try {
      scratch.send(destination).buffer(buffer).context(context);
      scratch.flags = flags;
      scratch.tag = tag;
      return transmitter.post(scratch, peer, null, true);
    } finally {
      scratch.clear();
    }
  }

  /** A receive with no more than {@link ReceiveQueue#PLAIN_FLAGS}. */
  boolean receive(
      MemorySegment buffer,
      long offset,
      long bytes,
      Peer source,
      int flags,
      long tag,
      long ignore,
      @Nullable Object context,
      @Nullable Object label) {
    BufferChecks.check(buffer, true, true);
    PostChecks.checkKind(domain.config, flags);
    domain.enter();
    try {
      endpoint.checkOpen();
      CorePeer peer = source(source);
      if (!receives.hasRoom(flags, false) || policyRefuses()) {
        return false;
      }
      receives.postPlain(buffer, offset, bytes, peer, flags, tag, ignore, context, label);
      return true;
    } finally {
      domain.leave();
    }
  }

  /** A short form of read or write. */
  boolean access(
      Verb verb,
      int flags,
      MemorySegment buffer,
      Peer peer,
      long key,
      long remoteOffset,
      @Nullable Object context) {
    domain.enter();
    try {
      scratch.write(peer, key, remoteOffset).buffer(buffer).context(context);
      scratch.verb = verb;
      scratch.flags = flags;
      return post(scratch, null, true);
    } finally {
      scratch.clear();
      domain.leave();
    }
  }

  /** The general form. */
  boolean tryPost(OperationDescriptor post) {
    Buffers buffers = post.buffers;
    if (PostChecks.isPlainReceive(post)) {
      return receive(
          buffers.segment(0),
          buffers.offset(0),
          buffers.totalBytes(),
          post.peer,
          post.flags,
          post.tag,
          post.ignore,
          post.context,
          post.label);
    }
    domain.enter();
    try {
      if (!PostChecks.isPlainSend(post)) {
        return post(post, null, true);
      }
      CorePeer peer =
          checkPlainSend(buffers.segment(0), buffers.totalBytes(), post.peer, post.flags);
      return admitsTransmit(post.flags)
          && (trySendNow(post, peer) || transmitter.post(post, peer, null, true));
    } finally {
      domain.leave();
    }
  }

  /**
   * Checks and posts anything, under the lock.
   *
   * @param waiter the blocking call that takes the completion, if any
   * @param mayRefuse false if the caller will retry only when {@link #hasRoom} changes
   */
  boolean post(OperationDescriptor post, @Nullable OperationWaiter waiter, boolean mayRefuse) {
    endpoint.checkOpen();
    Verb verb = PostChecks.check(post, domain, receives.store);
    CorePeer peer = null;
    if (verb == Verb.RECEIVE) {
      peer = source(post.peer);
    } else if (post.updatedCounter == null) {
      peer = endpoint.destination(post.peer);
    }
    if (!hasRoom(post, waiter != null) || (mayRefuse && policyRefuses())) {
      return false;
    }
    if (verb == Verb.RECEIVE) {
      receives.post(post, peer, waiter);
      return true;
    }
    return (waiter == null && PostChecks.isPlainSend(post) && trySendNow(post, peer))
        || transmitter.post(post, peer, waiter, mayRefuse);
  }

  boolean hasRoom(OperationDescriptor post, boolean blocking) {
    return post.verb == Verb.RECEIVE
        ? receives.hasRoom(post.flags, blocking)
        : transmitter.hasRoom(post.flags, blocking);
  }

  /** Returns the destination. */
  private @Nullable CorePeer checkPlainSend(
      MemorySegment buffer, long bytes, Peer destination, int flags) {
    endpoint.checkOpen();
    PostChecks.checkSend(domain.config, flags, bytes);
    BufferChecks.check(buffer, false, (flags & OperationDescriptor.INJECT) == 0);
    return endpoint.destination(destination);
  }

  private boolean admitsTransmit(int flags) {
    return transmitter.hasRoom(flags, false) && !policyRefuses();
  }

  private boolean trySendNow(OperationDescriptor post, @Nullable CorePeer peer) {
    Buffers buffers = post.buffers;
    return sender.trySendNow(
        endpoint.channelTo(peer),
        buffers.segment(0),
        buffers.offset(0),
        buffers.totalBytes(),
        post.flags,
        post.has(OperationDescriptor.LEVEL) ? post.level : endpoint.level,
        post.tag,
        post.data,
        post.context);
  }

  /** Takes the source of a receive; null is any. */
  private @Nullable CorePeer source(Peer peer) {
    if (receives.owner != endpoint) {
      throw new IllegalStateException(
          endpoint + " takes its receives from a shared receive queue; post them there");
    }
    return peer == Peer.ANY ? null : endpoint.peers.own(peer);
  }

  private boolean policyRefuses() {
    return domain.policy != null && domain.policy.refusesPost();
  }
}
