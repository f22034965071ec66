package io.jfabric.mpi.window;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts a window's accesses that are under way, and says when more must wait. Each target has a
 * small share whatever the others have, so a busy target holds up no access to another.
 * Thread-safe.
 */
final class Backpressure {
  private static final int OPERATIONS_PER_TARGET = 1024;
  private static final int OPERATIONS_IN_ALL = 8192;
  private static final int OPERATIONS_ALWAYS_ALLOWED = 8;
  private static final long STAGED_BYTES_IN_ALL = 4 << 20;

  private static final class Load {
    final AtomicInteger accesses = new AtomicInteger();

    /** The fabric's reads, writes and atomics. */
    final AtomicInteger operations = new AtomicInteger();

    /** The temporary memory of accesses whose items are packed. */
    final AtomicLong stagedBytes = new AtomicLong();
  }

  private final TargetTable<Load> byTarget;
  private final Load inAll = new Load();

  Backpressure(int targets) {
    byTarget = new TargetTable<>(targets, Load::new);
  }

  boolean isIdle() {
    return inAll.accesses.get() == 0;
  }

  boolean isIdle(int target) {
    return byTarget.of(target).accesses.get() == 0;
  }

  boolean hasRoomForOperation(int target) {
    int operations = byTarget.of(target).operations.get();
    return operations < OPERATIONS_ALWAYS_ALLOWED
        || (operations < OPERATIONS_PER_TARGET && inAll.operations.get() < OPERATIONS_IN_ALL);
  }

  boolean hasRoomForStaging(int target) {
    return inAll.stagedBytes.get() < STAGED_BYTES_IN_ALL
        || byTarget.of(target).stagedBytes.get() == 0;
  }

  /** Counts an access in, with a change of 1, or out, with -1. */
  void countAccess(int target, int change, long stagedBytes) {
    Load load = byTarget.of(target);
    if (stagedBytes > 0) {
      load.stagedBytes.addAndGet(change * stagedBytes);
      inAll.stagedBytes.addAndGet(change * stagedBytes);
    }
    load.accesses.addAndGet(change);
    inAll.accesses.addAndGet(change);
  }

  void countOperation(int target, int change) {
    byTarget.of(target).operations.addAndGet(change);
    inAll.operations.addAndGet(change);
  }
}
