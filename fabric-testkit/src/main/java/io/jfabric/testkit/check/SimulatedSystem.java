package io.jfabric.testkit.check;

import io.jfabric.Job;
import io.jfabric.launch.load.RankSystem;
import io.jfabric.sim.Simulation;
import io.jfabric.sim.tools.Tooling;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Exits and sleeps for the ranks of one run. */
final class SimulatedSystem implements RankSystem {
  /** Twice the simulator's limit of empty polls, whose report says more. */
  private static final long MAX_IDLE_SLEEPS = 2_000_000;

  /** Marks the exit that fails a run, and holds the stack of its call. */
  static final class Exit extends Error {
    Exit(int status) {
      super("System.exit(" + status + ")");
    }
  }

  private final boolean everyExitFails;
  private final LongSupplier transfers;
  private final AtomicReference<@Nullable Exit> failedExit = new AtomicReference<>();
  private final AtomicLong transfersAtLastSleep = new AtomicLong();
  private final AtomicLong idleSleeps = new AtomicLong();

  SimulatedSystem(boolean everyExitFails, LongSupplier transfers) {
    this.everyExitFails = everyExitFails;
    this.transfers = transfers;
  }

  @Nullable Exit failedExit() {
    return failedExit.get();
  }

  @Override
  public void exit(int status) {
    Exit exit = new Exit(status);
    if (Simulation.current().isPresent()) {
      if (status != 0 || everyExitFails) {
        failedExit.compareAndSet(null, exit);
      }
      if (status == 0 && everyExitFails) {
        Job.current().abort(1, "it called System.exit(0)");
      }
      Tooling.exit(status);
    }
    throw exit;
  }

  @Override
  public void charge(Duration time) {
    if (Simulation.current().isPresent()) {
      Tooling.charge(time);
    }
  }

  /** Virtual, unless it may be waiting for a thread that runs in real time. */
  @Override
  public void sleep(Duration time) throws InterruptedException {
    if (Simulation.current().isEmpty() || Tooling.hasPlainThreads()) {
      Thread.sleep(time);
      return;
    }
    long seen = transfers.getAsLong();
    if (transfersAtLastSleep.getAndSet(seen) != seen) {
      idleSleeps.set(0);
    }
    if (idleSleeps.incrementAndGet() > MAX_IDLE_SLEEPS) {
      throw new IllegalStateException("ranks sleep again and again, and nothing is on its way");
    }
    Job.current().sleep(time);
  }
}
