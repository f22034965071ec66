package io.jfabric.transports.tcp;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds which of a NIC's wires have work, at a cost that does not grow with the silent ones.
 *
 * <p>A wire is awake while it has had input lately. A few awake wires are read directly, which is
 * the shortest way from the wire, and many are found by the selector. The others doze: the
 * attendant watches them, so a NIC with no awake wire makes no system call.
 */
final class Poller {
  private static final int MAX_READ_DIRECTLY = 3;

  /** Each wire that coalesces holds a buffer, so not too many may. */
  private static final int MAX_COALESCING = 32;

  private static final int POLLS_PER_REVIEW = 64;

  /** Long enough that the attendant's wake-up is a tiny part of the silence before it. */
  private static final long DOZE_AFTER_NANOS = 20_000_000;

  private final TcpDevice device;
  private final List<Wire> awake = new ArrayList<>();
  private final ArrayDeque<Wire> readable = new ArrayDeque<>();
  private final ArrayDeque<Wire> unflushed = new ArrayDeque<>();
  private int blocked;
  private int pollsUntilReview = POLLS_PER_REVIEW;
  private boolean polling;

  Poller(TcpDevice device) {
    this.device = device;
  }

  int poll() {
    if (awake.isEmpty() && unflushed.isEmpty() && blocked == 0) {
      return 0;
    }
    polling = true;
    try {
      int work = flush();
      boolean direct = awake.size() <= MAX_READ_DIRECTLY;
      if (!direct || blocked > 0) {
        device.selectNow();
      }
      work += direct ? receiveFromAwake() : receiveFromReadable();
      if (--pollsUntilReview == 0) {
        review();
      }
      return work + flush();
    } finally {
      polling = false;
    }
  }

  /** What a handler sends on hearing a report leaves too, but is reported by the next poll. */
  private int flush() {
    int work = 0;
    for (int i = unflushed.size(); i > 0; i--) {
      Wire wire = unflushed.removeFirst();
      wire.queued = false;
      work += wire.flush();
    }
    if (!unflushed.isEmpty()) {
      for (int i = unflushed.size(); i > 0; i--) {
        Wire wire = unflushed.removeFirst();
        wire.write();
        unflushed.addLast(wire);
      }
      work++;
    }
    return work;
  }

  private int receiveFromAwake() {
    while (!readable.isEmpty()) {
      readable.removeFirst().readable = false;
    }
    int work = 0;
    for (int i = 0; i < awake.size(); i++) {
      work += awake.get(i).receive();
    }
    return work;
  }

  private int receiveFromReadable() {
    int work = 0;
    for (int i = readable.size(); i > 0; i--) {
      Wire wire = readable.removeFirst();
      wire.readable = false;
      work += wire.receive();
    }
    return work;
  }

  /** Lets silent wires doze, and takes those that are read directly off the selector. */
  private void review() {
    pollsUntilReview = POLLS_PER_REVIEW;
    long nowNanos = System.nanoTime();
    for (int i = awake.size() - 1; i >= 0; i--) {
      Wire wire = awake.get(i);
      if (wire.active) {
        wire.active = false;
        wire.lastActiveNanos = nowNanos;
      }
      if (wire.isClosed() || nowNanos - wire.lastActiveNanos > DOZE_AFTER_NANOS) {
        awake.set(i, awake.getLast());
        awake.removeLast();
        doze(wire);
      }
    }
    // Each packet for a socket on a selector costs its sender a wake-up call in the kernel.
    if (awake.size() <= MAX_READ_DIRECTLY && !device.isSleepPrepared()) {
      selectReads(false);
    }
  }

  private void doze(Wire wire) {
    wire.awake = false;
    if (!wire.isClosed()) {
      if (wire.selectReads(true)) {
        device.applySelectorChanges();
      }
      device.attendant().post(wire.line()::watchOnce);
    }
  }

  /** Puts the few wires that are read directly on the selector, or takes them off. */
  private void selectReads(boolean selects) {
    boolean changed = false;
    for (int i = 0; i < awake.size(); i++) {
      changed |= awake.get(i).selectReads(selects);
    }
    if (changed && (!selects || device.isSleepPrepared())) {
      device.applySelectorChanges();
    }
  }

  void prepareSleep() {
    if (awake.size() <= MAX_READ_DIRECTLY) {
      selectReads(true);
    }
  }

  /** Has the next poll read a wire. */
  void wake(Wire wire) {
    wire.active = true;
    if (!wire.awake) {
      wire.awake = true;
      awake.add(wire);
      if (awake.size() == MAX_READ_DIRECTLY + 1) {
        selectReads(true);
      }
    }
    if (!wire.readable) {
      wire.readable = true;
      readable.addLast(wire);
    }
  }

  /** Whether a frame should leave now, rather than share a system call in a poll. */
  boolean flushesAtOnce(Wire wire, boolean urgent) {
    return (urgent && !polling) || (!wire.queued && unflushed.size() >= MAX_COALESCING);
  }

  /** Has this poll or the next flush a wire. */
  void enqueue(Wire wire) {
    if (!wire.queued) {
      wire.queued = true;
      unflushed.addLast(wire);
      if (!polling && device.isSleepPrepared()) {
        device.wake();
      }
    }
  }

  void onBlocked(int change) {
    blocked += change;
    if (change > 0 && device.isSleepPrepared()) {
      device.applySelectorChanges();
    }
  }
}
