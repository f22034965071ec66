package io.jfabric.launch.rank;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.internal.Exits;
import io.jfabric.internal.TemporaryFolders;
import io.jfabric.internal.live.LiveRank;
import io.jfabric.internal.live.RankTools;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * How a rank ends, and what its end does to the job.
 *
 * <p>Shutdown hooks run side by side, so ours cannot know whether one of the program's will still
 * finalize MPI. A supervisor therefore judges the exit once the process has ended. Without one, the
 * rank leaves the job as soon as it is exiting and owes the others nothing, and the launcher fails
 * the job if the process ends before that; it aborts only if no other hook can be running. No clock
 * takes part in either decision.
 */
final class RankExit implements RankEnd {
  /** Hydra and Slurm drop the output that they have not passed on when they kill a job. */
  private static final long OUTPUT_GRACE_NANOS = 200_000_000;

  /** How long other hooks have before the rank says why its exit is about to fail the job. */
  private static final long NOTICE_DELAY_NANOS = 1_000_000_000;

  private static final long POLL_NANOS = 10_000_000;

  /** A killed launcher's sockets close before it is quite dead, and its files can be reclaimed. */
  private static final long DEATH_GRACE_NANOS = 200_000_000;

  private final ProcessManager manager;
  private final @Nullable ExitSupervisor supervisor;
  private final AtomicBoolean failing = new AtomicBoolean();
  private @Nullable String abortReason;
  private @Nullable LastThread lastThread;
  private boolean inBarrier;
  private boolean exitingWell;
  private boolean left;

  RankExit(ProcessManager manager, @Nullable ExitSupervisor supervisor) {
    this.manager = manager;
    this.supervisor = supervisor;
  }

  void watchProcess() {
    manager.connection().onLoss(this::launcherLost);
    try {
      if (supervisor == null) {
        ExitStatus.onShutdown(this::exitUnsupervised);
      } else {
        Runtime.getRuntime().addShutdownHook(new Thread(this::announceExit, "fabric-leave"));
      }
    } catch (IllegalStateException _) {
      // The rank joins from a shutdown hook, so its program is doing so on purpose.
      announceExit();
    }
    if (!underOwnLauncher()) {
      TemporaryFolders.watch(new FolderReaper());
    }
    for (Thread thread : candidatesForMain()) {
      if (thread.getName().equals("main")) {
        abortIfThrows(thread);
      }
    }
  }

  @Override
  public synchronized void abortOnExit(@Nullable String reason) {
    abortReason = reason;
    if (supervisor != null) {
      supervisor.abortOnExit(reason);
    }
    leaveIfDone();
  }

  @Override
  public synchronized void afterLastThread(@Nullable Runnable action) {
    if (lastThread != null) {
      lastThread.cancel();
    }
    lastThread = action == null ? null : LastThread.start(action);
  }

  @Override
  public synchronized void enterBarrier() {
    if (left) {
      throw new FabricException(
          ErrorCode.ECANCELED,
          "rank "
              + manager.rank()
              + " left the job when its JVM began to shut down: to use the job in a shutdown hook,"
              + " set a reason with Job.abortOnExit beforehand, and clear it in the hook");
    }
    inBarrier = true;
  }

  @Override
  public synchronized void exitBarrier() {
    inBarrier = false;
    leaveIfDone();
  }

  @Override
  public void abort(int code, String reason) {
    if (failing.compareAndSet(false, true)) {
      System.out.flush();
      System.err.println("rank " + manager.rank() + " aborted the job: " + reason);
      RankTools tools = LiveRank.ofProcess().toolsIfStarted();
      if (tools != null) {
        tools.failing(reason);
      }
      if (!underOwnLauncher()) {
        LockSupport.parkNanos(OUTPUT_GRACE_NANOS);
      }
      manager.connection().expectClose();
      manager.abort(Exits.failureStatus(code), reason);
    }
    Exits.fail(code);
  }

  private boolean underOwnLauncher() {
    return supervisor != null && supervisor.isOwnLauncher();
  }

  private static Iterable<Thread> candidatesForMain() {
    return Thread.currentThread().getName().equals("main")
        ? List.of(Thread.currentThread())
        : Thread.getAllStackTraces().keySet();
  }

  /** Other threads may keep the JVM alive after its main thread has thrown. */
  private void abortIfThrows(Thread main) {
    Thread.UncaughtExceptionHandler printer = main.getUncaughtExceptionHandler();
    main.setUncaughtExceptionHandler(
        (thread, e) -> {
          try {
            printer.uncaughtException(thread, e);
          } finally {
            abort(1, "the main thread threw " + e.toString().lines().findFirst().orElse(""));
          }
        });
  }

  private void launcherLost(String cause) {
    if (failing.compareAndSet(false, true)) {
      System.err.println("rank " + manager.rank() + " ends because it lost its launcher: " + cause);
      LockSupport.parkNanos(DEATH_GRACE_NANOS);
      Exits.fail(1);
    }
  }

  private void announceExit() {
    manager.connection().prepareForExit();
    if (supervisor != null) {
      supervisor.exiting();
    } else {
      synchronized (this) {
        exitingWell = true;
      }
    }
  }

  /** After a signal the rank stays in the job, so the launcher takes its end for a failure. */
  private void exitUnsupervised(Thread initiator, int status) {
    manager.connection().prepareForExit();
    if (failing.get() || status == ExitStatus.SIGNALLED) {
      return;
    } else if (status != 0) {
      abort(status, "the rank exited with code " + status);
    }
    synchronized (this) {
      exitingWell = true;
      leaveIfDone();
    }
    long startNanos = System.nanoTime();
    while (owed() != null && System.nanoTime() - startNanos < NOTICE_DELAY_NANOS) {
      boolean alone = !OtherHooks.mayRun(initiator);
      String reason = owed();
      if (alone && reason != null) {
        abort(1, reason);
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
    String reason = owed();
    if (reason != null) {
      System.err.println(
          "rank "
              + manager.rank()
              + " is exiting, which fails the job unless a shutdown hook still puts this right: "
              + reason);
      LockSupport.parkNanos(OUTPUT_GRACE_NANOS);
    }
  }

  /** The reason to abort, unless the rank is in a barrier and so at work with the others. */
  private synchronized @Nullable String owed() {
    return inBarrier ? null : abortReason;
  }

  private synchronized void leaveIfDone() {
    if (exitingWell && abortReason == null && !inBarrier && !left && !failing.get()) {
      left = true;
      manager.connection().expectClose();
      try {
        manager.leave();
      } catch (FabricException _) {
        // Some launchers close the connection instead of answering.
      }
    }
  }
}
