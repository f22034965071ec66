package io.jfabric.sim.engine;

import static java.util.Objects.requireNonNull;

import io.jfabric.sim.engine.Event.Role;
import io.jfabric.sim.engine.Strand.State;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The calling thread's time and waits. During a run the simulation's own threads take {@link
 * Turns}. Before it, and from the moment that any other thread joins in, all are {@link
 * RealThreads}. Every method is called between {@link #enter} and {@link #leave}.
 */
public final class Threads {
  /** How far ahead of the engine a thread may be and still take one empty poll at its word. */
  private static final long LOOKAHEAD_PICOS = 2 * Picos.MICROSECOND;

  /** A thread that swallows {@link RankEnded} this often will never end, and is left behind. */
  private static final int MAX_UNWINDINGS = 10_000;

  final Engine engine;
  final Turns turns;
  final RealThreads real;

  /** Made on first use: threads that take turns and never wake each other need no looking up. */
  private @Nullable Map<Thread, Strand> strandsByThread;

  private final Supplier<@Nullable RankProcess> callersProcess;
  private final long pollPicos;
  private final @Nullable Noise noise;
  long calls;

  /**
   * Makes the threads' side of an engine.
   *
   * @param pollPicos what an empty poll costs
   * @param pollLimit the empty polls after which a run in which nothing else happens is ended
   * @param callersProcess the rank that the calling thread has inherited, if any
   */
  public Threads(
      Engine engine,
      Timekeeping timekeeping,
      long pollPicos,
      long pollLimit,
      @Nullable Noise noise,
      Supplier<@Nullable RankProcess> callersProcess,
      Consumer<Stall> onStall) {
    this.engine = engine;
    this.turns = new Turns(engine, pollLimit, onStall);
    this.real = new RealThreads(engine, timekeeping);
    this.pollPicos = pollPicos;
    this.noise = noise;
    this.callersProcess = callersProcess;
  }

  /** Takes the lock. A caller whose turn it is not ends the taking of turns, and so the replay. */
  @SuppressWarnings("LockNotBeforeTry") // The caller's finally block calls leave().
  public void enter() {
    engine.lock().lock();
    calls++;
    if (turns.inForce && !turns.halted && !hasTurn() && engine.lock().getHoldCount() == 1) {
      turns.forfeitReplay(
          "a thread that the simulator does not schedule uses the library",
          List.of(new Throwable().getStackTrace()));
    }
  }

  public void leave() {
    try {
      if (!turns.inForce && !turns.halted && engine.lock().getHoldCount() == 1) {
        real.keepRunning();
      }
    } finally {
      engine.lock().unlock();
    }
  }

  /** Whether at most one thread runs, so that nothing changes behind an event's back. */
  public boolean takeTurns() {
    return turns.inForce;
  }

  /** Whether the calling thread is the one that the simulation has scheduled. */
  public boolean hasTurn() {
    return ownTurn() != null;
  }

  /**
   * The calling thread, if it is the one that the simulation has scheduled. This and {@link
   * #hasTurn} need no lock: a late answer is one from just before another thread joined in.
   */
  public @Nullable Strand ownTurn() {
    Strand running = turns.running;
    return running != null && running.thread == Thread.currentThread() ? running : null;
  }

  /** The time for the running thread, or for the event that is firing. */
  public long nowPicos() {
    Strand running = turns.running;
    return running == null ? engine.nowPicos() : running.cpu.picos;
  }

  /** The clock that the caller's time-outs go by. */
  public long nanoTime() {
    return turns.inForce ? Picos.toNanos(nowPicos()) : real.nanoTime();
  }

  /** Notes that the application has read the clock, so that its polls must not skip far. */
  public void noteClockRead() {
    self().pace.noteClockRead();
  }

  /** Notes that it has read the real clock, by which its polls may end. Needs no lock. */
  public void noteRealClockRead() {
    Strand own = ownTurn();
    if (own != null) {
      own.pace.noteRealClockRead();
    }
  }

  /** Says which plain thread the caller waits for at the end of its rank, if any. */
  public void noteJoining(@Nullable Thread plain) {
    Strand self = self();
    self.joined = plain;
    checkAlive(self);
  }

  /**
   * Charges processor time without a switch of threads, and returns the caller's time after it.
   *
   * @param fallback what stands for the processor of a thread that the simulation does not schedule
   */
  public long spend(Cpu fallback, long picos) {
    Strand running = turns.running;
    Cpu cpu = running == null ? fallback : running.cpu;
    if (running != null) {
      running.pace.reset();
      running.emptyPolls = 0;
    }
    cpu.picos = endOf(running, Math.max(cpu.picos, engine.nowPicos()), picos);
    return cpu.picos;
  }

  /** Charges the caller if it has the turn, which needs no lock. It counts as no progress. */
  public void spendInTurn(long picos) {
    Strand own = ownTurn();
    if (own != null) {
      own.cpu.picos = endOf(own, own.cpu.picos, picos);
    }
  }

  private long endOf(@Nullable Strand worker, long startPicos, long workPicos) {
    return noise == null || worker == null
        ? Picos.plus(startPicos, workPicos)
        : noise.endOf(worker.rank(), startPicos, workPicos);
  }

  /** Charges for an empty poll of one of a process's NICs, and lets others run. */
  public void idle(RankProcess polled) {
    Strand self = living();
    polled.pollers().add(self);
    if (!turns.inForce) {
      real.idle(self, pollPicos);
      return;
    }
    turns.noteFruitless(self);
    boolean first = !self.pace.isIdle();
    self.cpu.picos += pollPicos;
    long now = self.cpu.picos;
    long pausePicos = self.pace.pausePicos(engine, now);
    if (turns.inForce && !(first && now - engine.nowPicos() < LOOKAHEAD_PICOS)) {
      engine.schedule(
          self, Picos.plus(now, pausePicos), self.pace.mayGiveUp(now) ? Role.TIMEOUT : Role.POLL);
      turns.block(self, State.POLLING, "an event, by polling");
      checkAlive(self);
    }
  }

  /** Calls back the threads that poll a process's NICs, or its memory. */
  public void wakePollers(RankProcess polled) {
    if (polled.hasPollers()) {
      for (Strand poller : polled.pollers()) {
        poller.pace.reset();
        poller.emptyPolls = 0;
        if (turns.inForce && poller.state() == State.POLLING) {
          turns.wake(poller, nowPicos());
        }
      }
      polled.pollers().clear();
    }
  }

  /**
   * Waits until the bell rings, the time is up or the thread is interrupted. May return sooner.
   *
   * @param waitingFor the words that follow "waits for" in a report
   */
  public void await(Bell bell, long timeoutPicos, String waitingFor) {
    Strand self = living();
    if (!bell.rung && !Thread.currentThread().isInterrupted()) {
      bell.beginWait(self);
      try {
        if (turns.inForce) {
          awaitInTurn(self, bell, timeoutPicos, waitingFor);
        } else {
          real.await(self, bell, timeoutPicos, waitingFor);
        }
      } finally {
        bell.endWait();
      }
      checkAlive(self);
    }
    bell.rung = false;
  }

  public void ring(Bell bell) {
    Strand waiter = bell.waiter();
    boolean again = bell.rung;
    bell.rung = true;
    if (waiter == null || waiter.state() != State.WAITING) {
      return;
    }
    if (turns.inForce && waiter.scheduled) {
      turns.wake(waiter, nowPicos());
    } else if (!again) {
      LockSupport.unpark(waiter.thread);
    }
  }

  /** As {@link LockSupport#parkNanos(long)}. */
  public void park(long timeoutPicos, String waitingFor) {
    await(self().permit, timeoutPicos, waitingFor);
  }

  public void unpark(Thread thread) {
    ring(strandsByThread().computeIfAbsent(thread, _ -> new Strand(turns, null)).permit);
  }

  /** Lets virtual time pass for the caller, unless it is interrupted. */
  public void sleep(long picos) throws InterruptedException {
    Strand self = living();
    long until = Picos.plus(nowPicos(), picos);
    do {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      if (until == Picos.NEVER) {
        await(new Bell(), Picos.NEVER, "the end of a sleep that outlasts the clock");
      } else if (turns.inForce) {
        engine.schedule(self, until, Role.SLEEP);
        turns.block(self, State.WAITING, "the end of its sleep");
        checkAlive(self);
      } else {
        Bell alarm = new Bell();
        engine.schedule(Event.of(0, () -> ring(alarm)), until, Role.THREAD);
        await(alarm, Picos.NEVER, "the end of its sleep");
      }
    } while (nowPicos() < until);
  }

  /** Keeps the caller busy for a time. Afterwards it is not ahead of the engine. */
  public void compute(long picos) {
    Strand self = living();
    long until = endOf(self, nowPicos(), picos);
    self.pace.reset();
    engine.noteActivity();
    if (turns.inForce) {
      engine.schedule(self, until, Role.SLEEP);
      turns.block(self, State.BUSY, "the end of its computation");
      checkAlive(self);
    }
    if (!turns.inForce) {
      engine.advanceTo(until);
    }
  }

  /** Unwinds the caller if its rank has ended. */
  public void checkAlive() {
    checkAlive(self());
  }

  /** Whether a thread waits with no time-out, other than for the lock. */
  boolean isBlocked(Thread thread) {
    Thread.State state = thread.getState();
    return (state == Thread.State.WAITING || state == Thread.State.BLOCKED)
        && !engine.lock().hasQueuedThread(thread);
  }

  Map<Thread, Strand> strandsByThread() {
    if (strandsByThread == null) {
      strandsByThread = new WeakHashMap<>();
      turns.strands.forEach(this::noteStarted);
    }
    return strandsByThread;
  }

  void noteStarted(Strand strand) {
    if (strandsByThread != null) {
      strandsByThread.put(strand.thread(), strand);
    }
  }

  void noteEnded(Strand strand) {
    if (strandsByThread != null) {
      strandsByThread.remove(strand.thread());
    }
  }

  private void awaitInTurn(Strand self, Bell bell, long timeoutPicos, String waitingFor) {
    long deadline = Picos.plus(self.cpu.picos, timeoutPicos);
    if (deadline != Picos.NEVER) {
      engine.schedule(self, deadline, Role.TIMEOUT);
    }
    turns.block(self, State.WAITING, waitingFor);
    if (turns.inForce && !bell.rung && self.cpu.picos >= deadline) {
      turns.noteFruitless(self);
    }
  }

  private Strand self() {
    if (hasTurn()) {
      return requireNonNull(turns.running);
    }
    Strand known = strandsByThread().get(Thread.currentThread());
    Strand self = known == null ? new Strand(turns, null) : known;
    if (known == null) {
      strandsByThread().put(Thread.currentThread(), self);
    }
    if (self.process == null) {
      self.process = callersProcess.get();
    }
    return self;
  }

  /** The caller, once its rank may run. */
  private Strand living() {
    Strand self = self();
    while (!turns.inForce && self.isPaused()) {
      Bell resumed = new Bell();
      requireNonNull(self.process).resumeBells().add(resumed);
      resumed.beginWait(self);
      boolean interrupted = Thread.interrupted();
      real.await(self, resumed, Picos.NEVER, "its rank to be resumed");
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
    checkAlive(self);
    return self;
  }

  private void checkAlive(Strand self) {
    if (self.hasEnded()) {
      if (++self.unwindings > MAX_UNWINDINGS && hasTurn()) {
        turns.strands.remove(self);
        turns.block(self, State.BUSY, "nothing: the thread would not end");
      }
      throw new RankEnded(self.rank());
    }
  }
}
