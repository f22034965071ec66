package io.jfabric.core.future;

import io.jfabric.core.collect.Chain;
import io.jfabric.core.progress.DomainLock;
import io.jfabric.core.progress.NestedCallbacks;
import io.jfabric.core.progress.ProgressEngine;
import java.util.ArrayDeque;

/**
 * Runs the application's callbacks during progress, in order and without the lock. One that waits
 * runs the later ones meanwhile. Every method is called under the lock.
 */
public final class Callbacks {
  private final DomainLock lock;
  private final ProgressEngine engine;
  private final NestedCallbacks nested;
  private final ArrayDeque<Runnable> due = new ArrayDeque<>();
  private final Chain.Node<Runnable> task = new Chain.Node<>(this::runNext);

  public Callbacks(DomainLock lock, ProgressEngine engine, NestedCallbacks nested) {
    this.lock = lock;
    this.engine = engine;
    this.nested = nested;
  }

  void add(Runnable callback) {
    due.addLast(callback);
    schedule();
  }

  /** Runs what is due, for an endpoint that closes: no progress may follow. */
  public void runAll() {
    while (!due.isEmpty()) {
      runNext();
    }
  }

  private void schedule() {
    if (!due.isEmpty() && !task.isLinked()) {
      engine.scheduleHandler(task);
    }
  }

  private void runNext() {
    Runnable callback = due.pollFirst();
    if (callback != null) {
      schedule();
      lock.leave();
      try {
        nested.run(callback);
      } finally {
        lock.enter();
      }
    }
  }
}
