package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.Connection;
import io.jfabric.ConnectionRequest;
import io.jfabric.ErrorCode;
import io.jfabric.core.completion.CoreEvent;
import io.jfabric.core.connect.ConnectionFrame;
import io.jfabric.core.connect.ConnectionMachine;
import io.jfabric.core.connect.ConnectionMessage;
import io.jfabric.core.peer.PeerTable;
import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.progress.DomainLock;
import io.jfabric.core.spi.BulkPiece;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import io.jfabric.core.wire.Failure;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.MalformedFrameException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A link that has reached a listener. It answers for itself until an endpoint takes it, and then
 * forwards.
 */
final class IncomingConnection
    implements ConnectionRequest, LinkHandler, ConnectionMachine.Effects {
  private final CorePassiveEndpoint listener;
  private final DomainLock lock;
  private final ConnectionMachine machine;
  private final Link link;
  private long framesTaken;
  private boolean answered;
  private @Nullable LinkHandler successor;

  /** Why the request came to nothing before an endpoint had it. */
  private @Nullable Failure failure;

  IncomingConnection(CorePassiveEndpoint listener, Link link, DomainLock lock, long timeoutNanos) {
    this.lock = lock;
    this.listener = listener;
    this.link = link;
    machine = new ConnectionMachine(timeoutNanos);
  }

  /** Answers for itself from now on. */
  IncomingConnection start() {
    machine.handTo(this);
    return this;
  }

  ConnectionMachine machine() {
    return machine;
  }

  @Nullable Failure failure() {
    return failure;
  }

  IncomingConnection checkUnanswered() {
    listener.checkOpen();
    if (answered) {
      throw new IllegalStateException(
          this + " has been taken or rejected already, and takes 1 answer");
    }
    return this;
  }

  /** Gives the link to an endpoint. Returns null if the peer has given up meanwhile. */
  @Nullable VirtualChannel handTo(ChannelFactory channels, PeerTable peers) {
    answered = true;
    listener.forget(this);
    if (failure != null) {
      return null;
    }
    FrameDispatcher handler = channels.adopt(peers.remote(link.peerAddress()), link, framesTaken);
    successor = handler;
    return handler.channel();
  }

  void refuse(Connection.RejectReason reason) {
    machine.reject(reason, CoreEvent.NO_DATA);
  }

  @Override
  public CorePassiveEndpoint listener() {
    return listener;
  }

  @Override
  public Address remoteAddress() {
    return link.peerAddress();
  }

  @Override
  public void reject(byte[] privateData) {
    ConnectionFrame.checked(privateData);
    lock.run(
        () -> {
          checkUnanswered();
          answered = true;
          if (failure == null) {
            machine.reject(Connection.RejectReason.APPLICATION, privateData);
          }
        });
  }

  @Override
  public String toString() {
    return "the request from " + remoteAddress();
  }

  @Override
  public void onFrame(
      long[] header, int headerWords, MemorySegment payload, long offset, int bytes) {
    if (successor != null) {
      successor.onFrame(header, headerWords, payload, offset, bytes);
      return;
    }
    try {
      if (Header.kindOf(header, headerWords) != FrameKind.CONNECTION) {
        throw new MalformedFrameException("the peer sent data before it was connected");
      }
      ConnectionFrame frame = ConnectionFrame.read(header, payload, offset, bytes);
      boolean isNew = machine.state() == Connection.State.IDLE;
      frame.deliverTo(machine);
      if (isNew && machine.state() == Connection.State.REQUEST_RECEIVED) {
        listener.onRequest(this, frame.privateData());
      }
    } catch (MalformedFrameException e) {
      machine.onLinkDown(ErrorCode.EPROTO, requireNonNull(e.getMessage()));
    }
  }

  @Override
  public void onFrame(
      long firstWord, long secondWord, MemorySegment payload, long offset, int bytes) {
    if (successor != null) {
      successor.onFrame(firstWord, secondWord, payload, offset, bytes);
    } else {
      LinkHandler.super.onFrame(firstWord, secondWord, payload, offset, bytes);
    }
  }

  @Override
  public void onBulk(long transferId, BulkPiece piece) {
    if (successor != null) {
      successor.onBulk(transferId, piece);
    } else {
      machine.onLinkDown(ErrorCode.EPROTO, "the peer sent data before it was connected");
    }
  }

  @Override
  public void onCarrierChosen(Link carrier) {
    if (successor != null) {
      successor.onCarrierChosen(carrier);
    }
  }

  @Override
  public void onTransmitted(long count) {
    if (successor != null) {
      successor.onTransmitted(count);
    }
  }

  @Override
  public void onDown(ErrorCode code, String reason) {
    if (successor != null) {
      successor.onDown(code, reason);
    } else {
      machine.onLinkDown(code, reason);
    }
  }

  // The machine's effects until an endpoint has it: no timer runs, and nothing connects.

  @Override
  public void send(ConnectionMessage message, Connection.RejectReason reason, byte[] privateData) {
    framesTaken += new ConnectionFrame(message, reason, privateData).sendOn(link) ? 1 : 0;
    listener.port().requestPoll();
  }

  @Override
  public void failed(ErrorCode code, String reason, byte[] privateData) {
    failure = new Failure(code, reason);
  }

  @Override
  public void closeLink() {
    listener.forget(this);
    link.close();
  }

  @Override
  public void startTimer(long nanos) {}

  @Override
  public void stopTimer() {}

  @Override
  public void connected(byte[] privateData) {}

  @Override
  public void disconnected(@Nullable String reason) {}
}
