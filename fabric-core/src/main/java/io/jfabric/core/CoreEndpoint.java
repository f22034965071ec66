package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.AsyncEndpoint;
import io.jfabric.BlockingEndpoint;
import io.jfabric.Connection;
import io.jfabric.Endpoint;
import io.jfabric.EndpointStatistics;
import io.jfabric.ErrorCode;
import io.jfabric.Event;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.QueueingEndpoint;
import io.jfabric.core.completion.CoreEvent;
import io.jfabric.core.completion.CoreEventQueue;
import io.jfabric.core.completion.EntryWaits;
import io.jfabric.core.connect.ConnectionFrame;
import io.jfabric.core.connect.ConnectionMessage;
import io.jfabric.core.domain.DomainObject;
import io.jfabric.core.future.Callbacks;
import io.jfabric.core.future.CoreAsyncEndpoint;
import io.jfabric.core.future.FutureWaits;
import io.jfabric.core.peer.CorePeer;
import io.jfabric.core.peer.PeerTable;
import io.jfabric.core.peer.Port;
import io.jfabric.core.peer.Remote;
import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.progress.CoreProgressSet;
import io.jfabric.core.progress.NestedCallbacks;
import io.jfabric.core.spi.Link;
import io.jfabric.core.wire.Failure;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Verb;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An endpoint: hands each call to the part that does it, and closes its parts. */
sealed class CoreEndpoint extends DomainObject implements Endpoint, ChannelFactory.Events
    permits CoreConnectedEndpoint {
  private static final int TAGGED = OperationDescriptor.TAGGED;
  private static final int INJECT = OperationDescriptor.INJECT | OperationDescriptor.NO_COMPLETION;
  private static final Failure ABORTED =
      new Failure(ErrorCode.ECONNABORTED, "the application aborted the peer");

  final DomainParts domain;
  final EndpointParts parts;

  private final List<DomainObject> bound;
  private final @Nullable CoreEventQueue events;
  private final Posts posts;
  private final Admission admission;
  private final TryPosts tryPosts;
  private final EntryWaits entryWaits;
  private final CoreQueueingEndpoint queueing;
  private @Nullable CoreBlockingEndpoint blocking;
  private @Nullable Callbacks callbacks;
  private @Nullable AsyncEndpoint async;
  private @Nullable PeerWatchdog watchdog;

  /** The port is a listener's, to be shared, or null for one of the endpoint's own. */
  CoreEndpoint(DomainParts domain, EndpointBuilder bindings, @Nullable Port sharedPort) {
    super(domain.objects, "endpoint");
    this.domain = domain;
    bound = bindings.bound();
    events = bindings.events;
    parts = new EndpointParts(domain, bindings, sharedPort);
    posts = new Posts(parts, domain.config, domain.objects);
    admission = new Admission(parts, domain.config, domain.scheduler, domain.policy);
    tryPosts = new TryPosts(lock, posts, admission, parts.transmitter);
    entryWaits = new EntryWaits(domain.waits, parts.progressSets, posts::operationOf);
    queueing = new CoreQueueingEndpoint(parts.owner, lock, posts, entryWaits, domain.waits);
  }

  @Override
  protected final void opened() {
    parts.owner.opened(this);
    for (DomainObject object : bound) {
      use(object);
    }
    for (CoreProgressSet set : parts.progressSets) {
      set.addPoller(parts.port);
    }
    start(new ChannelFactory(parts, domain.header, domain.config, this));
    if (domain.config.peerTimeoutNanos > 0) {
      watchdog = new PeerWatchdog(parts, domain.config.peerTimeoutNanos, domain.timers);
      watchdog.start();
    }
    if (domain.observer != null) {
      domain.observer.opened(this);
    }
  }

  // What a connected endpoint does differently

  void start(ChannelFactory channels) {
    parts.peers.start(channels, null);
  }

  @Override
  public void onConnectionFrame(VirtualChannel channel, ConnectionFrame frame) {
    if (frame.message() == ConnectionMessage.REQUEST) {
      new ConnectionFrame(
              ConnectionMessage.REJECT, Connection.RejectReason.NO_LISTENER, CoreEvent.NO_DATA)
          .sendOn(channel);
    }
  }

  @Override
  public void onPeerLost(VirtualChannel channel, Failure cause) {
    Remote remote = channel.remote();
    if (remote.lost() != null) {
      parts.receiveReports.peerLost(remote, cause);
    }
    if (events != null
        && !isClosed()
        && (channel.traffic() > 0 || cause.code() != ErrorCode.ECONNREFUSED)) {
      Address peer = remote.address();
      events.add(
          new CoreEvent(
              Event.Kind.PEER_LEFT,
              this,
              peer,
              CoreEvent.NO_DATA,
              cause.code(),
              "lost " + peer + ": " + cause.reason()));
    }
  }

  void abortChecked(Peer peer) {
    PeerTable peers = parts.peers;
    CorePeer aborted = peers.own(peer);
    VirtualChannel channel =
        peers.reconnects() ? peers.existingChannel(aborted) : peers.channelTo(aborted);
    if (channel != null) {
      channel.close(ABORTED);
    }
    parts.transmitter.failAll(
        deferred -> aborted.address().equals(deferred.peerAddress()), ABORTED);
  }

  // Posts

  @Override
  public final boolean trySend(MemorySegment buffer, Peer destination, @Nullable Object context) {
    return tryPosts.send(buffer, destination, 0, 0, context);
  }

  @Override
  public final boolean trySendTagged(
      MemorySegment buffer, Peer destination, long tag, @Nullable Object context) {
    return tryPosts.send(buffer, destination, TAGGED, tag, context);
  }

  @Override
  public final boolean tryInject(MemorySegment buffer, Peer destination) {
    return tryPosts.send(buffer, destination, INJECT, 0, null);
  }

  @Override
  public final boolean tryInjectTagged(MemorySegment buffer, Peer destination, long tag) {
    return tryPosts.send(buffer, destination, INJECT | TAGGED, tag, null);
  }

  @Override
  public final boolean tryReceive(MemorySegment buffer, Peer source, @Nullable Object context) {
    return tryPosts.receive(buffer, source, 0, 0, 0, context);
  }

  @Override
  public final boolean tryReceiveTagged(
      MemorySegment buffer, Peer source, long tag, long ignore, @Nullable Object context) {
    return tryPosts.receive(buffer, source, TAGGED, tag, ignore, context);
  }

  @Override
  public final boolean tryRead(
      MemorySegment buffer, Peer target, long key, long remoteOffset, @Nullable Object context) {
    return tryPosts.access(Verb.READ, 0, buffer, target, key, remoteOffset, context);
  }

  @Override
  public final boolean tryWrite(
      MemorySegment buffer, Peer target, long key, long remoteOffset, @Nullable Object context) {
    return tryPosts.access(Verb.WRITE, 0, buffer, target, key, remoteOffset, context);
  }

  @Override
  public final boolean tryInjectWrite(
      MemorySegment buffer, Peer target, long key, long remoteOffset) {
    return tryPosts.access(Verb.WRITE, INJECT, buffer, target, key, remoteOffset, null);
  }

  @Override
  public final boolean tryPost(Operation operation) {
    return tryPosts.post((OperationDescriptor) requireNonNull(operation, "operation"));
  }

  // The rest

  @Override
  public final Address address() {
    return parts.port.address();
  }

  @Override
  public final boolean cancel(Object context) {
    requireNonNull(context, "context");
    return lock.call(
        () -> {
          checkOpen();
          return (!parts.sharesReceives && parts.receives.cancel(context))
              || parts.transmitter.cancel(context);
        });
  }

  @Override
  public final void abort(Peer peer) {
    lock.run(
        () -> {
          checkOpen();
          abortChecked(peer);
        });
  }

  @Override
  public final Optional<String> transportTo(Peer peer) {
    return lock.call(
        () -> {
          checkOpen();
          return Optional.ofNullable(parts.peers.existingChannel(peer))
              .filter(channel -> channel.failure() == null)
              .map(VirtualChannel::link)
              .filter(Link::isReady)
              .map(Link::transport);
        });
  }

  @Override
  public final BlockingEndpoint blocking() {
    lock.enter();
    try {
      checkOpen();
      if (blocking == null) {
        blocking = new CoreBlockingEndpoint(domain, parts, posts, admission, entryWaits);
      }
      return blocking;
    } finally {
      lock.leave();
    }
  }

  @Override
  public final QueueingEndpoint queueing() {
    return queueing;
  }

  @Override
  public final AsyncEndpoint async() {
    if (!lock.isThreadSafe()) {
      throw new IllegalStateException(
          "futures are completed by another thread, which Threading.DOMAIN rules out; open the fabric with Threading.SAFE");
    }
    AsyncEndpoint made = lock.call(this::asyncLocked);
    domain.automaticProgress.start();
    return made;
  }

  private AsyncEndpoint asyncLocked() {
    checkOpen();
    if (async == null) {
      callbacks = new Callbacks(lock, domain.engine, new NestedCallbacks(domain.scheduler));
      FutureWaits waits = new FutureWaits(lock, domain.engine, domain.waits);
      async = new CoreAsyncEndpoint(lock, posts::postInPlace, posts::operationOf, callbacks, waits);
    }
    return async;
  }

  @Override
  public final EndpointStatistics statistics() {
    return lock.call(() -> StatisticsSnapshot.of(parts));
  }

  @Override
  public final String describePending() {
    return lock.call(this::describePendingLocked);
  }

  final String describePendingLocked() {
    return PendingReport.of(parts, domain.config);
  }

  @Override
  protected void release() {
    parts.owner.close();
    if (domain.observer != null) {
      domain.observer.closing(this);
    }
    if (watchdog != null) {
      watchdog.stop();
    }
    domain.roomWaiters.signalAll();
    try {
      new EndpointCloser(parts, domain.config, domain.objects.everything()).drain();
    } finally {
      entryWaits.close();
      parts.triggers.close();
      for (CoreProgressSet set : parts.progressSets) {
        set.removePoller(parts.port);
      }
      parts.port.release();
      if (callbacks != null) {
        callbacks.runAll();
      }
    }
  }

  @Override
  public final String toString() {
    return super.toString() + " at " + address();
  }
}
