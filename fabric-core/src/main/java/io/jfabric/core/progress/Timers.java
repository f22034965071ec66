package io.jfabric.core.progress;

import io.jfabric.core.spi.Scheduler;
import io.jfabric.internal.Quantities;
import java.util.PriorityQueue;

/** The deadlines of one domain. With none set, progress does not even read the clock. */
public final class Timers {
  /** About a century, which keeps sums of clock readings from overflowing. */
  private static final long LONGEST_NANOS = Long.MAX_VALUE / 4;

  private final Scheduler clock;
  private final DeviceSleep sleep;
  private final PriorityQueue<Timer> running = new PriorityQueue<>(1, Timers::compare);
  private long started;

  public Timers(Scheduler clock, DeviceSleep sleep) {
    this.clock = clock;
    this.sleep = sleep;
  }

  public Timer create(Runnable action) {
    return new Timer(action);
  }

  /** Returns how many timers fired. */
  int fireDue() {
    return running.isEmpty() ? 0 : fireDue(clock.nanoTime());
  }

  private int fireDue(long nowNanos) {
    int fired = 0;
    // One that an action starts waits for the next pass, however short it is.
    long newest = started;
    while (nanosToNext(nowNanos) <= 0 && running.element().sequence <= newest) {
      running.remove().action.run();
      fired++;
    }
    return fired;
  }

  boolean isEmpty() {
    return running.isEmpty();
  }

  long nanosToNext(long nowNanos) {
    Timer next = running.peek();
    return next == null ? Quantities.FOREVER : next.deadlineNanos - nowNanos;
  }

  private static int compare(Timer a, Timer b) {
    return Long.signum(
        a.deadlineNanos == b.deadlineNanos
            ? a.sequence - b.sequence
            : a.deadlineNanos - b.deadlineNanos);
  }

  /** Runs its action once for each start, during progress. */
  public final class Timer {
    private final Runnable action;
    private long deadlineNanos;
    private long sequence;

    private Timer(Runnable action) {
      this.action = action;
    }

    public void start(long nanos) {
      stop();
      deadlineNanos = clock.nanoTime() + Math.min(nanos, LONGEST_NANOS);
      sequence = ++started;
      running.add(this);
      sleep.wake();
    }

    public void stop() {
      running.remove(this);
    }
  }
}
