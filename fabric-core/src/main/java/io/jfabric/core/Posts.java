package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.Capability;
import io.jfabric.CompletionLevel;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.core.check.BufferChecks;
import io.jfabric.core.completion.CoreCounter;
import io.jfabric.core.completion.PostedOperation;
import io.jfabric.core.config.Config;
import io.jfabric.core.domain.DomainObjects;
import io.jfabric.core.domain.Owner;
import io.jfabric.core.match.ReceiveQueue;
import io.jfabric.core.peer.CorePeer;
import io.jfabric.core.peer.PeerTable;
import io.jfabric.core.peer.Remote;
import io.jfabric.core.peer.Transmit;
import io.jfabric.core.rma.AccessInitiator;
import io.jfabric.core.send.MessageSender;
import io.jfabric.core.transmit.Transmitter;
import io.jfabric.internal.InPlaceEntry;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Verb;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Checks one endpoint's posts, finds their peers, and hands each to its protocol. Under the lock.
 */
final class Posts {
  private final Owner owner;
  private final Config config;
  private final DomainObjects objects;
  private final PeerTable peers;
  private final Transmitter transmitter;
  private final MessageSender sender;
  private final AccessInitiator initiator;
  private final ReceiveQueue receives;
  private final @Nullable CompletionLevel level;
  private final boolean sharesReceives;
  private final boolean directed;

  Posts(EndpointParts parts, Config config, DomainObjects objects) {
    this.config = config;
    this.objects = objects;
    owner = parts.owner;
    peers = parts.peers;
    transmitter = parts.transmitter;
    sender = parts.sender;
    initiator = parts.initiator;
    receives = parts.receives;
    level = parts.level;
    sharesReceives = parts.sharesReceives;
    directed = config.has(Capability.DIRECTED_RECEIVE);
  }

  /** Checks a short form of send, and returns its destination. */
  @Nullable CorePeer checkSend(MemorySegment buffer, long bytes, Peer destination, int flags) {
    owner.checkOpen();
    PostChecks.checkSend(config, flags, bytes);
    BufferChecks.check(buffer, false, (flags & OperationDescriptor.INJECT) == 0);
    return peers.destination(destination);
  }

  /** Returns the send if it waits in a backlog. */
  @Nullable Transmit send(
      @Nullable CorePeer peer,
      MemorySegment buffer,
      long offset,
      long bytes,
      int flags,
      long tag,
      long data,
      @Nullable Object context,
      @Nullable InPlaceEntry entry) {
    return sender.send(peer, buffer, offset, bytes, flags, level, tag, data, context, null, entry);
  }

  /** Checks a short form of receive, and returns its source; null is any. */
  @Nullable CorePeer checkReceive(MemorySegment buffer, Peer source, int flags) {
    BufferChecks.check(buffer, true, true);
    PostChecks.checkKind(config, flags);
    owner.checkOpen();
    return source(source);
  }

  void receive(
      @Nullable CorePeer source,
      MemorySegment buffer,
      long offset,
      long bytes,
      int flags,
      long tag,
      long ignore,
      @Nullable Object context,
      @Nullable InPlaceEntry entry) {
    receives.post(buffer, offset, bytes, senderOf(source), flags, tag, ignore, context, entry);
  }

  /** Checks any post, and returns its source or destination. */
  @Nullable CorePeer check(OperationDescriptor post) {
    owner.checkOpen();
    if (PostChecks.check(post, config, objects, receives) == Verb.RECEIVE) {
      return source(post.peer);
    }
    return post.updatedCounter == null ? peers.destination(post.peer) : null;
  }

  /** Takes a checked post. Returns the transmit if it waits in a backlog. */
  @Nullable Transmit post(
      OperationDescriptor post, @Nullable CorePeer peer, @Nullable InPlaceEntry entry) {
    if (post.verb == Verb.RECEIVE) {
      receives.post(post, senderOf(peer), entry);
      return null;
    }
    if (post.updatedCounter instanceof CoreCounter counter) {
      transmitter.postCounterUpdate(post, counter, entry);
      return null;
    }
    CompletionLevel asked = post.has(OperationDescriptor.LEVEL) ? post.level : level;
    return post.verb == Verb.SEND
        ? sender.post(post, peer, asked, entry)
        : initiator.post(post, peer, asked, entry);
  }

  /** Checks and takes any post that has one completion. */
  void postInPlace(Operation operation, InPlaceEntry entry) {
    OperationDescriptor post = (OperationDescriptor) requireNonNull(operation, "operation");
    if (post.has(OperationDescriptor.MULTI_RECEIVE)) {
      throw new IllegalArgumentException(
          "a multi-receive has many completions, and an entry or a future takes 1; post it without one");
    }
    post(post, check(post), entry);
  }

  /** Whether nothing would tell the caller that this transmit still needs progress. */
  static boolean isSilentInject(Transmit transmit) {
    return transmit.has(OperationDescriptor.INJECT)
        && transmit.has(OperationDescriptor.NO_COMPLETION);
  }

  /** The pending operation that was posted with an entry, if it is one of this endpoint's. */
  @Nullable PostedOperation operationOf(InPlaceEntry entry) {
    PostedOperation operation =
        entry.isReceive ? receives.find(entry.operationId) : transmitter.find(entry.operationId);
    return operation != null && operation.wasPostedWith(entry) ? operation : null;
  }

  /** Returns false unless the entry has an operation that was to end in it. */
  boolean reportToQueue(InPlaceEntry entry, @Nullable Object context) {
    PostedOperation operation = operationOf(entry);
    if (operation == null || operation.entry() == null) {
      return false;
    }
    operation.reportToQueue(context);
    if (operation instanceof Transmit transmit) {
      transmitter.onContextChanged(transmit);
    } else {
      receives.onContextChanged(operation.id());
    }
    return true;
  }

  private @Nullable CorePeer source(Peer peer) {
    if (sharesReceives) {
      throw new IllegalStateException(
          owner + " takes its receives from a shared receive queue; post them there");
    }
    return peer == Peer.ANY ? null : peers.own(peer);
  }

  private @Nullable Remote senderOf(@Nullable CorePeer source) {
    return source == null || !directed ? null : peers.remote(source);
  }
}
