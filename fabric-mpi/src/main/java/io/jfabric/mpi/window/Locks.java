package io.jfabric.mpi.window;

import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;

/**
 * Reader-writer locks in the targets' control regions. A word counts its readers, and holds {@link
 * #WRITER} while a writer has it. A failed access ends the attempt; the targets keep its failure.
 */
public final class Locks {
  private static final long WRITER = 1L << 32;
  private static final long FAILED = Long.MIN_VALUE;

  private final Targets targets;

  public Locks(Targets targets) {
    this.targets = targets;
  }

  public void lockShared(String call, int target) {
    for (int tries = 0; add(call, target, Exposure.EPOCH_LOCK_OFFSET, 1) >= WRITER; ) {
      add(call, target, Exposure.EPOCH_LOCK_OFFSET, -1);
      // Watching without counting in leaves the next writer a word that can be zero.
      do {
        pause(call, target, tries++);
      } while (add(call, target, Exposure.EPOCH_LOCK_OFFSET, 0) >= WRITER);
    }
  }

  /** Gives up a shared lock that was taken so many times. */
  public void unlockShared(String call, int target, int times) {
    add(call, target, Exposure.EPOCH_LOCK_OFFSET, -times);
  }

  public void lockExclusive(String call, int target) {
    seize(call, target, Exposure.EPOCH_LOCK_OFFSET);
  }

  public void unlockExclusive(String call, int target) {
    add(call, target, Exposure.EPOCH_LOCK_OFFSET, -WRITER);
  }

  void lockAccumulates(String call, int target) {
    seize(call, target, Exposure.ACCUMULATE_LOCK_OFFSET);
  }

  void unlockAccumulates(String call, int target) {
    add(call, target, Exposure.ACCUMULATE_LOCK_OFFSET, -WRITER);
  }

  private void seize(String call, int target, int offset) {
    for (int tries = 0;
        update(call, target, offset, AtomicOperator.SWAP_IF_EQUAL, WRITER) > 0;
        tries++) {
      pause(call, target, tries);
    }
  }

  private long add(String call, int target, int offset, long amount) {
    return update(call, target, offset, AtomicOperator.SUM, amount);
  }

  /** Returns the old value. A swap expects zero. */
  private long update(String call, int target, int offset, AtomicOperator operator, long operand) {
    long[] old = {0};
    RemoteAccess access = targets.access(call);
    Targets.bindWords(access.operand(), operand);
    Targets.bindWords(access.compare(), 0);
    Targets.bindWords(access.result(), old);
    access.atomic(targets.control(target, offset, 1), Long.BYTES, operator, AtomicType.INT64, true);
    return targets.complete(access) ? old[0] : FAILED;
  }

  private void pause(String call, int target, int tries) {
    targets.engine.progress().pause(tries, targets.label(call, target));
  }
}
