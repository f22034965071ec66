package io.jfabric.core.peer;

import io.jfabric.core.memory.BlockPool;
import io.jfabric.core.wire.Header;

/** What a sender may still put on one link before the receiver has posted receives for it. */
public final class SendCredits {
  /** The eager credit that every sender starts with, so that first contact needs no round trip. */
  public static final long INITIAL_BYTES = 16 << 10;

  /** The most eager credit that a sender has. */
  public static final long MAX_BYTES = 4 << 20;

  /** The rendezvous requests that a sender may make at first, and ever at once. */
  public static final int RENDEZVOUS_WINDOW = 128;

  /** What the bookkeeping of one unexpected message takes on the heap. */
  private static final long OVERHEAD_BYTES = 320;

  private long eagerBytes;
  private boolean requested;
  private boolean exhausted;
  private long rendezvousRequests = RENDEZVOUS_WINDOW;

  /** Datagrams need no credit. */
  SendCredits(boolean datagrams) {
    eagerBytes = datagrams ? Long.MAX_VALUE : INITIAL_BYTES;
  }

  /** The memory that a message takes if it is unexpected. */
  public static long costOf(int lengthBytes) {
    return OVERHEAD_BYTES + BlockPool.blockBytes(lengthBytes);
  }

  /**
   * Whether so much credit pays for a message. A receiver that has caught up leaves its sender half
   * of the initial credit at least, and that pays for any eager message, by an overdraft if need
   * be.
   */
  public static boolean covers(long creditBytes, int lengthBytes) {
    return creditBytes >= INITIAL_BYTES / 2 || creditBytes >= costOf(lengthBytes);
  }

  public boolean coversEager(int lengthBytes) {
    return covers(eagerBytes, lengthBytes);
  }

  void payEager(int lengthBytes) {
    eagerBytes -= costOf(lengthBytes);
  }

  /** Whether the receiver has said that no more eager credit is coming for now. */
  public boolean isEagerExhausted() {
    return exhausted;
  }

  /** Returns false if an answer to the last request for eager credit is still awaited. */
  public boolean tryBeginRequest() {
    boolean first = !requested;
    requested = true;
    return first;
  }

  public void onEagerGrant(long bytes, boolean nowExhausted) {
    eagerBytes += Header.bounded(bytes, 2 * MAX_BYTES, "a credit");
    exhausted = nowExhausted;
    requested = false;
  }

  public boolean hasRendezvous() {
    return rendezvousRequests > 0;
  }

  public void payRendezvous() {
    rendezvousRequests--;
  }

  public void onRendezvousGrant(long count) {
    rendezvousRequests += Header.bounded(count, RENDEZVOUS_WINDOW, "a rendezvous credit");
  }
}
