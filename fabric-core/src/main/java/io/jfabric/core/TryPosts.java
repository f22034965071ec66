package io.jfabric.core;

import io.jfabric.Endpoint;
import io.jfabric.Peer;
import io.jfabric.core.check.BufferChecks;
import io.jfabric.core.peer.CorePeer;
import io.jfabric.core.peer.Transmit;
import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.progress.DomainLock;
import io.jfabric.core.transmit.Transmitter;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Verb;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The posts of {@link Endpoint}, which are refused when there is no room. */
final class TryPosts {
  private final DomainLock lock;
  private final Posts posts;
  private final Admission admission;
  private final Transmitter transmitter;

  /** What the short forms of read and write are described in. */
  private @Nullable OperationDescriptor scratch;

  TryPosts(DomainLock lock, Posts posts, Admission admission, Transmitter transmitter) {
    this.lock = lock;
    this.posts = posts;
    this.admission = admission;
    this.transmitter = transmitter;
  }

  boolean send(
      MemorySegment buffer, Peer destination, int flags, long tag, @Nullable Object context) {
    long bytes = BufferChecks.sizeOf(buffer);
    lock.enter();
    try {
      CorePeer peer = posts.checkSend(buffer, bytes, destination, flags);
      return admission.admitsTransmit(flags)
          && keeps(posts.send(peer, buffer, 0, bytes, flags, tag, 0, context, null));
    } finally {
      lock.leave();
    }
  }

  boolean receive(
      MemorySegment buffer,
      Peer source,
      int flags,
      long tag,
      long ignore,
      @Nullable Object context) {
    long bytes = BufferChecks.sizeOf(buffer);
    lock.enter();
    try {
      CorePeer peer = posts.checkReceive(buffer, source, flags);
      if (!admission.admitsReceive(flags)) {
        return false;
      }
      posts.receive(peer, buffer, 0, bytes, flags, tag, ignore, context, null);
      return true;
    } finally {
      lock.leave();
    }
  }

  boolean access(
      Verb verb,
      int flags,
      MemorySegment buffer,
      Peer peer,
      long key,
      long remoteOffset,
      @Nullable Object context) {
    lock.enter();
    if (scratch == null) {
      scratch = new OperationDescriptor();
    }
    OperationDescriptor access = scratch;
    try {
      access.write(peer, key, remoteOffset).buffer(buffer).context(context);
      access.verb = verb;
      access.flags = flags;
      return postLocked(access);
    } finally {
      access.clear();
      lock.leave();
    }
  }

  boolean post(OperationDescriptor post) {
    lock.enter();
    try {
      return postLocked(post);
    } finally {
      lock.leave();
    }
  }

  private boolean postLocked(OperationDescriptor post) {
    CorePeer peer = posts.check(post);
    return admission.admits(post) && keeps(posts.post(post, peer, null));
  }

  /** Takes back a silent inject that has to wait only until the caller's next progress. */
  private boolean keeps(@Nullable Transmit queued) {
    if (queued == null || !Posts.isSilentInject(queued)) {
      return true;
    }
    VirtualChannel channel = queued.channel();
    if (!channel.link().isReady() || channel.awaitsReceives()) {
      return true;
    }
    transmitter.withdraw(queued);
    return false;
  }
}
