package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.BlockingEndpoint;
import io.jfabric.CompletionLevel;
import io.jfabric.Connection;
import io.jfabric.Endpoint;
import io.jfabric.EndpointStatistics;
import io.jfabric.ErrorCode;
import io.jfabric.Event;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.core.connect.ConnectionMessage;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Verb;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An endpoint: makes its parts, hands each call to the one that does it, and closes them. */
sealed class CoreEndpoint extends DomainObject implements Endpoint permits CoreConnectedEndpoint {
  private static final int INJECT = OperationDescriptor.INJECT | OperationDescriptor.NO_COMPLETION;
  private static final Failure ABORTED =
      new Failure(ErrorCode.ECONNABORTED, "the application aborted the peer");

  /** Null unless the application has named one. */
  final @Nullable CompletionLevel level;

  final @Nullable CoreEventQueue events;
  final TransmitReports transmitReports;
  final ReceiveReports receiveReports;
  final PeerTable peers;
  final CreditLedger credits;
  final PermitLedger announcements;
  final ReceiveQueue receives;
  final Transmitter transmitter;
  final MessageSender sender;
  final AccessInitiator initiator;
  final AccessTarget target;
  final Flows flows;
  final Posts posts;
  final Port port;

  private final List<CoreProgressSet> progressSets = new ArrayList<>(1);
  private final @Nullable PeerWatchdog watchdog;

  private @Nullable CoreBlockingEndpoint blocking;

  /** The port is a listener's, to be shared, or null for one of the endpoint's own. */
  CoreEndpoint(EndpointBuilder bindings, @Nullable Port sharedPort) {
    super(bindings.domain, "endpoint");
    level = bindings.level;
    events = bindings.events;
    transmitReports = new TransmitReports(this, bindings);
    receiveReports =
        new ReceiveReports(
            this, bindings.receiveQueue, bindings.selectiveReceive, bindings.counters);
    peers = new PeerTable(this, bindings.vector, bindings.reconnects || bindings.vector == null);
    credits = new CreditLedger(domain.header, domain.config.unexpectedBytes);
    announcements = new PermitLedger(domain.header, domain.config.unexpectedAnnouncements);
    receives =
        bindings.sharedReceives == null
            ? new ReceiveQueue(domain, this, receiveReports, bindings.minMultiReceiveBytes)
            : bindings.sharedReceives.receives;
    transmitter = new Transmitter(this, transmitReports);
    sender = new MessageSender(this);
    initiator = new AccessInitiator(this);
    target = new AccessTarget(this);
    flows = new Flows(this);
    posts = new Posts(this);
    port =
        sharedPort != null
            ? sharedPort.retain()
            : new Port(
                domain,
                link ->
                    peers.isLost(link.peerAddress())
                        ? Port.refuse(link)
                        : Channel.adopt(this, link, 0),
                bindings.vector != null);
    watchdog = domain.config.peerTimeoutNanos == 0 ? null : new PeerWatchdog(this);
    for (DomainObject bound : bindings.bound()) {
      use(bound);
      if (bound instanceof WaitableObject waitable) {
        progressSets.add(waitable.progress);
      } else if (bound instanceof CoreSharedReceiveQueue shared) {
        progressSets.add(shared.queue.progress);
      }
    }
    progressSets.forEach(set -> set.addPort(port));
  }

  // What a connected endpoint does differently

  /** Takes the destination of a transmit. */
  @Nullable CorePeer destination(Peer peer) {
    return peers.own(peer);
  }

  /** The channel for a transmit. That of a peer which is lost for good has ended. */
  Channel channelTo(@Nullable CorePeer peer) {
    return peers.channel(peers.remote(requireNonNull(peer)));
  }

  @Nullable Channel existingChannel(Peer peer) {
    return peers.existingChannel(peers.own(peer).address);
  }

  /** Why transmits fail at once, if they do. */
  @Nullable Failure refusal() {
    return null;
  }

  /** Makes sure that a receive which has just been posted ends if its source does. */
  void watch(Receive receive) {
    if (receive.source != null && receive.source.lost != null) {
      receives.fail(receive, receive.source.lost);
    } else if (receive.source != null && receive.source.channel == null) {
      Channel.dial(this, receive.source);
    }
  }

  void onConnectionFrame(Channel channel, ConnectionFrame frame) {
    if (frame.message() == ConnectionMessage.REQUEST) {
      new ConnectionFrame(
              ConnectionMessage.REJECT, Connection.RejectReason.NO_LISTENER, CoreEvent.NO_DATA)
          .sendOn(channel);
    }
  }

  void onPeerLost(Channel channel, Failure cause) {
    if (channel.remote.lost != null && !closed) {
      receiveReports.peerLost(channel.remote, cause);
    }
    if (events != null
        && !closed
        && (channel.arrivals > 0 || cause.code() != ErrorCode.ECONNREFUSED)) {
      Address peer = channel.remote.address;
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
    CorePeer aborted = peers.own(peer);
    Channel channel =
        peers.reconnects ? peers.existingChannel(aborted.address) : channelTo(aborted);
    if (channel != null) {
      channel.close(ABORTED);
    }
    transmitter.failAll(deferred -> aborted.address.equals(deferred.peerAddress()), ABORTED);
  }

  // Posts

  @Override
  public final boolean trySend(MemorySegment buffer, Peer destination, @Nullable Object context) {
    return posts.send(buffer, destination, 0, 0, context);
  }

  @Override
  public final boolean trySendTagged(
      MemorySegment buffer, Peer destination, long tag, @Nullable Object context) {
    return posts.send(buffer, destination, OperationDescriptor.TAGGED, tag, context);
  }

  @Override
  public final boolean tryInject(MemorySegment buffer, Peer destination) {
    return posts.send(buffer, destination, INJECT, 0, null);
  }

  @Override
  public final boolean tryInjectTagged(MemorySegment buffer, Peer destination, long tag) {
    return posts.send(buffer, destination, INJECT | OperationDescriptor.TAGGED, tag, null);
  }

  @Override
  public final boolean tryReceive(MemorySegment buffer, Peer source, @Nullable Object context) {
    return posts.receive(buffer, 0, BufferChecks.sizeOf(buffer), source, 0, 0, 0, context, null);
  }

  @Override
  public final boolean tryReceiveTagged(
      MemorySegment buffer, Peer source, long tag, long ignore, @Nullable Object context) {
    long bytes = BufferChecks.sizeOf(buffer);
    return posts.receive(
        buffer, 0, bytes, source, OperationDescriptor.TAGGED, tag, ignore, context, null);
  }

  @Override
  public final boolean tryRead(
      MemorySegment buffer, Peer target, long key, long remoteOffset, @Nullable Object context) {
    return posts.access(Verb.READ, 0, buffer, target, key, remoteOffset, context);
  }

  @Override
  public final boolean tryWrite(
      MemorySegment buffer, Peer target, long key, long remoteOffset, @Nullable Object context) {
    return posts.access(Verb.WRITE, 0, buffer, target, key, remoteOffset, context);
  }

  @Override
  public final boolean tryInjectWrite(
      MemorySegment buffer, Peer target, long key, long remoteOffset) {
    return posts.access(Verb.WRITE, INJECT, buffer, target, key, remoteOffset, null);
  }

  @Override
  public final boolean tryPost(Operation operation) {
    return posts.tryPost((OperationDescriptor) requireNonNull(operation, "operation"));
  }

  // The rest

  @Override
  public final Address address() {
    return port.address;
  }

  @Override
  public final boolean cancel(Object context) {
    requireNonNull(context, "context");
    return domain.call(
        () -> {
          checkOpen();
          return (receives.owner == this && receives.cancel(context))
              || transmitter.cancel(context);
        });
  }

  @Override
  public final void abort(Peer peer) {
    domain.run(
        () -> {
          checkOpen();
          abortChecked(peer);
        });
  }

  @Override
  public final Optional<String> transportTo(Peer peer) {
    return domain.call(
        () -> {
          checkOpen();
          return Optional.ofNullable(existingChannel(peer))
              .filter(channel -> channel.failure == null && channel.link.isReady())
              .map(channel -> channel.link.transport());
        });
  }

  @Override
  public final BlockingEndpoint blocking() {
    domain.enter();
    try {
      checkOpen();
      if (blocking == null) {
        blocking = new CoreBlockingEndpoint(this, progressSets);
      }
      return blocking;
    } finally {
      domain.leave();
    }
  }

  @Override
  public final EndpointStatistics statistics() {
    return domain.call(() -> StatisticsSnapshot.of(this));
  }

  @Override
  public final String describePending() {
    return domain.call(() -> PendingReport.of(this));
  }

  @Override
  void release() {
    if (domain.observer != null) {
      domain.observer.closing(this);
    }
    if (watchdog != null) {
      watchdog.stop();
    }
    if (blocking != null) {
      blocking.endWaits();
    }
    try {
      new EndpointCloser(this).drain();
    } finally {
      transmitter.close();
      progressSets.forEach(set -> set.removePort(port));
      port.release();
    }
  }

  @Override
  public final String toString() {
    return super.toString() + " at " + port.address;
  }
}
