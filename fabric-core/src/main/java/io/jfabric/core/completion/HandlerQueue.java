package io.jfabric.core.completion;

import io.jfabric.CompletionHandler;
import io.jfabric.core.collect.Chain;
import io.jfabric.core.domain.DomainObjects;
import io.jfabric.core.progress.ProgressEngine;
import io.jfabric.core.progress.WaitList;
import io.jfabric.internal.CompletionEntry;
import io.jfabric.log.Loggers;
import org.slf4j.Logger;

/** A completion queue that hands its entries to a handler during any progress in its domain. */
public final class HandlerQueue extends CoreCompletionQueue {
  private static final Logger LOG = Loggers.of(HandlerQueue.class);

  private final ProgressEngine engine;
  private final CompletionHandler handler;
  private final Chain.Node<Runnable> task = new Chain.Node<>(this::drain);
  private final CompletionEntry current = new CompletionEntry();

  /** From the first entry until the queue is empty again. */
  private boolean scheduled;

  public HandlerQueue(DomainObjects home, WaitList roomWaiters, CompletionHandler handler) {
    super(home, roomWaiters, Integer.MAX_VALUE);
    engine = home.engine();
    this.handler = handler;
  }

  @Override
  CompletionEntry append() {
    if (!scheduled) {
      scheduled = true;
      engine.scheduleHandler(task);
    }
    return super.append();
  }

  private void drain() {
    try {
      while (tryTakeInto(current)) {
        lock.leave();
        try {
          handler.handle(current);
        } catch (RuntimeException e) {
          LOG.warn("The handler of {} failed on: {}", this, current, e);
        } finally {
          lock.enter();
        }
      }
    } finally {
      current.context = null;
      // Entries are left only if the handler has thrown an Error.
      scheduled = isReadySince(0);
      if (scheduled) {
        engine.scheduleHandler(task);
      }
    }
  }
}
