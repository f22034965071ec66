package io.jfabric.sim.nic;

import io.jfabric.ErrorCode;
import io.jfabric.core.spi.RemoteAccess;
import io.jfabric.sim.network.FluidQueue;
import io.jfabric.sim.observe.TransferKind;

/**
 * A put, get, pull or atomic under way. Its data goes in a few pieces, each as the one before has
 * cleared the tightest link, so that transfers which meet share that link. The bytes themselves
 * move all at once, when the last piece arrives.
 */
final class AccessTransfer extends Transfer {
  private static final int USUAL_PIECES = 16;
  private static final long MIN_PIECE_BYTES = 32 << 10;
  private static final long MAX_PIECE_BYTES = 1 << 20;
  private static final int REQUEST_BYTES = 8;

  private final RemoteAccess access;
  private final TransferKind kind;
  private final long bytes;
  private final long key;
  private final boolean byBte;
  private final Costs costs;

  private int attempt = -1;
  private boolean requestArrived;
  private boolean unreachable;
  private long sentBytes;
  private long arrivalPicos;
  private long returnPicos;

  AccessTransfer(SimLink link, RemoteAccess access, TransferKind kind, boolean byBte) {
    this.access = access;
    this.kind = kind;
    this.bytes = access.lengthBytes();
    this.key = access.key();
    this.byBte = byBte;
    this.costs = link.host.hardware.costs;
    setLink(link);
  }

  @Override
  TransferKind kind() {
    return kind;
  }

  @Override
  long bytes() {
    return bytes;
  }

  void arriveNoSoonerThan(long picos) {
    arrivalPicos = Math.max(arrivalPicos, picos);
  }

  @Override
  void launch(Wire wire) {
    if (attempt != failedAttempts) {
      attempt = failedAttempts;
      requestArrived = false;
      sentBytes = 0;
    }
    Host initiator = link().host;
    Host target = link().farHost;
    if (!reads()) {
      sendPiece(wire, initiator, target);
    } else if (requestArrived) {
      sendPiece(wire, target, initiator);
    } else if (wire.admits(this, initiator, target, true)
        && wire.carry(this, initiator, target, REQUEST_BYTES, null, 0)) {
      requestArrived = true;
      // The two crossings between a NIC and its host are counted with the data.
      long turnPicos = link().isWithinNode() ? 0 : costs.hostReadPicos - 2 * costs.hostPicos;
      next(Step.LAUNCH, wire.arrivalPicos() + turnPicos);
    }
  }

  private void sendPiece(Wire wire, Host from, Host to) {
    boolean first = sentBytes == 0;
    long usualBytes = Math.clamp(bytes / USUAL_PIECES, MIN_PIECE_BYTES, MAX_PIECE_BYTES);
    long pieceBytes = Math.min(bytes - sentBytes, usualBytes);
    long setUpPicos = byBte && first ? costs.bteDescriptorPicos : 0;
    if (!wire.admits(this, from, to, first && !reads())
        || !wire.carry(this, from, to, pieceBytes, engine(), setUpPicos)) {
      return;
    }
    sentBytes += pieceBytes;
    arriveNoSoonerThan(wire.arrivalPicos());
    returnPicos = wire.returnPicos();
    if (sentBytes < bytes) {
      next(Step.LAUNCH, wire.clearedPicos());
    } else {
      next(Step.ARRIVE, arrivalPicos);
    }
  }

  /** If either end has closed, the initiator has given up or will hear that the link is down. */
  @Override
  void arrive() {
    SimLink far = link().far();
    if (!link().isOpen() || !far.isOpen()) {
      return;
    }
    access.execute(far.nic.device.exposed(key));
    if (reads()) {
      report(far.host, link().host);
      link().nic.post(this);
      return;
    }
    report(link().host, far.host);
    Hardware hardware = far.host.hardware;
    hardware.threads.wakePollers(far.host.process);
    boolean readsTarget = kind == TransferKind.ATOMIC && !link().isWithinNode();
    long targetPicos = readsTarget ? costs.hostReadPicos + costs.atomicPicos : 0;
    link().expectAnswer();
    next(Step.ANSWER, hardware.engine.nowPicos() + targetPicos + returnPicos);
  }

  @Override
  void answer() {
    link().nic.post(this);
    link().onAnswer();
  }

  /** An atomic may have been applied, so it is never replayed. */
  @Override
  boolean retriesAfter(boolean unanswered, int attemptLimit) {
    unreachable = unanswered;
    return ++failedAttempts < attemptLimit && kind != TransferKind.ATOMIC;
  }

  @Override
  void giveUp() {
    link().nic.post(this);
  }

  @Override
  void deliver() {
    if (link().handler() == null) {
      return;
    }
    link().nic.device.spend(link().isWithinNode() ? 0 : costs.completionPicos);
    if (step() != Step.GIVE_UP) {
      access.finish();
      return;
    }
    String cause = unreachable ? "no answer" : "a transaction error";
    access.fail(
        ErrorCode.ECANCELED,
        kind == TransferKind.ATOMIC
            ? "the NIC had " + cause + ", and never replays an atomic"
            : "the NIC gave up after " + failedAttempts + " attempts, the last with " + cause);
  }

  private boolean reads() {
    return kind == TransferKind.GET || kind == TransferKind.MESSAGE_PULL;
  }

  private FluidQueue engine() {
    Node node = link().host.node;
    if (byBte) {
      return node.bte();
    }
    return reads() ? node.fmaGet() : node.fmaPut;
  }
}
