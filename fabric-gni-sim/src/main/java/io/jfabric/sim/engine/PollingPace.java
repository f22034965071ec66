package io.jfabric.sim.engine;

import io.jfabric.sim.engine.Event.Role;

/**
 * How long a thread that polls in vain stays away. An arrival calls it back at once, so skipping
 * polls costs no accuracy unless the thread counts them or watches the clock.
 */
final class PollingPace {
  /** Polls that are taken at face value before a far time-out or fault is hurried toward. */
  private static final int PATIENCE_POLLS = 10_000;

  private static final int SUSPECT_POLLS = 100;
  private static final long NOT_IDLE = -1;

  /** How long a thread that reads the real clock between its polls may be waiting for that. */
  private static final long REAL_DEADLINE_NANOS = 60_000_000_000L;

  private long idleSincePicos = NOT_IDLE;
  private boolean readClock;
  private boolean watchesClock;
  private long activity;
  private long quietSincePicos;
  private long fruitlessPolls;
  private boolean readRealClock;
  private boolean watchesRealClock;
  private long quietSinceRealNanos;

  /** The thread has done or been sent something. */
  void reset() {
    idleSincePicos = NOT_IDLE;
  }

  boolean isIdle() {
    return idleSincePicos != NOT_IDLE;
  }

  void noteClockRead() {
    readClock = true;
  }

  void noteRealClockRead() {
    readRealClock = true;
  }

  /** Counts an empty poll or an expired wait. */
  void noteFruitless(Engine engine, long nowPicos) {
    if (activity != engine.activity()) {
      activity = engine.activity();
      quietSincePicos = nowPicos;
      fruitlessPolls = 0;
      watchesRealClock = false;
    }
    if (readRealClock && !watchesRealClock) {
      watchesRealClock = true;
      quietSinceRealNanos = System.nanoTime();
    }
    readRealClock = false;
    fruitlessPolls++;
    watchesClock = readClock;
    readClock = false;
  }

  /** The time to skip after an empty poll. */
  long pausePicos(Engine engine, long nowPicos) {
    if (!isIdle()) {
      idleSincePicos = nowPicos;
    }
    long idlePicos = Math.max(0, nowPicos - idleSincePicos);
    if (watchesClock) {
      return Math.min(idlePicos / 64, Picos.HOUR / 64);
    }
    boolean othersAtWork =
        engine.pending(Role.TRAFFIC) + engine.pending(Role.THREAD) + engine.pending(Role.SLEEP) > 0;
    boolean timersSet = engine.pending(Role.TIMEOUT) + engine.pending(Role.SCRIPT) > 0;
    return othersAtWork || (timersSet && fruitlessPolls > PATIENCE_POLLS)
        ? Math.min(idlePicos / 4, Math.max(Picos.MILLISECOND, idlePicos / 1024))
        : 0;
  }

  /** Whether the thread may be polling toward a deadline of its own. */
  boolean mayGiveUp(long nowPicos) {
    return watchesClock && nowPicos - quietSincePicos < Picos.HOUR;
  }

  boolean looksEndless(Engine engine) {
    return activity == engine.activity()
        && fruitlessPolls >= SUSPECT_POLLS
        && !mayGiveUp(engine.nowPicos())
        && !(watchesRealClock && System.nanoTime() - quietSinceRealNanos < REAL_DEADLINE_NANOS);
  }
}
