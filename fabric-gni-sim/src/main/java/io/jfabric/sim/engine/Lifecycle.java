package io.jfabric.sim.engine;

import static java.util.Objects.requireNonNull;

import io.jfabric.sim.engine.Event.Role;
import io.jfabric.sim.engine.Strand.State;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts, pauses and ends the simulation's own threads, and watches a run from outside. */
public final class Lifecycle {
  private static final long WATCH_NANOS = 50_000_000;

  /** Real time that unwinding may stand still before the remaining threads are left behind. */
  private static final long UNWIND_NANOS = 1_000_000_000;

  private final Threads threads;
  private final Engine engine;
  private final Turns turns;
  private final Condition changed;

  public Lifecycle(Threads threads) {
    this.threads = threads;
    this.engine = threads.engine;
    this.turns = threads.turns;
    this.changed = engine.lock().newCondition();
  }

  /** From now on threads take turns. */
  public void begin() {
    turns.inForce = true;
    threads.real.runsByItself = true;
  }

  /**
   * Adds a thread, which runs from the caller's time on. It inherits no thread-local values.
   *
   * @param task must not throw
   * @param onEnd runs as an event, at the thread's last moment
   */
  public Strand spawn(
      RankProcess process, String name, boolean daemon, Runnable task, Consumer<Thread> onEnd) {
    Strand strand = new Strand(turns, process);
    Thread thread =
        Thread.ofVirtual()
            .name(name)
            .inheritInheritableThreadLocals(false)
            .unstarted(() -> live(strand, task, onEnd));

    strand.thread = thread;
    strand.scheduled = true;
    strand.daemon = daemon;
    strand.setState(State.BUSY);
    strand.cpu.picos = threads.nowPicos();
    turns.strands.add(strand);
    process.strands.add(strand);
    threads.noteStarted(strand);
    turns.plain.noteScheduled(thread);
    if (turns.inForce) {
      engine.schedule(strand, strand.cpu.picos, Role.THREAD);
    } else {
      Turns.handTo(strand);
    }
    return strand;
  }

  /** Starts a thread ahead of its first turn, so that the application finds it alive. */
  public void startEarly(Strand strand) {
    if (!strand.started) {
      strand.started = true;
      strand.thread().start();
    }
  }

  public PlainThreads plainThreads() {
    return turns.plain;
  }

  /**
   * Runs a call into the core that may take a domain's lock, which comes before the engine's. While
   * threads take turns none holds such a lock, so it runs on the spot.
   */
  public void runErrand(Runnable errand) {
    if (turns.inForce) {
      errand.run();
    } else {
      Thread.ofVirtual().inheritInheritableThreadLocals(false).start(errand);
    }
  }

  public void pause(RankProcess process) {
    process.paused = true;
  }

  public void resume(RankProcess process) {
    process.paused = false;
    process.resumeBells().forEach(threads::ring);
    process.resumeBells().clear();
    for (Strand strand : process.strands) {
      if (turns.inForce && strand.state() == State.PAUSED) {
        turns.wake(strand, threads.nowPicos());
      }
    }
  }

  /** Makes every thread of a process unwind with {@link RankEnded}. */
  public void end(RankProcess process) {
    process.ended = true;
    for (Strand strand : process.strands) {
      if (turns.inForce) {
        turns.wake(strand, threads.nowPicos());
      }
    }
    for (Strand waiter : threads.real.waiters()) {
      if (waiter.process == process) {
        LockSupport.unpark(waiter.thread);
      }
    }
  }

  /** Stops the run: no event fires, and no other thread gets a turn. */
  public void halt() {
    turns.halted = true;
    changed.signalAll();
  }

  /** The threads that have not ended, in the order of their start. */
  public List<Strand> remaining() {
    Set<Strand> remaining = new LinkedHashSet<>(turns.strands);
    threads.real.waiters().stream().filter(w -> w.process != null).forEach(remaining::add);
    return List.copyOf(remaining);
  }

  /**
   * Runs until {@link #halt}, and returns null; or until nothing has moved for a while of real
   * time, and returns why. The lock is held exactly once.
   */
  public @Nullable Stall supervise(long patienceNanos) throws InterruptedException {
    if (turns.inForce) {
      Turns.handTo(turns.chooseNext());
    }
    StallDetector detector = new StallDetector(threads, patienceNanos);
    Stall stall = null;
    while (!turns.halted && stall == null) {
      var _ = changed.awaitNanos(WATCH_NANOS);
      stall = turns.halted ? null : detector.inspect();
    }
    return stall;
  }

  /** After a run: unwinds the threads that are left, one at a time if they take turns. */
  public void unwind(List<RankProcess> processes) {
    engine.cancelAll();
    processes.forEach(process -> process.ended = true);
    threads.real.waiters().forEach(waiter -> LockSupport.unpark(waiter.thread));
    turns.unwinding = true;
    engine.recording = false;
    threads.real.runsByItself = false;
    turns.halted = false;
    Strand running = turns.running;
    if (running != null && threads.isBlocked(running.thread())) {
      running.thread().interrupt();
      turns.release();
    }
    if (turns.inForce) {
      for (Strand strand : turns.strands) {
        if (strand != running) {
          engine.schedule(strand, engine.nowPicos(), Role.THREAD);
        }
      }
      if (running == null) {
        Turns.handTo(turns.chooseNext());
      }
    } else {
      turns.strands.forEach(strand -> strand.thread().interrupt());
    }
    awaitLastThread();
    if (turns.inForce) {
      turns.release();
    }
    engine.recording = true;
  }

  private void awaitLastThread() {
    boolean interrupted = Thread.interrupted();
    int left = Integer.MAX_VALUE;
    while (!turns.strands.isEmpty() && turns.strands.size() < left) {
      left = turns.strands.size();
      try {
        var _ = changed.awaitNanos(UNWIND_NANOS);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void live(Strand self, Runnable task, Consumer<Thread> onEnd) {
    turns.awaitTurn(self);
    boolean wanted;
    engine.lock().lock();
    try {
      turns.resume(self);
      wanted = !self.hasEnded();
    } finally {
      engine.lock().unlock();
    }
    try {
      if (wanted) {
        task.run();
      }
    } finally {
      Turns.handTo(retire(self, onEnd));
    }
  }

  private @Nullable Strand retire(Strand self, Consumer<Thread> onEnd) {
    threads.enter();
    try {
      engine.instruments().threadEnded(self.rank(), Picos.toNanos(threads.nowPicos()));
      engine.cancel(self);
      self.setState(State.BUSY);
      turns.strands.remove(self);
      threads.noteEnded(self);
      engine.noteActivity();
      if (!turns.unwinding) {
        engine.schedule(
            Event.of(~self.rank(), () -> onEnd.accept(self.thread())),
            threads.nowPicos(),
            Role.THREAD);
      } else if (turns.strands.isEmpty()) {
        changed.signalAll();
      }
      Set<Strand> siblings = requireNonNull(self.process).strands;
      turns.noticeInterrupts(siblings);
      siblings.remove(self);
      return turns.inForce ? turns.chooseNext() : null;
    } finally {
      threads.leave();
    }
  }
}
