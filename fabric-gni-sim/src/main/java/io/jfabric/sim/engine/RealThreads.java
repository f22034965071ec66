package io.jfabric.sim.engine;

import io.jfabric.sim.engine.Strand.State;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * Lets threads that the JVM schedules wait in a simulation. While one of them waits, the machine
 * runs, as far as the earliest of their deadlines. The clock never jumps to a deadline, since any
 * other thread may yet send: while a timed wait has no events left, it follows the real clock.
 */
final class RealThreads {
  private final Engine engine;
  private final Timekeeping timekeeping;
  private final EventQueue deadlines = new EventQueue();
  private final Set<Strand> waiters = new LinkedHashSet<>();

  /** Whether events fire even while nobody waits. */
  boolean runsByItself;

  private long anchorPicos;
  private long anchorRealNanos;

  RealThreads(Engine engine, Timekeeping timekeeping) {
    this.engine = engine;
    this.timekeeping = timekeeping;
    this.runsByItself = timekeeping == Timekeeping.REAL;
  }

  Set<Strand> waiters() {
    return waiters;
  }

  boolean hasDeadlines() {
    return deadlines.size() > 0;
  }

  long nanoTime() {
    if (timekeeping == Timekeeping.REAL) {
      return System.nanoTime();
    }
    followRealClock();
    return Picos.toNanos(engine.nowPicos());
  }

  /** Fires the events that a waiting thread would have fired, had they been there. */
  void keepRunning() {
    if (runsByItself || !waiters.isEmpty()) {
      while (engine.fireNext(deadlines.firstPicos())) {}
    }
  }

  void idle(Strand self, long pollPicos) {
    if (hasDeadlines()) {
      followRealClock();
    } else if (timekeeping != Timekeeping.REAL) {
      long now = engine.nowPicos();
      self.pace.noteFruitless(engine, now);
      long until = Picos.plus(now, pollPicos + self.pace.pausePicos(engine, now));
      while (self.pace.isIdle() && engine.fireNext(until)) {}
      if (self.pace.isIdle()) {
        engine.advanceTo(until);
      }
    }
  }

  /** Waits for the bell, the time-out, an interrupt or the rank's end. The lock is held once. */
  void await(Strand self, Bell bell, long timeoutPicos, String waitingFor) {
    boolean virtual = timekeeping != Timekeeping.REAL;
    followRealClock();
    long deadline = virtual ? Picos.plus(engine.nowPicos(), timeoutPicos) : Picos.NEVER;
    while (!bell.rung && engine.fireNext(Math.min(deadline, deadlines.firstPicos()))) {}
    if (bell.rung) {
      return;
    }
    if (timekeeping == Timekeeping.ONE_THREAD && !runsByItself) {
      jumpTo(deadline, waitingFor);
      return;
    }
    self.waitingFor = waitingFor;
    long realPicos = deadline == Picos.NEVER ? timeoutPicos : deadline - engine.nowPicos();
    boolean expired = sleep(self, bell, deadline, realPicos);
    if (expired && deadline != Picos.NEVER) {
      engine.advanceTo(deadline);
    } else {
      followRealClock();
    }
    if (self.isPending()) {
      deadlines.remove(self);
    }
  }

  private boolean sleep(Strand self, Bell bell, long deadlinePicos, long realPicos) {
    long startNanos = System.nanoTime();
    if (deadlinePicos != Picos.NEVER) {
      if (!hasDeadlines()) {
        anchorPicos = engine.nowPicos();
        anchorRealNanos = startNanos;
      }
      deadlines.add(self, deadlinePicos);
    }
    self.thread = Thread.currentThread();
    self.setState(State.WAITING);
    waiters.add(self);
    long nanos = Math.ceilDiv(realPicos, Picos.NANOSECOND);
    long leftNanos = nanos;
    while (leftNanos > 0 && !bell.rung && !self.hasEnded() && !self.isInterrupted()) {
      engine.lock().unlock();
      try {
        if (realPicos == Picos.NEVER) {
          LockSupport.park(this);
        } else {
          LockSupport.parkNanos(this, leftNanos);
        }
      } finally {
        engine.lock().lock();
      }
      leftNanos = nanos - (System.nanoTime() - startNanos);
    }
    waiters.remove(self);
    self.setState(State.RUNNING);
    if (!self.scheduled) {
      self.thread = null;
    }
    return leftNanos <= 0;
  }

  private void jumpTo(long deadlinePicos, String waitingFor) {
    if (deadlinePicos == Picos.NEVER) {
      throw new IllegalStateException(
          "deadlock: the only thread of this simulation waits without a time-out for "
              + waitingFor
              + ", and nothing is on its way; post or release first, and poll the other endpoints");
    }
    engine.advanceTo(deadlinePicos);
  }

  private void followRealClock() {
    if (hasDeadlines()) {
      long real = Picos.plus(anchorPicos, Picos.ofNanos(System.nanoTime() - anchorRealNanos));
      engine.advanceTo(Math.min(real, deadlines.firstPicos()));
    }
  }
}
