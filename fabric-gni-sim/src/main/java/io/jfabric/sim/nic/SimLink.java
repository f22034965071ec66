package io.jfabric.sim.nic;

import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.ErrorCode;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import io.jfabric.core.spi.RemoteAccess;
import io.jfabric.sim.engine.Event;
import io.jfabric.sim.network.Route;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One end of a channel (a VC): its set-up, its end, and the {@link Mailbox} between the two. The
 * NIC does all that needs no data from the application, so none of it waits for a poll.
 */
final class SimLink implements Link {
  final SimNic nic;
  final Host host;
  final Mailbox mailbox;
  final Hardware hardware;
  private final Address peerAddress;

  /** An earlier end toward the same peer, which the core has to lose before it gets this one. */
  @Nullable SimLink predecessor;

  // Copies of what every transfer asks, so that it need not visit the far end.
  Host farHost;
  private boolean withinNode;

  /** This end's rank in the upper half, and the far end's in the lower. */
  long ranks;

  boolean wantsAcknowledgements;

  /** The usual way to the far end, from its first use on. */
  @Nullable Route route;

  /** Null if nothing was at the address. */
  private @Nullable SimLink far;

  private @Nullable LinkHandler handler;

  /** What was taken before the channel was up. */
  private @Nullable List<Transfer> waiting;

  private boolean sentRequest;
  private boolean requested;
  private boolean ready;

  /** Nothing more will arrive. */
  private boolean down;

  /** The core has closed it, or heard that it is down. */
  private boolean retired;

  /** Accesses that the peer has carried out, and whose answers must come before its farewell. */
  private int answersOnTheWay;

  private @Nullable String farewell;

  SimLink(SimNic nic, Address peerAddress) {
    this.nic = nic;
    this.host = this.farHost = nic.host;
    this.hardware = host.hardware;
    this.peerAddress = peerAddress;
    this.mailbox = new Mailbox(this);
  }

  @Override
  public Address peerAddress() {
    return peerAddress;
  }

  @Override
  public boolean isReady() {
    hardware.threads.enter();
    try {
      return ready;
    } finally {
      hardware.threads.leave();
    }
  }

  @Override
  public int maxPayloadBytes() {
    return hardware.costs.maxPayloadBytes;
  }

  @Override
  public Outcome send(
      long[] header,
      int headerWords,
      MemorySegment payload,
      long offset,
      int bytes,
      boolean urgent) {
    hardware.threads.enter();
    try {
      return send(header, headerWords, payload, offset, bytes);
    } finally {
      hardware.threads.leave();
    }
  }

  @Override
  public Outcome send(
      long firstWord,
      long secondWord,
      MemorySegment payload,
      long offset,
      int bytes,
      boolean urgent) {
    hardware.threads.enter();
    try {
      return send(hardware.tray.shortHeader(firstWord, secondWord), 2, payload, offset, bytes);
    } finally {
      hardware.threads.leave();
    }
  }

  private Outcome send(
      long[] header, int headerWords, MemorySegment payload, long offset, int bytes) {
    return isOpen() && far != null && mailbox.send(header, headerWords, payload, offset, bytes)
        ? Outcome.ACCEPTED
        : Outcome.REFUSED;
  }

  @Override
  public void interruptPeer() {
    hardware.threads.enter();
    try {
      if (isOpen() && far != null) {
        mailbox.interruptPeer();
      }
    } finally {
      hardware.threads.leave();
    }
  }

  @Override
  public boolean offload(RemoteAccess access) {
    hardware.threads.enter();
    try {
      return isOpen() && far != null && Accesses.start(this, access);
    } finally {
      hardware.threads.leave();
    }
  }

  @Override
  public void close() {
    hardware.threads.enter();
    try {
      shutDown("the peer has closed the connection");
    } finally {
      hardware.threads.leave();
    }
  }

  SimLink far() {
    return requireNonNull(far);
  }

  /** The core's end, unless the core is done with this one. */
  @Nullable LinkHandler handler() {
    return retired ? null : handler;
  }

  boolean isClaimed() {
    return handler != null;
  }

  boolean isOpen() {
    return !down && !retired;
  }

  boolean isDown() {
    return down;
  }

  boolean isWithinNode() {
    return withinNode;
  }

  int rank() {
    return (int) (ranks >>> Integer.SIZE);
  }

  int farRank() {
    return (int) ranks;
  }

  void pairWith(SimLink other) {
    face(other);
    other.face(this);
  }

  private void face(SimLink other) {
    far = other;
    farHost = other.host;
    withinNode = host.node == farHost.node;
    ranks = ((long) host.rank << 32) + farHost.rank;
  }

  /** The core claims this end, and asks the peer for the channel unless it is up already. */
  void dial(LinkHandler claimant) {
    handler = claimant;
    long nowPicos = nic.device.spend(0);
    if (far == null) {
      later(
          nowPicos + hardware.costs.datagramPicos,
          () -> goDown(ErrorCode.ECONNREFUSED, "nothing listens there"));
    } else if (!requested && !down) {
      sentRequest = true;
      Datagram.request(this, nowPicos);
    }
  }

  /** Starts a transfer at a time, or once the channel is up. */
  void start(Transfer transfer, long picos) {
    transfer.startPicos = picos;
    if (ready) {
      hardware.wire.start(transfer, picos);
    } else {
      if (waiting == null) {
        waiting = new ArrayList<>();
      }
      waiting.add(transfer);
    }
  }

  /** The peer's request has arrived. */
  void onRequest() {
    if (retired && !sentRequest) {
      far()
          .later(
              hardware.engine.nowPicos() + hardware.costs.datagramPicos,
              () -> far().goDown(ErrorCode.ECONNREFUSED, "nothing listens there any more"));
    } else {
      requested = true;
      establishIfDue();
    }
  }

  /**
   * Answers a request once no earlier channel to its sender is left. Crossed ones need no answer.
   */
  void establishIfDue() {
    if (!requested || ready || down) {
      return;
    }
    for (SimLink earlier = predecessor; earlier != null; earlier = earlier.predecessor) {
      if (earlier.isOpen()) {
        return;
      }
    }
    if (handler == null) {
      nic.post(Notice.telling(this::offerToCore));
    }
    if (!sentRequest) {
      Datagram.response(this, hardware.engine.nowPicos());
    }
    becomeReady();
  }

  void becomeReady() {
    ready = true;
    if (waiting != null) {
      for (Transfer transfer : waiting) {
        hardware.wire.start(transfer, Math.max(transfer.startPicos, hardware.engine.nowPicos()));
      }
      waiting = null;
    }
  }

  void expectAnswer() {
    answersOnTheWay++;
  }

  void onAnswer() {
    answersOnTheWay--;
    if (farewell != null) {
      onFarewell(farewell);
    }
  }

  /** The peer has closed, and all that it sent has arrived. */
  void onFarewell(String reason) {
    farewell = reason;
    if (answersOnTheWay == 0) {
      goDown(ErrorCode.ECONNRESET, reason);
    }
  }

  /** The hardware has given up on the channel, and says so at both ends. */
  void sever(String reason) {
    goDown(ErrorCode.EHOSTUNREACH, reason);
    far().goDown(ErrorCode.EHOSTUNREACH, reason);
  }

  void shutDown(String reason) {
    if (retired) {
      return;
    }
    retired = true;
    releasePartingPeer();
    if (far != null && !down && (ready || sentRequest)) {
      if (far.isOpen()) {
        host.beginParting(this); // A kill may yet drop the farewell, or a frame before it.
      }
      mailbox.sendFarewell(reason);
    } else if (far != null && requested) {
      onRequest();
    }
    nic.forget(this);
    nic.advanceSuccessors(this);
  }

  /** The rank was killed. Its peer hears of it from the system, whatever the network's state. */
  void die() {
    goDown(ErrorCode.ECONNABORTED, "this rank has been killed");
    if (far != null) {
      later(
          hardware.engine.nowPicos() + hardware.costs.datagramPicos,
          () -> far().goDown(ErrorCode.ECONNRESET, "the peer's rank has been killed"));
    }
  }

  private void goDown(ErrorCode code, String reason) {
    if (down) {
      return;
    }
    down = true;
    waiting = null;
    releasePartingPeer();
    if (handler == null && !ready) {
      retired = true;
      nic.forget(this);
    } else if (!retired) {
      nic.post(Notice.telling(() -> reportDown(code, reason)));
    }
    nic.advanceSuccessors(this);
  }

  /** This end needs no more news of the other. */
  private void releasePartingPeer() {
    if (far != null) {
      farHost.endParting(far);
    }
  }

  private void offerToCore() {
    if (handler == null && !retired) {
      handler = nic.acceptor.accept(this);
    }
  }

  private void reportDown(ErrorCode code, String reason) {
    mailbox.reportAllArrived();
    LinkHandler core = handler();
    if (core != null) {
      retired = true;
      nic.forget(this);
      core.onDown(code, reason);
    }
  }

  private void later(long picos, Runnable action) {
    hardware.engine.schedule(Event.of(host.rank, action), picos);
  }
}
