package io.jfabric.mpi.window;

import io.jfabric.mpi.window.LockChannel.Failed;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The locks of a window's targets: one each for epochs, and one for the accumulates that are not
 * the fabric's atomics. A call returns false if it failed, and the targets then keep the cause.
 */
public final class Locks {
  /** The most ranks that a lock's word can name. */
  public static final int MAX_RANKS = QueueLock.MAX_RANKS;

  private interface Step {
    void run() throws Failed;
  }

  private final Targets targets;
  private final Map<Integer, QueueLock> epochLocks = new ConcurrentHashMap<>(0);
  private final Map<Integer, QueueLock> accumulateLocks = new ConcurrentHashMap<>(0);

  /** The targets whose accumulate lock a thread of this rank holds or waits for. */
  private final Set<Integer> accumulating = ConcurrentHashMap.newKeySet(0);

  public Locks(Targets targets) {
    this.targets = targets;
  }

  public boolean lockShared(String call, int target, boolean holdsOtherLocks) {
    return succeeds(() -> epochLock(target).lockShared(call, holdsOtherLocks));
  }

  public boolean unlockShared(String call, int target) {
    return succeeds(() -> epochLock(target).unlockShared(call));
  }

  public boolean lockExclusive(String call, int target) {
    return succeeds(() -> epochLock(target).lockExclusive(call));
  }

  public boolean unlockExclusive(String call, int target) {
    return succeeds(() -> epochLock(target).unlockExclusive(call));
  }

  /** Runs an action while it alone holds a target's accumulate lock. */
  public boolean exclusively(String call, int target, Runnable action) {
    QueueLock lock = lockOf(accumulateLocks, target, Exposure.ACCUMULATE_LOCK_OFFSET);
    while (!accumulating.add(target)) {
      targets
          .engine
          .progress()
          .awaitCondition(() -> !accumulating.contains(target), targets.label(call, target));
    }
    try {
      return succeeds(
          () -> {
            lock.lockExclusive(call);
            try {
              action.run();
            } finally {
              lock.unlockExclusive(call);
            }
          });
    } finally {
      accumulating.remove(target);
      targets.engine.progress().wake();
    }
  }

  private QueueLock epochLock(int target) {
    return lockOf(epochLocks, target, Exposure.EPOCH_LOCK_OFFSET);
  }

  private QueueLock lockOf(Map<Integer, QueueLock> locks, int target, int offset) {
    return locks.computeIfAbsent(
        target,
        _ -> new QueueLock(new LockChannel(targets, target, offset), targets.channel.rank()));
  }

  private static boolean succeeds(Step step) {
    try {
      step.run();
      return true;
    } catch (Failed keptByTheTargets) {
      return false;
    }
  }
}
