package io.jfabric.core.progress;

import io.jfabric.core.spi.Scheduler;
import io.jfabric.internal.Quantities;
import io.jfabric.log.Loggers;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A callback that waits runs the later ones on its own stack, so a burst of such callbacks would
 * overflow it. Past a depth, a new thread goes on in the place of the old, which waits for it.
 */
public final class NestedCallbacks {
  /** Each level holds a whole wait's frames, besides the application's own. */
  private static final int MAX_DEPTH = 128;

  private static final ThreadLocal<@Nullable Nest> NESTS = new ThreadLocal<>();

  private final Scheduler scheduler;
  private final AtomicBoolean warned = new AtomicBoolean();

  /** One thread's callbacks. */
  private static final class Nest {
    final Thread thread = Thread.currentThread();

    /** That of the thread in whose place this one runs. */
    final @Nullable Nest outer;

    int depth;

    Nest(@Nullable Nest outer) {
      this.outer = outer;
    }
  }

  public NestedCallbacks(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /** Whether the caller is this thread, or runs in its place. */
  static boolean runsFor(@Nullable Thread thread) {
    if (thread == Thread.currentThread()) {
      return true;
    }
    Nest nest = NESTS.get();
    while (nest != null && nest.thread != thread) {
      nest = nest.outer;
    }
    return nest != null;
  }

  /** Returns when the callback has. Called without the lock. */
  public void run(Runnable callback) {
    Nest nest = NESTS.get();
    if (nest == null) {
      nest = new Nest(null);
      NESTS.set(nest);
    }
    if (nest.depth == MAX_DEPTH) {
      runOnNewThread(callback, nest);
      return;
    }
    nest.depth++;
    try {
      callback.run();
    } finally {
      nest.depth--;
    }
  }

  private void runOnNewThread(Runnable callback, Nest outer) {
    warnOnce();
    AtomicBoolean returned = new AtomicBoolean();
    scheduler.startDaemon(
        "jfabric-callbacks",
        () -> {
          try {
            NESTS.set(new Nest(outer));
            run(callback);
          } finally {
            returned.set(true);
            scheduler.unpark(outer.thread);
          }
        });
    boolean interrupted = false;
    while (!returned.get()) {
      interrupted |= Thread.interrupted();
      scheduler.park(Quantities.FOREVER);
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void warnOnce() {
    if (!warned.getAndSet(true)) {
      Loggers.of(NestedCallbacks.class)
          .warn(
              "More than {} callbacks of futures are waiting at once, so later ones run on new threads and cannot take a lock that those hold; use thenCompose instead of join or get in a callback",
              MAX_DEPTH);
    }
  }
}
