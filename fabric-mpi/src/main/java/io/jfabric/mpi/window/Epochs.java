package io.jfabric.mpi.window;

import static java.util.Objects.requireNonNull;

import io.jfabric.choice.Chooser;
import io.jfabric.mpi.call.RootedCalls;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.Constants;
import io.jfabric.mpi.comm.ErrorClass;
import io.jfabric.mpi.comm.ErrorScope;
import io.jfabric.mpi.comm.Errors;
import io.jfabric.mpi.comm.Groups;
import io.jfabric.mpi.engine.Failure;
import io.jfabric.mpi.engine.RankMap;
import io.jfabric.mpi.engine.Transfer;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The synchronisation of one rank's window. The epochs of {@code start} and {@code lockAll} open
 * toward each target at the first access, so that a target that is never accessed costs no wait.
 */
public final class Epochs {
  private static final int POSTED_TAG = 0;
  private static final int COMPLETED_TAG = 1;

  // What this rank holds of a target's lock, if not a positive number of shared locks.
  private static final int UNLOCKED = 0;
  private static final int EXCLUSIVE = -1;
  private static final int UNCHECKED = -2;

  private final ErrorScope window;
  private final Communicator communicator;
  private final Targets targets;
  private final Locks locks;
  private final TargetTable<AtomicInteger> held;
  private final AtomicInteger lockedTargets = new AtomicInteger();
  private boolean fenced;
  private boolean lockedAll;
  private boolean allUnchecked;

  /** While started: for each target, the receive of its post. */
  private @Nullable Map<Integer, Transfer> posts;

  /** While posted: the notices to the origins, and the receives of their completions. */
  private @Nullable List<Transfer> exposure;

  /** Stands for all of those, if the rank is being explored. */
  private Chooser.@Nullable Ticket exposureTicket;

  Epochs(ErrorScope window, Communicator communicator, Targets targets, Locks locks) {
    this.window = window;
    this.communicator = communicator;
    this.targets = targets;
    this.locks = locks;
    held = new TargetTable<>(communicator.size(), AtomicInteger::new);
  }

  /** Checks that an epoch covers a target, and waits until the target may be accessed. */
  void admit(String call, int target) {
    if (held.of(target).get() != UNLOCKED || allUnchecked) {
      return;
    }
    if (lockedAll) {
      lockShared(call, target);
      settle(call);
    } else if (posts != null && posts.containsKey(target)) {
      posts.get(target).await();
    } else if (!fenced || posts != null) {
      String misuse =
          call
              + " to rank "
              + target
              + " on "
              + window
              + " is outside any epoch; call fence, start or lock first";
      if (window.engine.isObserved()) {
        window
            .engine
            .tools()
            .report(
                "rank "
                    + window.engine.worldRank()
                    + ", at "
                    + Errors.callerIn(new Throwable())
                    + ": "
                    + misuse);
      }
      throw window.fail(ErrorClass.ERR_RMA_SYNC, misuse);
    }
  }

  public void fence(int assertion) {
    window.engine.enter("MPI_Win_fence", 0);
    try {
      checkAssertion(assertion);
      synchronize("MPI_Win_fence");
      fenced = (assertion & Constants.MODE_NOSUCCEED) == 0;
    } finally {
      window.engine.exit();
    }
  }

  /** Ends the last epoch, with all the other ranks. */
  void end() {
    synchronize("MPI_Win_free");
  }

  private void synchronize(String call) {
    require(
        posts == null && exposure == null && !isPassive(),
        call + " must follow the end of the epoch that start, post or a lock began");
    targets.flushAll(call);
    RootedCalls.barrier(communicator.collective(call)).run();
    settle(call);
  }

  public void start(@Nullable RankMap group, int assertion) {
    window.engine.enter("MPI_Win_start", 0);
    try {
      checkAssertion(assertion);
      require(posts == null && !isPassive(), "start must follow the end of the last access epoch");
      Map<Integer, Transfer> expected = new LinkedHashMap<>();
      for (int target : Groups.ranksIn(group, communicator.channel.local(), window)) {
        expected.put(target, notice("MPI_Win_start", Transfer.Mode.RECEIVE, target, POSTED_TAG));
      }
      posts = expected;
      fenced = false;
    } finally {
      window.engine.exit();
    }
  }

  public void complete() {
    window.engine.enter("MPI_Win_complete", 0);
    try {
      String call = "MPI_Win_complete";
      require(posts != null, "complete must follow start");
      Map<Integer, Transfer> expected = requireNonNull(posts);
      posts = null;
      targets.flushAll(call);
      List<Transfer> notices = new ArrayList<>(expected.values());
      for (int target : expected.keySet()) {
        notices.add(notice(call, Transfer.Mode.SEND, target, COMPLETED_TAG));
      }
      completeAll(call, notices);
    } finally {
      window.engine.exit();
    }
  }

  public void post(@Nullable RankMap group, int assertion) {
    window.engine.enter("MPI_Win_post", 0);
    try {
      checkAssertion(assertion);
      require(exposure == null, "post must follow the waitFor that ends the last one");
      List<Transfer> notices = new ArrayList<>();
      VarHandle.fullFence();
      for (int origin : Groups.ranksIn(group, communicator.channel.local(), window)) {
        notices.add(notice("MPI_Win_post", Transfer.Mode.SEND, origin, POSTED_TAG));
        notices.add(notice("MPI_Win_wait", Transfer.Mode.RECEIVE, origin, COMPLETED_TAG));
      }
      exposure = notices;
      Chooser chooser = window.engine.chooser();
      if (chooser != null) {
        exposureTicket = chooser.started(() -> allDone(notices));
      }
    } finally {
      window.engine.exit();
    }
  }

  /**
   * Ends the exposure epoch if its origins are done or this may wait, and returns whether it did.
   */
  public boolean endExposure(boolean waits) {
    window.engine.enter(waits ? "MPI_Win_wait" : "MPI_Win_test", 0);
    try {
      require(exposure != null, "waitFor and test must follow post");
      List<Transfer> notices = requireNonNull(exposure);
      Chooser chooser = window.engine.chooser();
      if (chooser == null || chooser.pollsInVain()) {
        window.engine.progress().poll("MPI_Win_test");
      }
      if (chooser != null) {
        Chooser.Ticket ticket = requireNonNull(exposureTicket);
        String call = waits ? "MPI_Win_wait" : "MPI_Win_test";
        if (chooser.report(List.of(ticket), Chooser.Quantity.ALL, waits, call).isEmpty()) {
          return false;
        }
        ticket.completed();
      } else if (!waits && !allDone(notices)) {
        return false;
      }
      exposure = null;
      completeAll("MPI_Win_wait", notices);
      return true;
    } finally {
      window.engine.exit();
    }
  }

  public void lock(int lockType, int target, int assertion) {
    window.engine.enter("MPI_Win_lock", 0);
    try {
      String call = "MPI_Win_lock";
      checkAssertion(assertion);
      checkLocksAllowed();
      if (lockType != Constants.LOCK_EXCLUSIVE && lockType != Constants.LOCK_SHARED) {
        throw window.fail(
            ErrorClass.ERR_LOCKTYPE,
            "the lock type is " + lockType + " but must be LOCK_EXCLUSIVE or LOCK_SHARED");
      }
      if (!isTarget(target)) {
        return;
      }
      require(
          held.of(target).get() == UNLOCKED && !lockedAll && posts == null,
          "an access epoch toward this rank is open already");
      if ((assertion & Constants.MODE_NOCHECK) != 0) {
        held.of(target).set(UNCHECKED);
      } else if (lockType == Constants.LOCK_SHARED) {
        lockShared(call, target);
      } else if (locks.lockExclusive(call, target)) {
        held.of(target).set(EXCLUSIVE);
      }
      if (held.of(target).get() != UNLOCKED) {
        lockedTargets.incrementAndGet();
      }
      settle(call);
    } finally {
      window.engine.exit();
    }
  }

  public void unlock(int target) {
    window.engine.enter("MPI_Win_unlock", 0);
    try {
      String call = "MPI_Win_unlock";
      if (isTarget(target)) {
        require(
            held.of(target).get() != UNLOCKED && !lockedAll,
            "unlock must follow a lock of the same rank");
        targets.flush(call, target);
        release(call, target);
        lockedTargets.decrementAndGet();
        settle(call);
      }
    } finally {
      window.engine.exit();
    }
  }

  public void lockAll(int assertion) {
    window.engine.enter("MPI_Win_lock_all", 0);
    try {
      String call = "MPI_Win_lock_all";
      checkAssertion(assertion);
      checkLocksAllowed();
      require(
          !isPassive() && posts == null, "lockAll must follow the end of the last access epoch");
      lockedAll = true;
      allUnchecked = (assertion & Constants.MODE_NOCHECK) != 0;
      // Loads and stores reach this rank's own memory unannounced, so its lock cannot be put off.
      admit(call, communicator.rank());
      settle(call);
    } finally {
      window.engine.exit();
    }
  }

  public void unlockAll() {
    window.engine.enter("MPI_Win_unlock_all", 0);
    try {
      String call = "MPI_Win_unlock_all";
      require(lockedAll, "unlockAll must follow lockAll");
      targets.flushAll(call);
      held.forEachUsed(target -> release(call, target));
      lockedAll = allUnchecked = false;
      settle(call);
    } finally {
      window.engine.exit();
    }
  }

  public void flush(String call, int target) {
    window.engine.enter(call, 0);
    try {
      if (isTarget(target)) {
        require(
            lockedAll || held.of(target).get() != UNLOCKED,
            "a flush must be within a lock of its rank");
        if (targets.isIdle(target)) {
          window.engine.progress().poll(call);
        }
        targets.flush(call, target);
        settle(call);
      }
    } finally {
      window.engine.exit();
    }
  }

  public void flushAll(String call) {
    window.engine.enter(call, 0);
    try {
      require(isPassive(), "a flush must be within a lock");
      window.engine.progress().poll(call);
      targets.flushAll(call);
      settle(call);
    } finally {
      window.engine.exit();
    }
  }

  /**
   * Applies the accesses that have reached this rank, for a program that watches its own memory.
   */
  public void sync() {
    window.engine.enter("MPI_Win_sync", 0);
    try {
      window.engine.progress().poll("MPI_Win_sync");
      VarHandle.fullFence();
    } finally {
      window.engine.exit();
    }
  }

  private void lockShared(String call, int target) {
    boolean holdsOthers = lockedAll ? target != communicator.rank() : lockedTargets.get() > 0;
    if (locks.lockShared(call, target, holdsOthers)) {
      held.of(target).incrementAndGet();
    }
  }

  private void release(String call, int target) {
    int holding = held.of(target).getAndSet(UNLOCKED);
    if (holding == EXCLUSIVE) {
      locks.unlockExclusive(call, target);
    }
    for (int i = 0; i < holding; i++) {
      locks.unlockShared(call, target);
    }
  }

  private static boolean allDone(List<Transfer> notices) {
    return notices.stream().allMatch(Transfer::isDone);
  }

  private Transfer notice(String call, Transfer.Mode mode, int peer, int tag) {
    return window.engine.transfer().start(call, mode, communicator.channel, peer, tag);
  }

  private void completeAll(String call, List<Transfer> notices) {
    for (Transfer notice : notices) {
      window.complete(notice, null);
    }
    settle(call);
  }

  /** Orders this rank's loads and stores with the accesses, and raises the failure of any. */
  void settle(String call) {
    VarHandle.fullFence();
    Failure failure = targets.takeFailure();
    if (failure != null) {
      throw window.raise(ErrorScope.errorOf(call + " on " + window, failure));
    }
  }

  private boolean isPassive() {
    return lockedAll || lockedTargets.get() > 0;
  }

  private boolean isTarget(int rank) {
    if (rank != Constants.PROC_NULL) {
      window.checkRank(rank, communicator.size(), ErrorClass.ERR_RANK);
    }
    return rank != Constants.PROC_NULL;
  }

  private void require(boolean condition, String rule) {
    if (!condition) {
      throw window.fail(ErrorClass.ERR_RMA_SYNC, "on " + window + ", " + rule);
    }
  }

  private void checkLocksAllowed() {
    require(
        !Boolean.parseBoolean(window.hint("no_locks")),
        "the hint no_locks forbids locks; leave it out, or synchronise with fence");
  }

  private void checkAssertion(int assertion) {
    int known =
        Constants.MODE_NOCHECK
            | Constants.MODE_NOPRECEDE
            | Constants.MODE_NOPUT
            | Constants.MODE_NOSTORE
            | Constants.MODE_NOSUCCEED;
    if ((assertion & ~known) != 0) {
      throw window.fail(
          ErrorClass.ERR_ASSERT,
          "the assertion is " + assertion + " but must be 0 or a combination of MODE_NO constants");
    }
  }
}
