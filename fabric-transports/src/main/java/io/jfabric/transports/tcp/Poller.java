package io.jfabric.transports.tcp;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds which of a NIC's streams have work, at a cost that does not grow with the silent ones.
 *
 * <p>A stream is active while it has had input lately. A few active streams are read directly,
 * which is fastest, and many are found by the selector. The others are idle: the I/O thread watches
 * them, so a NIC with no active stream makes no system call.
 */
final class Poller {
  private static final int MAX_READ_DIRECTLY = 3;

  /** Each stream that coalesces holds a buffer, so not too many may. */
  private static final int MAX_COALESCING = 32;

  private static final int POLLS_PER_REVIEW = 64;

  /** Long enough that the I/O thread's wake-up is a tiny part of the silence before it. */
  private static final long IDLE_AFTER_NANOS = 20_000_000;

  private final TcpDevice device;
  private final List<RecordStream> active = new ArrayList<>();
  private final ArrayDeque<RecordStream> readable = new ArrayDeque<>();
  private final ArrayDeque<RecordStream> unflushed = new ArrayDeque<>();
  private int blocked;
  private int pollsUntilReview = POLLS_PER_REVIEW;
  private boolean polling;

  Poller(TcpDevice device) {
    this.device = device;
  }

  int poll() {
    if (active.isEmpty() && unflushed.isEmpty() && blocked == 0) {
      return 0;
    }
    polling = true;
    try {
      int work = flush();
      boolean direct = active.size() <= MAX_READ_DIRECTLY;
      if (!direct || blocked > 0) {
        device.selectNow();
      }
      work += direct ? receiveFromActive() : receiveFromReadable();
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
      RecordStream stream = unflushed.removeFirst();
      stream.queued = false;
      work += stream.flush();
    }
    if (!unflushed.isEmpty()) {
      for (int i = unflushed.size(); i > 0; i--) {
        RecordStream stream = unflushed.removeFirst();
        stream.write();
        unflushed.addLast(stream);
      }
      work++;
    }
    return work;
  }

  private int receiveFromActive() {
    while (!readable.isEmpty()) {
      readable.removeFirst().readable = false;
    }
    int work = 0;
    for (int i = 0; i < active.size(); i++) {
      work += active.get(i).receive();
    }
    return work;
  }

  private int receiveFromReadable() {
    int work = 0;
    for (int i = readable.size(); i > 0; i--) {
      RecordStream stream = readable.removeFirst();
      stream.readable = false;
      work += stream.receive();
    }
    return work;
  }

  /** Stops polling silent streams, and takes those that are read directly off the selector. */
  private void review() {
    pollsUntilReview = POLLS_PER_REVIEW;
    long nowNanos = System.nanoTime();
    for (int i = active.size() - 1; i >= 0; i--) {
      RecordStream stream = active.get(i);
      if (stream.hadInput) {
        stream.hadInput = false;
        stream.lastInputNanos = nowNanos;
      }
      if (stream.isClosed() || nowNanos - stream.lastInputNanos > IDLE_AFTER_NANOS) {
        active.set(i, active.getLast());
        active.removeLast();
        deactivate(stream);
      }
    }
    // Each packet for a socket on a selector costs its sender a wake-up call in the kernel.
    if (active.size() <= MAX_READ_DIRECTLY && !device.isSleepPrepared()) {
      selectReads(false);
    }
  }

  private void deactivate(RecordStream stream) {
    stream.active = false;
    if (!stream.isClosed()) {
      if (stream.selectReads(true)) {
        device.applySelectorChanges();
      }
      device.ioThread().post(stream.connection()::watchOnce);
    }
  }

  /** Puts the few streams that are read directly on the selector, or takes them off. */
  private void selectReads(boolean selects) {
    boolean changed = false;
    for (int i = 0; i < active.size(); i++) {
      changed |= active.get(i).selectReads(selects);
    }
    if (changed && (!selects || device.isSleepPrepared())) {
      device.applySelectorChanges();
    }
  }

  void prepareSleep() {
    if (active.size() <= MAX_READ_DIRECTLY) {
      selectReads(true);
    }
  }

  /** Has the next poll read a stream. */
  void wake(RecordStream stream) {
    stream.hadInput = true;
    if (!stream.active) {
      stream.active = true;
      active.add(stream);
      if (active.size() == MAX_READ_DIRECTLY + 1) {
        selectReads(true);
      }
    }
    if (!stream.readable) {
      stream.readable = true;
      readable.addLast(stream);
    }
  }

  /** Whether a frame should leave now, rather than share a system call in a poll. */
  boolean flushesAtOnce(RecordStream stream, boolean urgent) {
    return (urgent && !polling) || (!stream.queued && unflushed.size() >= MAX_COALESCING);
  }

  /** Has this poll or the next flush a stream. */
  void enqueue(RecordStream stream) {
    if (!stream.queued) {
      stream.queued = true;
      unflushed.addLast(stream);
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
