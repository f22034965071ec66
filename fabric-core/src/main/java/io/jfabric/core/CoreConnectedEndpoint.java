package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.ConnectedEndpoint;
import io.jfabric.Connection;
import io.jfabric.ErrorCode;
import io.jfabric.Event;
import io.jfabric.Peer;
import io.jfabric.core.connect.ConnectionMachine;
import io.jfabric.core.connect.ConnectionMessage;
import io.jfabric.core.flight.Flight;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An endpoint with one channel, which its connection machine opens and closes. */
final class CoreConnectedEndpoint extends CoreEndpoint implements ConnectedEndpoint {
  private static final Failure SHUT_DOWN =
      new Failure(ErrorCode.ECANCELED, "the connection was shut down");
  private static final Failure ABORTED =
      new Failure(ErrorCode.ECONNABORTED, "the application aborted the connection");

  private final CoreEventQueue eventQueue;
  private final ConnectionMachine machine;
  private final Timers.Timer timer;
  private final boolean passive;
  private @Nullable Address remoteAddress;
  private @Nullable Channel channel;
  private boolean wasConnected;
  private boolean accepted;

  /** Why posts fail from now on. */
  private @Nullable Failure over;

  /** Why the request that this endpoint was opened for had come to nothing by then. */
  private @Nullable Failure withdrawn;

  private record Snapshot(
      State state,
      Address localAddress,
      Optional<Address> remoteAddress,
      int retries,
      Optional<RejectReason> rejectReason)
      implements Connection {}

  CoreConnectedEndpoint(EndpointBuilder bindings, @Nullable IncomingConnection request) {
    super(bindings, request == null ? null : request.listener.port);
    eventQueue = requireNonNull(bindings.events);
    passive = request != null;
    machine =
        request == null
            ? new ConnectionMachine(domain.config.connectTimeoutNanos, new Effects())
            : request.machine;
    timer = domain.timers.create(machine::onTimeout);
    if (request != null) {
      remoteAddress = request.remoteAddress();
      channel = request.handTo(this, new Effects());
      withdrawn = request.failure;
    }
  }

  @Override
  public void connect(Address listener, byte[] privateData) {
    ConnectionFrame.checked(privateData);
    domain.run(
        () -> {
          checkOpen();
          domain.checkAddress(listener);
          machine.require(Connection.State.IDLE, "connect");
          if (listener.equals(address())) {
            throw new IllegalArgumentException(
                "cannot connect " + this + " to itself; pass the address of a passive endpoint");
          }
          remoteAddress = listener;
          channel = peers.channel(peers.remote(listener));
          machine.connect(privateData);
        });
  }

  @Override
  public void accept(byte[] privateData) {
    ConnectionFrame.checked(privateData);
    domain.run(
        () -> {
          checkOpen();
          // That the peer has given up meanwhile is no misuse: the event queue says so.
          if (!passive || accepted || machine.state() != Connection.State.CLOSED) {
            machine.accept(privateData);
          } else if (withdrawn != null) {
            fail(withdrawn, CoreEvent.NO_DATA);
          }
          accepted = true;
        });
  }

  @Override
  public void shutdown() {
    domain.run(
        () -> {
          checkOpen();
          machine.shutdown();
        });
  }

  @Override
  public Connection connection() {
    return domain.call(this::snapshot);
  }

  Connection snapshot() {
    Connection.State state = closed ? Connection.State.CLOSED : machine.state();
    return new Snapshot(
        state,
        address(),
        Optional.ofNullable(remoteAddress),
        machine.retries(),
        machine.rejectReason());
  }

  @Override
  @Nullable CorePeer destination(Peer peer) {
    requireAny(peer);
    if (!wasConnected) {
      throw new IllegalStateException(
          this
              + " is in state "
              + machine.state()
              + " and has never been connected; wait for the CONNECTED event");
    }
    return null;
  }

  private void requireAny(Peer peer) {
    if (peer != Peer.ANY) {
      throw PeerTable.notConnectionless(peer);
    }
  }

  @Override
  Channel channelTo(@Nullable CorePeer peer) {
    return requireNonNull(channel);
  }

  @Override
  @Nullable Channel existingChannel(Peer peer) {
    requireAny(peer);
    return channel;
  }

  @Override
  @Nullable Failure refusal() {
    return over;
  }

  @Override
  void watch(Receive receive) {
    if (over != null) {
      receives.fail(receive, over);
    }
  }

  @Override
  void onConnectionFrame(Channel from, ConnectionFrame frame) {
    if (from == channel) {
      frame.deliverTo(machine);
    } else {
      super.onConnectionFrame(from, frame);
    }
  }

  @Override
  void onPeerLost(Channel lost, Failure cause) {
    if (lost == channel) {
      machine.onLinkDown(cause.code(), cause.reason());
    }
  }

  @Override
  void abortChecked(Peer peer) {
    requireAny(peer);
    flush(ABORTED);
    if (channel != null) {
      channel.close(ABORTED);
    }
    machine.shutdown();
    machine.onLinkDown(ABORTED.code(), ABORTED.reason());
  }

  /**
   * Fails what is posted, but for sends that the link has taken: those still arrive, and complete.
   */
  private void flush(Failure cause) {
    if (over == null) {
      over = cause;
    }
    if (channel != null) {
      channel.failTransfers(cause, transmit -> transmit.stage != Transmit.Stage.TRANSMITTING);
    }
    if (receives.owner == this) {
      receives.failPosted(receive -> true, cause);
    }
  }

  private void fail(Failure cause, byte[] privateData) {
    String action = passive ? "accept the connection from " : "connect to ";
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
    if (!closed) {
      eventQueue.add(
          new CoreEvent(kind, this, requireNonNull(remoteAddress), privateData, code, message));
    }
  }

  @Override
  void release() {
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
        channel.dropLastAnnouncements();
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
