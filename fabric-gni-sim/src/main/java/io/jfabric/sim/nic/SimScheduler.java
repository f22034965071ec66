package io.jfabric.sim.nic;

import io.jfabric.core.spi.Scheduler;
import io.jfabric.sim.engine.Picos;
import io.jfabric.sim.engine.Strand;
import io.jfabric.sim.engine.Threads;

/** A domain's time, chance and threads, all from its simulation. */
final class SimScheduler implements Scheduler {
  private final Host host;
  private final Threads threads;
  private final boolean warnsOfStalls;
  private final Host.Daemons daemons;

  SimScheduler(Host host, boolean warnsOfStalls, Host.Daemons daemons) {
    this.host = host;
    this.threads = host.hardware.threads;
    this.warnsOfStalls = warnsOfStalls;
    this.daemons = daemons;
  }

  @Override
  public long nanoTime() {
    Strand own = threads.ownTurn();
    if (own != null) {
      return own.nanoTime();
    }
    threads.enter();
    try {
      return threads.nanoTime();
    } finally {
      threads.leave();
    }
  }

  @Override
  public long randomLong() {
    threads.enter();
    try {
      return host.hardware.keys.nextLong();
    } finally {
      threads.leave();
    }
  }

  @Override
  @SuppressWarnings("ThreadPriorityCheck") // The watchdog adds carriers if it does not help.
  public void idle() {
    threads.enter();
    try {
      threads.idle(host.process);
    } finally {
      threads.leave();
    }
    if (!threads.hasTurn() && Thread.currentThread().isVirtual()) {
      Thread.yield(); // The rank that it polls for may need this carrier.
    }
  }

  /**
   * Waking costs no virtual time, so a sleep is as prompt as a spin and far cheaper to simulate.
   */
  @Override
  public boolean spin(long idleNanos) {
    return false;
  }

  @Override
  public void park(long timeoutNanos) {
    threads.enter();
    try {
      threads.park(Picos.ofNanos(timeoutNanos), SimDevice.WAITING_FOR);
    } finally {
      threads.leave();
    }
  }

  @Override
  public void unpark(Thread thread) {
    threads.enter();
    try {
      threads.unpark(thread);
    } finally {
      threads.leave();
    }
  }

  @Override
  public void startDaemon(String name, Runnable task) {
    daemons.start(name, task);
  }

  @Override
  public boolean warnsOfStalls() {
    return warnsOfStalls;
  }
}
