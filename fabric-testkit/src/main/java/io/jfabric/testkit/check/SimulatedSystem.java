package io.jfabric.testkit.check;

import io.jfabric.Job;
import io.jfabric.launch.load.RankCalls;
import io.jfabric.launch.load.RankSystem;
import io.jfabric.launch.load.ShutdownHooks;
import io.jfabric.sim.Simulation;
import io.jfabric.sim.observe.CallingRank;
import io.jfabric.sim.tools.Tooling;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Stands in for the process, to each rank of one run: its end, its sleeps and its clocks. */
final class SimulatedSystem implements RankSystem {
  /** Twice the simulator's limit of empty polls, whose report says more. */
  private static final long MAX_IDLE_SLEEPS = 2_000_000;

  /** Marks the exit that fails a run, and holds the stack of its call. */
  static final class Exit extends Error {
    Exit(int status) {
      super("System.exit(" + status + ")");
    }
  }

  private final Trial trial;
  private final Notices notices;
  private final LongSupplier transfers;
  private final AtomicReference<@Nullable Exit> failedExit = new AtomicReference<>();
  private final AtomicLong transfersAtLastSleep = new AtomicLong();
  private final AtomicLong idleSleeps = new AtomicLong();

  SimulatedSystem(Trial trial, Notices notices, LongSupplier transfers) {
    this.trial = trial;
    this.notices = notices;
    this.transfers = transfers;
  }

  @Nullable Exit failedExit() {
    return failedExit.get();
  }

  /** Called on a rank's main thread, with the loader of its classes and that of its threads. */
  void begin(ClassLoader classes, ClassLoader context) {
    CallingRank rank = Tooling.callingRank().orElseThrow();
    rank.claim(classes);
    rank.atExit(
        () -> {
          if (trial.awaitsThreads) {
            awaitThreads(rank, context);
          }
        },
        SimulatedSystem::runHooks);
  }

  @Override
  public void exit(int status) {
    if (Simulation.current().isPresent()) {
      runHooks();
    }
    halt(status);
  }

  @Override
  public void halt(int status) {
    Exit exit = new Exit(status);
    CallingRank rank = Tooling.callingRank().orElse(null);
    if (rank != null) {
      if (status != 0 || trial.everyExitFails) {
        failedExit.compareAndSet(null, exit);
      }
      if (status == 0 && trial.everyExitFails) {
        Job.current().abort(1, "the rank called System.exit(0)");
      }
      rank.exit(status);
    }
    throw exit;
  }

  @Override
  public void addShutdownHook(Thread hook) {
    hooks().add(hook);
    if (!hook.isVirtual()) {
      Tooling.callingRank().ifPresent(CallingRank::noteUnusedThread);
    }
  }

  @Override
  public boolean removeShutdownHook(Thread hook) {
    return hooks().remove(hook);
  }

  @Override
  public boolean standsForUserThread() {
    return Thread.currentThread().isVirtual()
        && Tooling.callingRank().filter(CallingRank::isScheduled).isPresent();
  }

  @Override
  public void charge(Duration time) {
    Tooling.callingRank().ifPresent(rank -> rank.charge(time));
  }

  @Override
  public long nanoTime() {
    if (readsRealClock()) {
      return System.nanoTime();
    }
    RankCalls.chargeSoFar();
    return Job.current().nanoTime();
  }

  @Override
  public Clock clock() {
    return readsRealClock() ? Clock.systemUTC() : new VirtualClock(this::nanoTime, ZoneOffset.UTC);
  }

  /** Real if it may be waiting for a thread that runs in real time, and else virtual. */
  @Override
  public void sleep(Duration time) throws InterruptedException {
    CallingRank rank = Tooling.callingRank().orElse(null);
    if (rank != null && rank.hasTurn() && !rank.runHasPlainThreads()) {
      awaitCommonPool(rank, time);
      countIdleSleep();
      Job.current().sleep(time);
      return;
    }
    Thread.sleep(time);
    if (rank != null && trial.virtualClocks && (rank.hasTurn() || !notices.replays())) {
      Job.current().sleep(time); // The program's clocks must show that it has slept.
    }
  }

  private static void awaitCommonPool(CallingRank rank, Duration limit)
      throws InterruptedException {
    long start = System.nanoTime();
    while (rank.commonPoolIsBusy() && limit.minusNanos(System.nanoTime() - start).isPositive()) {
      Thread.sleep(1);
    }
  }

  private void countIdleSleep() {
    long seen = transfers.getAsLong();
    if (transfersAtLastSleep.getAndSet(seen) != seen) {
      idleSleeps.set(0);
    }
    if (idleSleeps.incrementAndGet() > MAX_IDLE_SLEEPS) {
      throw new IllegalStateException("ranks sleep again and again, and nothing is on its way");
    }
  }

  private boolean readsRealClock() {
    if (!trial.virtualClocks) {
      notices.realClockRead();
      Tooling.noteRealClockRead();
    }
    return !trial.virtualClocks;
  }

  private void awaitThreads(CallingRank rank, ClassLoader context) {
    var _ = Thread.interrupted();
    try {
      rank.awaitPlainThreads(context)
          .forEach(idle -> notices.workerLeftIdle(Job.current().rank(), idle));
    } catch (InterruptedException _) {
      awaitThreads(rank, context); // As a JVM, which waits whatever interrupts main.
    }
  }

  /** Each runs on a thread that the simulation schedules, so that the run still replays. */
  private static void runHooks() {
    Job job = Job.current();
    List<Thread> started = new ArrayList<>();
    hooks().start(hook -> started.add(job.startThread(hook.getName(), () -> runHook(hook))));
    while (!started.isEmpty()) {
      try {
        job.join(started.getLast());
        started.removeLast();
      } catch (InterruptedException _) {
        // As a JVM, which waits for its hooks regardless.
      }
    }
  }

  @SuppressWarnings("DoNotCall") // Its task is to run here, and not on the hook's own thread.
  private static void runHook(Thread hook) {
    try {
      if (hook.isVirtual()) {
        hook.start(); // Its run() does nothing.
        hook.join();
      } else {
        hook.run();
      }
    } catch (InterruptedException | RuntimeException e) {
      hook.getUncaughtExceptionHandler().uncaughtException(hook, e);
    }
  }

  private static ShutdownHooks hooks() {
    return Job.current().local(ShutdownHooks.class, ShutdownHooks::new);
  }
}
