package io.jfabric.cli.soak;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Watches the soak's threads from outside, so that even a call that never returns is reported. */
final class Pulse {
  private static final int TICKS_A_SECOND = 10;

  /** What threads get to describe a stall and close their endpoints. */
  private static final int GRACE_TICKS = 3 * TICKS_A_SECOND;

  private final AtomicLong beats = new AtomicLong();
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private volatile boolean stopped;

  void beat() {
    beats.incrementAndGet();
  }

  boolean hasStopped() {
    return stopped;
  }

  Thread start(Runnable task) {
    threads.removeIf(thread -> !thread.isAlive());
    Thread thread = Thread.ofPlatform().name("soak").daemon().start(task);
    threads.add(thread);
    return thread;
  }

  /**
   * Waits for a thread to end. It counts ticks and not time, so that a pause of the whole process
   * is no stall.
   *
   * @throws Violation if the threads are stuck inside a call
   */
  void watch(Thread worker, int stallSeconds) throws InterruptedException {
    long stallTicks = (long) stallSeconds * TICKS_A_SECOND;
    long lastBeats = -1;
    long silentTicks = 0;
    while (!worker.join(Duration.ofSeconds(1).dividedBy(TICKS_A_SECOND))) {
      long nowBeats = beats.get();
      silentTicks = nowBeats == lastBeats ? silentTicks + 1 : 0;
      lastBeats = nowBeats;
      if (silentTicks >= stallTicks) {
        stopped = true;
      }
      if (silentTicks >= stallTicks + GRACE_TICKS) {
        throw new Violation(
            "stalled: a call has not returned for "
                + stallSeconds
                + " s"
                + threads.stream().map(Pulse::stackOf).collect(Collectors.joining()));
      }
    }
  }

  private static String stackOf(Thread thread) {
    return Stream.of(thread.getStackTrace())
        .map(frame -> "\n  at " + frame)
        .collect(Collectors.joining("", "\n" + thread, ""));
  }

  static String traceOf(Throwable thrown) {
    StringWriter text = new StringWriter();
    thrown.printStackTrace(new PrintWriter(text));
    return text.toString().strip();
  }
}
