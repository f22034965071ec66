package io.jfabric.launch.pmi;

import io.jfabric.internal.Exits;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a rank ends, and what its end does to the job. */
final class RankExit {
  private static final Duration FINALIZE_PATIENCE = Duration.ofSeconds(2);

  /** Hydra and Slurm drop the output that they have not passed on when they kill a job. */
  private static final long OUTPUT_GRACE_NANOS = 200_000_000;

  /** The program may leave the job in a shutdown hook of its own, which runs beside ours. */
  private static final long HOOK_GRACE_NANOS = 500_000_000;

  private static final long HOOK_BARRIER_GRACE_NANOS = 5_000_000_000L;
  private static final long POLL_NANOS = 10_000_000;

  /** A killed launcher's sockets close before it is quite dead, and its files can be reclaimed. */
  private static final long DEATH_GRACE_NANOS = 200_000_000;

  private final int rank;
  private final Supervisor supervisor;
  private final PmiClient client;
  private final AtomicBoolean failing = new AtomicBoolean();
  private volatile @Nullable String abortReason;
  private volatile boolean inBarrier;
  private volatile int exitCode;

  /** Who sees this process's exit code. */
  enum Supervisor {
    /** Our own launcher, which ends the job if it is not 0. */
    LOCAL_LAUNCHER,
    /** The fabric script, which opens the PMI session and then finalizes it or aborts. */
    SCRIPT,
    /** Nobody who acts on it: once a rank has finalized, Hydra lets the others run on. */
    NONE
  }

  RankExit(PmiChannel channel, int rank, Supervisor supervisor) {
    this.rank = rank;
    this.supervisor = supervisor;
    this.client = new PmiClient(channel, this::launcherLost);
  }

  PmiClient client() {
    return client;
  }

  void watchProcess() {
    Runtime.getRuntime().addShutdownHook(new Thread(this::shutDown, "fabric-leave"));
    if (supervisor == Supervisor.NONE) {
      ExitCalls.watch(code -> exitCode = code);
    }
    threads().filter(thread -> thread.getName().equals("main")).forEach(this::abortIfThrows);
  }

  void abortOnExit(@Nullable String reason) {
    abortReason = reason;
  }

  void setInBarrier(boolean value) {
    inBarrier = value;
  }

  void abort(int code, String reason) {
    if (failing.compareAndSet(false, true)) {
      System.out.flush();
      System.err.println("rank " + rank + " aborted the job: " + reason);
      if (supervisor != Supervisor.LOCAL_LAUNCHER) {
        LockSupport.parkNanos(OUTPUT_GRACE_NANOS);
      }
      client.leave("cmd=abort exitcode=" + Exits.failureStatus(code), Duration.ZERO);
    }
    Exits.fail(code);
  }

  /** Other threads may keep the JVM alive after its main thread has thrown. */
  private void abortIfThrows(Thread main) {
    Thread.UncaughtExceptionHandler printer = main.getUncaughtExceptionHandler();
    main.setUncaughtExceptionHandler(
        (thread, e) -> {
          try {
            printer.uncaughtException(thread, e);
          } finally {
            abort(1, "its main thread threw " + e.toString().lines().findFirst().orElse(""));
          }
        });
  }

  private void launcherLost(String cause) {
    if (failing.compareAndSet(false, true)) {
      System.err.println("rank " + rank + " ends because it lost its launcher: " + cause);
      LockSupport.parkNanos(DEATH_GRACE_NANOS);
      Exits.fail(1);
    }
  }

  private void shutDown() {
    if (!failing.get() && threads().noneMatch(RankExit::handlesSignal)) {
      String reason = reasonAfterOtherHooks();
      if (reason != null) {
        abort(exitCode, reason);
      } else if (exitCode != 0) {
        abort(exitCode, "it exited with code " + exitCode);
      } else if (supervisor != Supervisor.SCRIPT && !inBarrier) {
        client.leave("cmd=finalize", FINALIZE_PATIENCE);
      }
    }
    client.stop();
  }

  private @Nullable String reasonAfterOtherHooks() {
    long start = System.nanoTime();
    while (abortReason != null
        && System.nanoTime() - start < (inBarrier ? HOOK_BARRIER_GRACE_NANOS : HOOK_GRACE_NANOS)) {
      LockSupport.parkNanos(POLL_NANOS);
    }
    return abortReason;
  }

  /** A signal is not this rank's doing, and the launcher sees it for itself. */
  private static boolean handlesSignal(Thread thread) {
    return thread.getName().matches("SIG[A-Z]+ handler");
  }

  private static Stream<Thread> threads() {
    return Thread.getAllStackTraces().keySet().stream();
  }
}
