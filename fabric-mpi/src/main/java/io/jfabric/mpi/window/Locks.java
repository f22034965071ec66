package io.jfabric.mpi.window;

import io.jfabric.choice.Chooser;
import io.jfabric.mpi.window.LockChannel.Failed;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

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

  /** Names a lock to a {@link Chooser}. */
  private record Key(int context, int process, int offset) {}

  private final Targets targets;

  /** Stands in for the protocol, whose many orders differ in nothing that a program sees. */
  private final @Nullable Chooser chooser;

  private final Map<Integer, QueueLock> epochLocks = new ConcurrentHashMap<>(0);
  private final Map<Integer, QueueLock> accumulateLocks = new ConcurrentHashMap<>(0);

  /** The targets whose accumulate lock a thread of this rank holds or waits for. */
  private final Set<Integer> accumulating = ConcurrentHashMap.newKeySet(0);

  public Locks(Targets targets) {
    this.targets = targets;
    chooser = targets.engine.chooser();
  }

  public boolean lockShared(String call, int target, boolean holdsOtherLocks) {
    return succeeds(() -> lock(call, target, Exposure.EPOCH_LOCK_OFFSET, false, holdsOtherLocks));
  }

  public boolean unlockShared(String call, int target) {
    return succeeds(() -> unlock(call, target, Exposure.EPOCH_LOCK_OFFSET, false));
  }

  public boolean lockExclusive(String call, int target) {
    return succeeds(() -> lock(call, target, Exposure.EPOCH_LOCK_OFFSET, true, false));
  }

  public boolean unlockExclusive(String call, int target) {
    return succeeds(() -> unlock(call, target, Exposure.EPOCH_LOCK_OFFSET, true));
  }

  /** Runs an action while it alone holds a target's accumulate lock. */
  public boolean exclusively(String call, int target, Runnable action) {

    while (!accumulating.add(target)) {
      targets
          .engine
          .progress()
          .awaitCondition(() -> !accumulating.contains(target), targets.label(call, target));
    }
    try {
      return succeeds(
          () -> {
            lock(call, target, Exposure.ACCUMULATE_LOCK_OFFSET, true, false);
            try {
              action.run();
            } finally {
              unlock(call, target, Exposure.ACCUMULATE_LOCK_OFFSET, true);
            }
          });
    } finally {
      accumulating.remove(target);
      targets.engine.progress().wake();
    }
  }

  private void lock(String call, int target, int offset, boolean exclusive, boolean holdsOtherLocks)
      throws Failed {
    if (chooser != null) {
      chooser.lock(keyOf(target, offset), exclusive, targets.label(call, target));
    } else if (exclusive) {
      lockOf(target, offset).lockExclusive(call);
    } else {
      lockOf(target, offset).lockShared(call, holdsOtherLocks);
    }
  }

  private void unlock(String call, int target, int offset, boolean exclusive) throws Failed {
    if (chooser != null) {
      chooser.unlock(keyOf(target, offset));
    } else if (exclusive) {
      lockOf(target, offset).unlockExclusive(call);
    } else {
      lockOf(target, offset).unlockShared(call);
    }
  }

  private Key keyOf(int target, int offset) {
    return new Key(targets.channel.context(), targets.channel.local().process(target), offset);
  }

  private QueueLock lockOf(int target, int offset) {
    Map<Integer, QueueLock> locks =
        offset == Exposure.EPOCH_LOCK_OFFSET ? epochLocks : accumulateLocks;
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
