package io.jfabric.sim.engine;

import static java.util.Objects.requireNonNull;

import io.jfabric.sim.engine.Event.Role;
import io.jfabric.sim.engine.Strand.State;
import io.jfabric.sim.observe.Quiescence;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs the simulation's own threads one at a time. There is no scheduler thread: the one that
 * blocks fires events until one gives a thread its turn, and then hands over, or just goes on.
 */
final class Turns {
  /** Real time that a thread which the simulation did not start gets to show itself. */
  private static final long STRAY_GRACE_NANOS = 200_000_000;

  /** Up to this many threads of a rank are checked for interrupts whenever one of them blocks. */
  private static final int FEW_THREADS = 64;

  private final Engine engine;
  private final Condition strayShown;
  private final Consumer<Stall> onStall;
  private final long pollLimit;
  private final @Nullable QuiescenceDetector quiescence;

  /** The threads that the simulation started and that have not ended. */
  final Set<Strand> strands = new LinkedHashSet<>();

  /** The thread whose turn it is; null while events fire. */
  @Nullable Strand running;

  /** Whether threads take turns. If not, they run as the JVM schedules them. */
  boolean inForce;

  boolean halted;
  boolean unwinding;
  final PlainThreads plain = new PlainThreads();

  /** Threads that found themselves interrupted, which they do at any moment of real time. */
  private final Queue<Strand> interrupted = new ConcurrentLinkedQueue<>();

  private long pollsCountedFrom;
  private long fruitlessPolls;

  Turns(Engine engine, long pollLimit, Consumer<Stall> onStall) {
    this.engine = engine;
    this.strayShown = engine.lock().newCondition();
    this.pollLimit = pollLimit;
    this.onStall = onStall;
    Quiescence tool = engine.instruments().quiescence();
    quiescence =
        tool == null
            ? null
            : new QuiescenceDetector(engine, this, tool, () -> onStall.accept(Stall.DEADLOCK));
  }

  /** Gives up the turn until the strand's event fires. The lock is held exactly once. */
  void block(Strand self, State state, String waitingFor) {
    self.setState(state);
    if (!waitingFor.equals(self.waitingFor)) {
      self.waitingFor = waitingFor;
    }
    engine.instruments().threadBlocked(self.rank(), waitingFor, Picos.toNanos(self.cpu.picos));
    RankProcess process = requireNonNull(self.process);
    if (process.lastBlocked != self) {
      process.lastBlocked = self;
    }
    noticeInterrupts(process.strands);
    Strand next = chooseNext();
    if (next != self) {
      engine.lock().unlock();
      try {
        handTo(next);
        awaitTurn(self);
      } finally {
        engine.lock().lock();
      }
    }
    resume(self);
  }

  /** The calling thread's turn begins. */
  void resume(Strand self) {
    self.hasTurn = false;
    self.setState(State.RUNNING);
    self.cpu.picos = Math.max(self.cpu.picos, engine.nowPicos());
    if (self.interrupted) {
      self.interrupted = false;
      Thread.currentThread().interrupt();
    }
    engine.instruments().threadResumed(self.rank(), Picos.toNanos(self.cpu.picos));
  }

  /** Fires events until it is some thread's turn; null if it never will be. */
  @Nullable Strand chooseNext() {
    running = null;
    while (running == null && inForce && !halted) {
      for (Strand strand = interrupted.poll(); strand != null; strand = interrupted.poll()) {
        wakeIfInterrupted(strand);
      }
      if (quiescence != null && !unwinding && quiescence.offer()) {
        continue;
      }
      if (plain.unheard && engine.nextRole() == Role.TIMEOUT) {
        awaitStrays();
      } else if (!engine.fireNext(unwinding ? engine.nowPicos() : Picos.NEVER)
          && (unwinding || !wakeInterrupted(strands))) {
        stall(Stall.DEADLOCK);
      }
    }
    return running;
  }

  /** Finds the interrupts that the running thread gave its siblings, at a time that replays. */
  void noticeInterrupts(Set<Strand> siblings) {
    if (inForce && siblings.size() > 1 && siblings.size() <= FEW_THREADS) {
      wakeInterrupted(siblings);
    }
  }

  /** A strand's event has fired. */
  void choose(Strand strand) {
    if (strand.isPaused()) {
      strand.setState(State.PAUSED);
    } else {
      running = strand;
    }
  }

  /** Lets a thread go on. Best called without the lock, which that thread will want. */
  static void handTo(@Nullable Strand next) {
    if (next == null) {
      return;
    }
    next.hasTurn = true;
    if (next.started) {
      LockSupport.unpark(next.thread());
    } else {
      next.started = true;
      next.thread().start();
    }
  }

  /** Parks, without the lock, until {@link #handTo}. An interrupt is noted for the next choice. */
  void awaitTurn(Strand self) {
    while (!self.hasTurn) {
      LockSupport.park(this);
      if (Thread.currentThread().isInterrupted()) {
        self.interrupted = true;
        var _ = Thread.interrupted();
        interrupted.add(self);
      }
    }
  }

  /** Brings a blocked strand's turn forward. */
  void wake(Strand strand, long picos) {
    if (strand != running) {
      long due = Math.min(Math.max(picos, strand.cpu.picos), strand.duePicos);
      engine.cancel(strand);
      engine.schedule(strand, due, Role.THREAD);
    }
  }

  /** Counts an empty poll or an expired wait, and ends a run that consists of nothing else. */
  void noteFruitless(Strand self) {
    self.pace.noteFruitless(engine, self.cpu.picos);
    self.emptyPolls++;
    if (pollsCountedFrom != engine.activity()) {
      pollsCountedFrom = engine.activity();
      fruitlessPolls = 0;
    }
    if (++fruitlessPolls >= pollLimit) {
      fruitlessPolls = 0;
      if (engine.pending(Role.TRAFFIC) + engine.pending(Role.SCRIPT) == 0
          && strands.stream().allMatch(this::isHopeless)) {
        stall(Stall.ENDLESS_POLLING);
      }
    }
  }

  /** Ends the taking of turns, and tells the instruments why. */
  void forfeitReplay(String cause, List<StackTraceElement> stack) {
    if (!unwinding) {
      engine.instruments().replayForfeited(cause, stack);
      if (quiescence != null) {
        onStall.accept(Stall.DEADLOCK); // What the tool holds back would wait for ever.
      }
    }
    release();
  }

  /** Ends the taking of turns for good: every thread runs on, and blocks again by itself. */
  void release() {
    inForce = false;
    for (Strand strand : strands) {
      engine.cancel(strand);
      if (strand != running) {
        handTo(strand);
      }
    }
    running = null;
    strayShown.signalAll();
  }

  private boolean isHopeless(Strand strand) {
    boolean blockedForGood = strand != running && strand.duePicos == Picos.NEVER;
    return blockedForGood || strand.pace.looksEndless(engine);
  }

  private void stall(Stall stall) {
    if (unwinding) {
      inForce = false; // Only threads that will not end are left.
    } else if (plain.anyWereMade() || plain.commonPoolIsBusy()) {
      // One of them may yet send; the watchdog takes over.
      forfeitReplay(
          "the ranks wait for a thread that the simulator does not schedule",
          plain.anyWereMade() ? plain.origin : List.of(new Throwable().getStackTrace()));
    } else {
      onStall.accept(stall);
    }
  }

  private boolean wakeInterrupted(Set<Strand> candidates) {
    boolean woke = false;
    for (Strand strand : candidates) {
      woke |= wakeIfInterrupted(strand);
    }
    return woke;
  }

  /** Leaves a strand that is due already in its place, so that a second look changes nothing. */
  private boolean wakeIfInterrupted(Strand strand) {
    boolean wakes =
        strand.state() == State.WAITING
            && strand.duePicos > Math.max(engine.nowPicos(), strand.cpu.picos)
            && strand.isInterrupted();
    if (wakes) {
      wake(strand, engine.nowPicos());
    }
    return wakes;
  }

  /** A time-out must not strike just because a plain thread of some rank is slow to start. */
  private void awaitStrays() {
    plain.unheard = false;
    try {
      long nanos = STRAY_GRACE_NANOS;
      while (inForce && nanos > 0) {
        nanos = strayShown.awaitNanos(nanos);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
