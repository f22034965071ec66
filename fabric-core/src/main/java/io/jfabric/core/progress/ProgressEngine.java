package io.jfabric.core.progress;

import io.jfabric.core.collect.Chain;
import java.util.ArrayList;
import java.util.List;

/** One pass of progress over a domain: its NICs, timers, triggered operations and callbacks. */
public final class ProgressEngine {
  private final Timers timers;
  private final DueWork triggered;
  private final DeviceSleep sleep;
  private final Pollers everyPoller = new Pollers();
  private final DueWork handlers = new DueWork();
  private final List<Sources> sourceSets = new ArrayList<>(0);
  private final WaitList conditionWaiters = WaitList.relaying();
  private int passes;
  private boolean closed;

  public ProgressEngine(Timers timers, DueWork triggered, DeviceSleep sleep) {
    this.timers = timers;
    this.triggered = triggered;
    this.sleep = sleep;
  }

  /** Has every wait and every pass over the whole domain call a poller. */
  public void add(Poller poller) {
    everyPoller.add(poller);
    sleep.wake();
  }

  public void remove(Poller poller) {
    everyPoller.remove(poller);
  }

  /** Runs a task at the end of the present call or poll, under the lock. */
  public void trigger(Chain.Node<Runnable> task) {
    triggered.addLast(task);
  }

  /** Runs a task that lets go of the lock to call the application, in the next pass that may. */
  public void scheduleHandler(Chain.Node<Runnable> task) {
    handlers.addLast(task);
    sleep.wake();
  }

  /** Has the waits for conditions that nothing signals look at them again. */
  public void recheckConditions() {
    conditionWaiters.signalAll();
  }

  public void close() {
    closed = true;
  }

  public boolean isClosed() {
    return closed;
  }

  WaitList conditionWaiters() {
    return conditionWaiters;
  }

  /** A number that changes with every pass. */
  int passes() {
    return passes;
  }

  /** Polls every NIC. It keeps the lock. */
  int pollAll() {
    return poll(everyPoller);
  }

  int poll(Pollers pollers) {
    passes++;
    return noted(pollers.poll() + timers.fireDue() + triggered.run());
  }

  boolean hasDueHandlers() {
    return !handlers.isEmpty();
  }

  /** Lets go of the lock if there are any. */
  int runHandlers() {
    return noted(handlers.run());
  }

  /** Notes that a set's sources have changed. */
  void update(Sources sources) {
    sourceSets.remove(sources);
    if (!sources.isEmpty()) {
      sourceSets.add(sources);
      sleep.wake();
    }
  }

  boolean hasSources() {
    return !sourceSets.isEmpty();
  }

  /** Whether a pass could do something even if nothing arrives. */
  public boolean hasOwnWork() {
    return hasSources() || hasDueHandlers() || !triggered.isEmpty() || !timers.isEmpty();
  }

  boolean hasAwaitedSources() {
    for (int i = 0; i < sourceSets.size(); i++) {
      if (sourceSets.get(i).isAwaited()) {
        return true;
      }
    }
    return false;
  }

  /** Runs the sources of all sets, or of those that somebody waits on. Lets go of the lock. */
  int runSources(boolean awaitedOnly) {
    int work = 0;
    for (int i = 0; i < sourceSets.size(); i++) {
      Sources sources = sourceSets.get(i);
      if (!awaitedOnly || sources.isAwaited()) {
        work += run(sources);
      }
    }
    return work;
  }

  int run(Sources sources) {
    return noted(sources.run());
  }

  long nanosToNextTimer(long nowNanos) {
    return timers.nanosToNext(nowNanos);
  }

  private int noted(int work) {
    if (work > 0) {
      conditionWaiters.signalAll();
    }
    return work;
  }
}
