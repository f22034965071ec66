package io.jfabric.core;

import io.jfabric.Event;
import io.jfabric.EventQueue;
import io.jfabric.internal.Quantities;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Optional;

/** Connection and peer events, oldest first. */
final class CoreEventQueue extends WaitableObject implements EventQueue {
  private final ArrayDeque<Event> events = new ArrayDeque<>();

  CoreEventQueue(CoreDomain domain) {
    super(domain, "event queue");
  }

  void add(Event event) {
    events.add(event);
    waiters.signalOne();
    signalWaitSets();
  }

  @Override
  public Optional<Event> read() {
    return idleIfEmpty(
        domain.call(
            () -> {
              makeProgress();
              return Optional.ofNullable(events.poll());
            }));
  }

  @Override
  public Optional<Event> await(Duration timeout) throws InterruptedException {
    long timeoutNanos = Quantities.toNanos(timeout);
    Event event;
    domain.enter();
    try {
      makeProgress();
      block(new EventWaiter(), timeoutNanos);
      event = events.poll();
    } finally {
      domain.leave();
    }
    return idleIfEmpty(Optional.ofNullable(event));
  }

  private Optional<Event> idleIfEmpty(Optional<Event> event) {
    if (event.isEmpty()) {
      domain.scheduler.idle();
    }
    return event;
  }

  @Override
  boolean isReadySince(long seenVersion) {
    return !events.isEmpty();
  }

  private final class EventWaiter extends OwnWaiter {
    @Override
    boolean isReady() {
      return closed || !events.isEmpty();
    }

    @Override
    String subject() {
      return "an event in " + CoreEventQueue.this;
    }
  }
}
