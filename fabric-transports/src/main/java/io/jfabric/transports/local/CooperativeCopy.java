package io.jfabric.transports.local;

import io.jfabric.core.spi.Copier;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Lets the sender of a long message copy part of it, since one core cannot use all of the memory's
 * bandwidth. The receiver takes pieces from the front, and the sender from the back whenever it
 * polls. A sender that does not poll delays nothing. One serves a sender, for one copy at a time.
 */
final class CooperativeCopy implements Copier {
  /** A shorter copy is over before a second thread can join in. */
  static final long MIN_BYTES = 128 << 10;

  private static final long MIN_PIECE_BYTES = 32 << 10;

  /** Bounds how long one of the sender's polls takes. */
  private static final long MAX_PIECE_BYTES = 256 << 10;

  private static final int SPINS_BEFORE_YIELD = 1000;

  private final Runnable wakeSender;
  private final AtomicBoolean inUse = new AtomicBoolean();

  /** The bytes that neither thread has claimed. Setting it publishes the plain fields below. */
  private final AtomicLong unclaimedBytes = new AtomicLong();

  /** What the sender has copied or failed to copy, counted from the back. Only it writes. */
  private volatile long senderBytes;

  private boolean senderFailed;
  private MemorySegment source = MemorySegment.NULL;
  private MemorySegment target = MemorySegment.NULL;
  private long sourceEnd;
  private long targetEnd;

  CooperativeCopy(Runnable wakeSender) {
    this.wakeSender = wakeSender;
  }

  /** For the receiver's thread. */
  @Override
  public void copy(MemorySegment source, long from, MemorySegment target, long to, long bytes) {
    if (bytes < MIN_BYTES
        || source.asOverlappingSlice(target).isPresent()
        || !tryCopyTogether(source, from, target, to, bytes)) {
      MemorySegment.copy(source, from, target, to, bytes);
    }
  }

  /** Copies one piece, if there is one, and returns how many. For the thread that polls. */
  int help() {
    long pieceBytes = claim();
    if (pieceBytes == 0) {
      return 0;
    }
    long backBytes = senderBytes + pieceBytes;
    try {
      MemorySegment.copy(source, sourceEnd - backBytes, target, targetEnd - backBytes, pieceBytes);
    } catch (RuntimeException | Error _) {
      senderFailed = true; // The receiver copies again, and reports what it meets.
    }
    senderBytes = backBytes;
    return 1;
  }

  private boolean tryCopyTogether(
      MemorySegment source, long from, MemorySegment target, long to, long bytes) {
    if (!inUse.compareAndSet(false, true)) {
      return false;
    }
    try {
      this.source = source;
      this.target = target;
      sourceEnd = from + bytes;
      targetEnd = to + bytes;
      senderFailed = false;
      senderBytes = 0;
      copyFront(from, to, bytes);
      return !senderFailed;
    } finally {
      this.source = this.target = MemorySegment.NULL;
      inUse.set(false);
    }
  }

  private void copyFront(long from, long to, long bytes) {
    long frontBytes = 0;
    unclaimedBytes.set(bytes);
    try {
      wakeSender.run();
      for (long pieceBytes = claim(); pieceBytes > 0; pieceBytes = claim()) {
        long start = frontBytes;
        frontBytes += pieceBytes;
        MemorySegment.copy(source, from + start, target, to + start, pieceBytes);
      }
    } finally {
      awaitSender(bytes - frontBytes - unclaimedBytes.getAndSet(0));
    }
  }

  /** Pieces shrink toward the end, so that the two threads finish together. Returns 0 for none. */
  private long claim() {
    for (long left = unclaimedBytes.get(); left > 0; left = unclaimedBytes.get()) {
      long pieceBytes = Math.min(left, Math.clamp(left / 4, MIN_PIECE_BYTES, MAX_PIECE_BYTES));
      if (unclaimedBytes.compareAndSet(left, left - pieceBytes)) {
        return pieceBytes;
      }
    }
    return 0;
  }

  @SuppressWarnings("ThreadPriorityCheck") // The sender may have lost its core to this thread.
  private void awaitSender(long claimedBytes) {
    for (long spins = 0; senderBytes < claimedBytes; spins++) {
      if (spins < SPINS_BEFORE_YIELD) {
        Thread.onSpinWait();
      } else {
        Thread.yield();
      }
    }
  }
}
