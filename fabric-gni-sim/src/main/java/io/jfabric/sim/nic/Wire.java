package io.jfabric.sim.nic;

import io.jfabric.sim.engine.Engine;
import io.jfabric.sim.engine.Picos;
import io.jfabric.sim.network.FluidQueue;
import io.jfabric.sim.network.Network;
import io.jfabric.sim.network.Passage;
import io.jfabric.sim.network.Route;
import io.jfabric.sim.nic.Transfer.Step;
import io.jfabric.sim.observe.Interference;
import io.jfabric.sim.observe.TransferKind;
import org.jspecify.annotations.Nullable;

/** The way from one host to another: through both NICs and the network, past any fault. */
final class Wire {
  /** A piece of more than a mailbox slot takes turns with others, and lets short ones pass. */
  private static final long BULK_BYTES = 17 << 10;

  final Obstacles obstacles;
  private final Engine engine;
  private final Network network;
  private final Costs costs;
  private final Interference interference;
  private final Passage passage = new Passage();
  private long transfers;
  private long arrivalPicos;
  private long returnPicos;
  private long delayPicos;

  Wire(Engine engine, Network network, Costs costs, Interference interference) {
    this.engine = engine;
    this.network = network;
    this.costs = costs;
    this.interference = interference;
    this.obstacles = new Obstacles(engine);
  }

  /** Schedules a transfer's first attempt. */
  void start(Transfer transfer, long picos) {
    SimLink link = transfer.link();
    long index = transfers++;
    boolean mayFail = transfer.kind() != TransferKind.ATOMIC && !link.isWithinNode();
    transfer.doomedAttempts =
        mayFail ? Math.min(interference.failedAttempts(index), costs.attempts - 1) : 0;
    long nanos = interference.delayNanos(index, transfer.kind(), link.host.rank, link.farRank());
    transfer.next(Step.LAUNCH, Picos.plus(picos, Picos.ofNanos(nanos)));
  }

  /**
   * Whether a piece may enter the network now. If not, its transfer has been taken care of: it is
   * held, will be tried again, or will be given up.
   *
   * @param beginsAttempt whether this is the piece that a transaction error would strike
   */
  boolean admits(Transfer transfer, Host from, Host to, boolean beginsAttempt) {
    Obstacles.Path path = obstacles.between(from.rank, to.rank);
    delayPicos = path.delayPicos;
    if (path.held != null) {
      path.held.add(transfer);
      return false;
    }
    if (obstacles.separate(from.rank, to.rank)) {
      fail(transfer, from, to, true);
      return false;
    }
    if (beginsAttempt && transfer.doomedAttempts > 0) {
      // These count toward no limit, or they would make an operation fail that otherwise survives.
      transfer.doomedAttempts--;
      endAttempt(transfer, from, to, false, true);
      return false;
    }
    if (beginsAttempt && path.errors > 0 && transfer.kind() != TransferKind.DATAGRAM) {
      path.errors--;
      fail(transfer, from, to, false);
      return false;
    }
    return true;
  }

  /**
   * Sends a piece that was just admitted. The getters then say how it went.
   *
   * @param mover the FMA or BTE stage that drives it, if it is more than a request
   * @param setUpPicos how long that stage takes before the first byte
   * @return false if there is no route, in which case the transfer has been taken care of
   */
  boolean carry(
      Transfer transfer,
      Host from,
      Host to,
      long bytes,
      @Nullable FluidQueue mover,
      long setUpPicos) {
    long now = engine.nowPicos();
    boolean bulk = mover != null && transfer.bytes() > BULK_BYTES;
    Node source = from.node;
    Node sink = to.node;
    if (source == sink) {
      passage.clearedPicos = source.memory().carry(now, 2 * bytes, 0, bulk);
      returnPicos = costs.memoryPicos;
      arrivalPicos = Picos.plus(passage.clearedPicos + costs.memoryPicos, delayPicos);
      return true;
    }
    long cleared =
        mover == null ? now : mover.carry(now, bytes, setUpPicos + mover.servicePicos(bytes), bulk);
    SimLink sender = from == transfer.link().host ? transfer.link() : transfer.link().far();
    if (sender.route == null) {
      sender.route = network.routeBetween(source.number, sink.number);
    }
    Route usual = sender.route;
    if (mover == source.fmaPut) {
      cleared = Math.max(cleared, now + costs.fmaStorePicos(bytes, 0)); // One core's pace.
    }
    if (bulk) {
      cleared = Math.max(cleared, streamOverHostBuses(transfer, from, to, usual, bytes));
    } else {
      cleared = Math.max(cleared, source.crossHostBus(now, bytes));
      cleared = Math.max(cleared, sink.crossHostBus(now, bytes));
    }
    cleared = Math.max(cleared, source.injection.carry(now, bytes, costs.transactionPicos, bulk));
    cleared = Math.max(cleared, sink.ejection.carry(now, bytes, costs.transactionPicos, bulk));
    passage.clearedPicos = cleared;
    if (!network.carry(source.number, sink.number, usual, bytes, bulk, now, passage)) {
      fail(transfer, from, to, true);
      return false;
    }
    source.bytesSent += bytes;
    sink.bytesReceived += bytes;
    // The target's NIC answers as it passes the data on, so the answer crosses no further host
    // link.
    returnPicos = costs.nicPicos + passage.latencyPicos;
    arrivalPicos = Picos.plus(passage.clearedPicos + 2 * costs.hostPicos + returnPicos, delayPicos);
    return true;
  }

  /** Takes a piece of a long transfer out of one memory and into the other. */
  private long streamOverHostBuses(Transfer transfer, Host from, Host to, Route usual, long bytes) {
    long now = engine.nowPicos();
    long wholeBytes = transfer.bytes();
    // The buffers on the way absorb the start of a transfer, so only the rest holds up the NICs.
    double blockedShare = 1 - (double) BULK_BYTES / wholeBytes;
    double stretch =
        1 + blockedShare * network.blocking(from.node.number, to.node.number, usual, now);
    long stream = ((long) from.rank << 32) + to.rank;
    return Math.max(
        from.node.streamOverHostBus(stream, wholeBytes, now, bytes, stretch),
        to.node.streamOverHostBus(stream, wholeBytes, now, bytes, stretch));
  }

  /** When the next piece may follow. */
  long clearedPicos() {
    return passage.clearedPicos;
  }

  /** When the piece is in its destination's memory. */
  long arrivalPicos() {
    return arrivalPicos;
  }

  /** How long after that its sender can know. */
  long returnPicos() {
    return returnPicos;
  }

  void report(Transfer transfer, int fromRank, int toRank) {
    engine
        .instruments()
        .transferred(
            transfer.kind(),
            fromRank,
            toRank,
            transfer.bytes(),
            Picos.toNanos(transfer.startPicos),
            Picos.toNanos(engine.nowPicos()));
  }

  private void fail(Transfer transfer, Host from, Host to, boolean unreachable) {
    endAttempt(transfer, from, to, unreachable, transfer.retriesAfter(unreachable, costs.attempts));
  }

  /** An error comes back in a round trip; silence is known only by the response time-out. */
  private void endAttempt(
      Transfer transfer, Host from, Host to, boolean unreachable, boolean retries) {
    network.countRetry(from.node.number, to.node.number);
    long roundTripPicos = 2 * (costs.hostPicos + costs.nicPicos) + costs.completionPicos;
    long knownPicos =
        engine.nowPicos() + (unreachable ? costs.responseTimeoutPicos : roundTripPicos);
    if (retries) {
      transfer.link().host.node.retries++;
      transfer.next(Step.LAUNCH, knownPicos);
    } else {
      transfer.next(Step.GIVE_UP, knownPicos);
    }
  }
}
