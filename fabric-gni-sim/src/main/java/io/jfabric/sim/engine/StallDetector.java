package io.jfabric.sim.engine;

import static java.util.Objects.requireNonNull;

import io.jfabric.internal.CommonPool;
import io.jfabric.log.Loggers;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Looks at a run from outside, for threads that hold it up where the simulation cannot see. */
final class StallDetector {
  /** Quiet for so long, or without turns, threads may be queueing for a carrier. */
  private static final long CARRIER_NANOS = 250_000_000;

  private final Threads threads;
  private final Turns turns;
  private final long patienceNanos;
  private long calls;
  private long lastCallNanos = System.nanoTime();
  private long lastWorkNanos = lastCallNanos;
  private long lastCarrierNanos = lastCallNanos;
  private boolean endedTurns;
  private boolean warned;

  StallDetector(Threads threads, long patienceNanos) {
    this.threads = threads;
    this.turns = threads.turns;
    this.patienceNanos = patienceNanos;
  }

  /** Called now and then under the lock. Returns why the run can never end, if it cannot. */
  @Nullable Stall inspect() {
    long now = System.nanoTime();
    boolean quiet = calls == threads.calls;
    if (!quiet) {
      calls = threads.calls;
      lastCallNanos = now;
    }
    provideCarriers(now, quiet);
    warnOfLongTurn(now);
    if (!quiet || !standsStill() || hasHelpAtWork(now)) {
      lastWorkNanos = now;
      return null;
    }
    if (mayLetOthersRun(now - lastWorkNanos)) {
      lastWorkNanos = now;
      return null;
    }
    if (now - lastWorkNanos <= patienceNanos) {
      return null;
    }
    return turns.strands.stream().anyMatch(Strand::isOutside)
        ? Stall.BLOCKED_OUTSIDE
        : Stall.DEADLOCK;
  }

  /** A thread that spins, or waits for a class's initialiser, looks like one that computes. */
  private void warnOfLongTurn(long now) {
    Strand running = turns.running;
    if (!warned
        && turns.inForce
        && running != null
        && turns.strands.size() > 1
        && (now - lastCallNanos) / 3 > patienceNanos
        && running.thread().getState() == Thread.State.RUNNABLE) {
      warned = true;
      Loggers.of(StallDetector.class)
          .warn(
              "no simulated rank has called the library for {} s, and none can while this thread computes, spins or waits for a class: {}",
              (now - lastCallNanos) / 1_000_000_000,
              running.stack().stream().limit(4).toList());
    }
  }

  private void provideCarriers(long now, boolean quiet) {
    Strand running = turns.running;
    boolean turnIsLate = quiet && running != null && running.hasTurn;
    long sinceNanos = turns.inForce ? lastCallNanos : lastCarrierNanos;
    if (turnIsLate || now - sinceNanos > CARRIER_NANOS) {
      lastCarrierNanos = now;
      int enough = turns.strands.size() + Runtime.getRuntime().availableProcessors();
      Carriers.addIfAllAreTaken(quiet, enough);
      if (!turns.inForce
          && threads.strandsByThread().keySet().stream().anyMatch(JvmThreads::isInCommonPool)) {
        CommonPool.provideWorkers(enough);
      }
    }
  }

  /** Whether every thread that the simulation knows is blocked, in it or outside it. */
  private boolean standsStill() {
    if (turns.inForce) {
      Strand running = turns.running;
      return running != null && (isStuck(running, running.thread()) || waitsWithTimeOut(running));
    }
    return !threads.real.hasDeadlines()
        && threads.strandsByThread().entrySet().stream()
            .filter(known -> known.getValue().process != null && known.getKey().isAlive())
            .allMatch(known -> isStuck(known.getValue(), known.getKey()));
  }

  /** A sleep alone is no fault, but may be one of many that wait for a thread without the turn. */
  private boolean waitsWithTimeOut(Strand running) {
    return turns.strands.size() > 1
        ? running.thread().getState() == Thread.State.TIMED_WAITING
        : JvmThreads.waitsWithTimeOut(running.thread());
  }

  private boolean isStuck(Strand strand, Thread thread) {
    return threads.isBlocked(thread)
        || strand.joined != null
        || (strand.scheduled
            ? endedTurns && JvmThreads.waitsWithTimeOut(thread)
            : JvmThreads.isIdleWorker(thread));
  }

  /** Long computing is no hang, on whichever thread. */
  private boolean hasHelpAtWork(long now) {
    boolean awaited = turns.strands.stream().anyMatch(Strand::isOutside);
    Optional<Thread> helper = turns.plain.atWork(awaited);
    if (helper.isPresent() && !warned && (now - lastCallNanos) / 3 > patienceNanos) {
      warned = true;
      Loggers.of(StallDetector.class)
          .warn(
              "every simulated rank has waited for {} s; the run goes on while the thread \"{}\" computes or sleeps",
              (now - lastCallNanos) / 1_000_000_000,
              helper.get().getName());
    }
    return helper.isPresent() || (now - lastWorkNanos > patienceNanos / 20 && runsVirtualThreads());
  }

  /** The JVM lists no virtual threads, but any that runs has a carrier. */
  private boolean runsVirtualThreads() {
    int taken = turns.plain.anyWereMade() ? Carriers.taken() : 0;
    return taken > 0
        && taken
            > turns.strands.stream()
                .filter(strand -> JvmThreads.isIn(strand.thread(), "<clinit>"))
                .count();
  }

  /** The thread that has the turn may be waiting for one that cannot run without it. */
  private boolean mayLetOthersRun(long blockedNanos) {
    Strand running = turns.running;
    if (!turns.inForce || running == null || turns.strands.size() == 1) {
      return false;
    }
    boolean mayEndByItself =
        !isStuck(running, running.thread())
            && (requireNonNull(running.process).strands.size() == 1
                || JvmThreads.isIn(running.thread(), "sleep"));
    if (blockedNanos <= (mayEndByItself ? patienceNanos : patienceNanos / 10)) {
      return false;
    }
    endedTurns = true;
    turns.forfeitReplay(
        "a rank's thread is blocked outside the library, and others must run meanwhile",
        running.stack());
    return true;
  }
}
