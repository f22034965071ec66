package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.ConnectedEndpoint;
import io.jfabric.Connection;
import io.jfabric.ErrorCode;
import io.jfabric.Event;
import io.jfabric.Peer;
import io.jfabric.core.completion.CoreEvent;
import io.jfabric.core.completion.CoreEventQueue;
import io.jfabric.core.connect.ConnectionFrame;
import io.jfabric.core.connect.ConnectionMachine;
import io.jfabric.core.connect.ConnectionMessage;
import io.jfabric.core.flight.Flight;
import io.jfabric.core.peer.PeerTable;
import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.progress.Timers;
import io.jfabric.core.wire.Failure;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An endpoint with one channel, which its connection machine opens and closes. */
final class CoreConnectedEndpoint extends CoreEndpoint
    implements ConnectedEndpoint, PeerTable.SolePeer {
  private static final Failure SHUT_DOWN =
      new Failure(ErrorCode.ECANCELED, "the connection was shut down");
  private static final Failure ABORTED =
      new Failure(ErrorCode.ECONNABORTED, "the application aborted the connection");

  private final CoreEventQueue eventQueue;
  private final ConnectionMachine machine;
  private final Timers.Timer timer;

  /** The request that this endpoint was opened for, if it is the passive side. */
  private final @Nullable IncomingConnection request;

  private @Nullable Address remoteAddress;
  private @Nullable VirtualChannel channel;
  private boolean wasConnected;
  private boolean accepted;

  private record Snapshot(
      State state,
      Address localAddress,
      Optional<Address> remoteAddress,
      int retries,
      Optional<RejectReason> rejectReason)
      implements Connection {}

  CoreConnectedEndpoint(
      DomainParts domain, EndpointBuilder bindings, @Nullable IncomingConnection request) {
    super(domain, bindings, request == null ? null : request.listener().port());
    eventQueue = requireNonNull(bindings.events);
    this.request = request;
    machine =
        request == null
            ? new ConnectionMachine(domain.config.connectTimeoutNanos)
            : request.machine();
    timer = domain.timers.create(machine::onTimeout);
  }

  @Override
  void start(ChannelFactory channels) {
    parts.peers.start(channels, this);
    machine.handTo(new Effects());
    if (request != null) {
      remoteAddress = request.remoteAddress();
      channel = request.handTo(channels, parts.peers);
    }
  }

  @Override
  public void connect(Address listener, byte[] privateData) {
    ConnectionFrame.checked(privateData);
    lock.run(
        () -> {
          checkOpen();
          domain.ports.checkAddress(listener);
          machine.require(Connection.State.IDLE, "connect");
          if (listener.equals(address())) {
            throw new IllegalArgumentException(
                "cannot connect " + this + " to itself; pass the address of a passive endpoint");
          }
          remoteAddress = listener;
          channel = parts.peers.remote(listener).connect();
          machine.connect(privateData);
        });
  }

  @Override
  public void accept(byte[] privateData) {
    ConnectionFrame.checked(privateData);
    lock.run(
        () -> {
          checkOpen();
          // That the peer has given up meanwhile is no misuse: the event queue says so.
          Failure withdrawn = request == null ? null : request.failure();
          if (request == null || accepted || machine.state() != Connection.State.CLOSED) {
            machine.accept(privateData);
          } else if (withdrawn != null) {
            fail(withdrawn, CoreEvent.NO_DATA);
          }
          accepted = true;
        });
  }

  @Override
  public void shutdown() {
    lock.run(
        () -> {
          checkOpen();
          machine.shutdown();
        });
  }

  @Override
  public Connection connection() {
    return lock.call(this::snapshot);
  }

  Connection snapshot() {
    Connection.State state = isClosed() ? Connection.State.CLOSED : machine.state();
    return new Snapshot(
        state,
        address(),
        Optional.ofNullable(remoteAddress),
        machine.retries(),
        machine.rejectReason());
  }

  @Override
  public void checkConnected() {
    if (!wasConnected) {
      throw new IllegalStateException(
          this
              + " is in state "
              + machine.state()
              + " and has never been connected; wait for the CONNECTED event");
    }
  }

  @Override
  public @Nullable VirtualChannel channel() {
    return channel;
  }

  @Override
  public void onConnectionFrame(VirtualChannel from, ConnectionFrame frame) {
    if (from == channel) {
      frame.deliverTo(machine);
    } else {
      super.onConnectionFrame(from, frame);
    }
  }

  @Override
  public void onPeerLost(VirtualChannel lost, Failure cause) {
    if (lost == channel) {
      machine.onLinkDown(cause.code(), cause.reason());
    }
  }

  @Override
  void abortChecked(Peer peer) {
    VirtualChannel aborted = parts.peers.existingChannel(peer);
    flush(ABORTED);
    if (aborted != null) {
      aborted.close(ABORTED);
    }
    machine.shutdown();
    machine.onLinkDown(ABORTED.code(), ABORTED.reason());
  }

  /**
   * Fails what is posted, but for sends that the link has taken: those still arrive, and complete.
   */
  private void flush(Failure cause) {
    if (channel != null) {
      channel.refuse(cause);
    }
    if (!parts.sharesReceives) {
      parts.receives.refuse(cause);
    }
  }

  private void fail(Failure cause, byte[] privateData) {
    String action = request != null ? "accept the connection from " : "connect to ";
    report(
        Event.Kind.ERROR,
        privateData,
        cause.code(),
        "cannot " + action + remoteAddress + ": " + cause.reason());
    flush(new Failure(ErrorCode.ECANCELED, "the connection never came about"));
  }

  private void report(
      Event.Kind kind, byte[] privateData, @Nullable ErrorCode code, String message) {
    Flight.connection(address(), requireNonNull(remoteAddress), message);
    if (!isClosed()) {
      eventQueue.add(
          new CoreEvent(kind, this, requireNonNull(remoteAddress), privateData, code, message));
    }
  }

  @Override
  protected void release() {
    if (machine.state() == Connection.State.REQUEST_RECEIVED) {
      machine.shutdown();
    }
    try {
      super.release();
    } finally {
      timer.stop();
    }
  }

  private final class Effects implements ConnectionMachine.Effects {
    @Override
    public void send(
        ConnectionMessage message, Connection.RejectReason reason, byte[] privateData) {
      new ConnectionFrame(message, reason, privateData).sendOn(requireNonNull(channel));
    }

    @Override
    public void startTimer(long nanos) {
      timer.start(nanos);
    }

    @Override
    public void stopTimer() {
      timer.stop();
    }

    @Override
    public void connected(byte[] privateData) {
      wasConnected = true;
      report(Event.Kind.CONNECTED, privateData, null, "connected to " + remoteAddress);
    }

    @Override
    public void failed(ErrorCode code, String reason, byte[] privateData) {
      fail(new Failure(code, reason), privateData);
    }

    @Override
    public void disconnected(@Nullable String reason) {
      if (reason != null) {
        report(
            Event.Kind.SHUTDOWN,
            CoreEvent.NO_DATA,
            null,
            "the connection to " + remoteAddress + " is over: " + reason);
      }
      flush(
          reason == null
              ? SHUT_DOWN
              : new Failure(ErrorCode.ECANCELED, "the connection is over: " + reason));
      // After a shutdown on this side, the peer's messages may still be on their way.
      if (reason != null && channel != null) {
        channel.onPeerShutDown();
      }
    }

    @Override
    public void closeLink() {
      if (channel != null) {
        channel.close(SHUT_DOWN);
      }
    }
  }
}
