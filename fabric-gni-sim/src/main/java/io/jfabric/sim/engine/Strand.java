package io.jfabric.sim.engine;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A thread as the simulation knows it. As an event, it is that thread's next turn. */
public final class Strand extends Event {
  enum State {
    /** Not blocked in the simulation. */
    RUNNING,
    /** Until its bell rings or its time is up. */
    WAITING,
    /** Between two polls. */
    POLLING,
    /** Until a set time, whatever happens. */
    BUSY,
    /** It would run, but its rank is paused. */
    PAUSED
  }

  private static final State[] STATES = State.values();

  final Cpu cpu = new Cpu();
  final Bell permit = new Bell();
  final PollingPace pace = new PollingPace();

  /** Null for a thread from outside the simulation. */
  @Nullable RankProcess process;

  private final Turns turns;

  /** For a thread that the simulation did not start, set only while it waits. */
  @Nullable Thread thread;

  // An ordinal, as the role is.
  private byte state;

  String waitingFor = "its first turn";

  /** Whether the simulation started it. */
  boolean scheduled;

  boolean daemon;
  boolean started;
  int unwindings;

  /** The empty polls and expired waits since it last did or was sent something. */
  long emptyPolls;

  /** Written by the thread that hands over, and read by this one in {@link Turns#awaitTurn}. */
  volatile boolean hasTurn;

  /** Stands for the thread's interrupt status while it waits for its turn. */
  volatile boolean interrupted;

  /** The plain thread that keeps its rank alive, while it waits for that. */
  @Nullable Thread joined;

  Strand(Turns turns, @Nullable RankProcess process) {
    this.turns = turns;
    this.process = process;
  }

  public int rank() {
    return process == null ? -1 : process.rank();
  }

  /** Its own clock, which only it moves during its turn. */
  public long nanoTime() {
    return Picos.toNanos(cpu.picos);
  }

  public Thread thread() {
    return requireNonNull(thread);
  }

  /** What it is blocked in, to follow "waits for". */
  public String waitingFor() {
    if (joined != null) {
      return "the end of its thread \"" + joined.getName() + "\"";
    }
    return state() == State.PAUSED ? "its rank to be resumed" : waitingFor;
  }

  /** Where it is, or where the thread is that it waits for at the end of its rank. */
  public List<StackTraceElement> stack() {
    return List.of((joined == null ? thread() : joined).getStackTrace());
  }

  public boolean isDaemon() {
    return daemon;
  }

  /** Whether it runs the application's code, or is blocked in something other than the library. */
  public boolean isOutside() {
    return state() == State.RUNNING && joined == null;
  }

  State state() {
    return STATES[state];
  }

  @SuppressWarnings("EnumOrdinal") // It never leaves the object.
  void setState(State next) {
    state = (byte) next.ordinal();
  }

  boolean hasEnded() {
    return process != null && process.ended;
  }

  boolean isPaused() {
    return process != null && process.paused && !process.ended;
  }

  /** The status is read first, since the thread sets the field before it clears the status. */
  boolean isInterrupted() {
    return thread().isInterrupted() || interrupted;
  }

  @Override
  protected void fire() {
    turns.choose(this);
  }

  @Override
  protected long prefetch(int depth) {
    return switch (depth) {
      case 1 -> cpu.picos + Touch.of(pace) + Touch.of(thread) + Touch.of(process);
      case 2 -> thread != null && thread.isInterrupted() ? 1 : 0;
      default -> 0;
    };
  }

  @Override
  protected long fingerprint() {
    return rank();
  }
}
