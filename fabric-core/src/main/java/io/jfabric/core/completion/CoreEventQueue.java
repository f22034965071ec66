package io.jfabric.core.completion;

import io.jfabric.Event;
import io.jfabric.EventQueue;
import io.jfabric.core.domain.DomainObjects;
import io.jfabric.core.progress.WaitList;
import io.jfabric.internal.Quantities;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Optional;

/** Connection and peer events, oldest first. */
public final class CoreEventQueue extends WaitableObject implements EventQueue {
  private final ArrayDeque<Event> events = new ArrayDeque<>();

  public CoreEventQueue(DomainObjects home) {
    super(home, "event queue", WaitList.relaying());
  }

  public void add(Event event) {
    events.add(event);
    waiters.signalOne();
    signalWaitSets();
  }

  @Override
  public Optional<Event> read() {
    return idleIfEmpty(
        lock.call(
            () -> {
              makeProgress();
              return Optional.ofNullable(events.poll());
            }));
  }

  @Override
  public Optional<Event> await(Duration timeout) throws InterruptedException {
    long timeoutNanos = Quantities.toNanos(timeout);
    Event event;
    lock.enter();
    try {
      makeProgress();
      block(new EventWaiter(), timeoutNanos);
      event = events.poll();
    } finally {
      lock.leave();
    }
    return idleIfEmpty(Optional.ofNullable(event));
  }

  private Optional<Event> idleIfEmpty(Optional<Event> event) {
    if (event.isEmpty()) {
      waits.idle();
    }
    return event;
  }

  @Override
  boolean isReadySince(long seenVersion) {
    return !events.isEmpty();
  }

  private final class EventWaiter extends OwnWaiter {
    @Override
    protected boolean isReady() {
      return isClosed() || !events.isEmpty();
    }

    @Override
    protected String subject() {
      return "an event in " + CoreEventQueue.this;
    }
  }
}
