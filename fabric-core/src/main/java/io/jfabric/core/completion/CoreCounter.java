package io.jfabric.core.completion;

import io.jfabric.Counter;
import io.jfabric.core.domain.DomainObjects;
import io.jfabric.core.progress.ProgressEngine;
import io.jfabric.core.progress.WaitList;
import io.jfabric.internal.Quantities;
import io.jfabric.internal.Verb;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Two counts, the threads that wait for them, and the operations that they trigger. */
public final class CoreCounter extends WaitableObject implements Counter {
  private final ProgressEngine engine;

  private final PriorityQueue<Trigger> armed = new PriorityQueue<>(1, Trigger.FIRING_ORDER);
  private final PriorityQueue<Trigger> armedWithErrors =
      new PriorityQueue<>(1, Trigger.FIRING_ORDER);

  /** The waits without a result, so that a change looks only at those that it ends. */
  private final PriorityQueue<ThresholdWaiter> undecided =
      new PriorityQueue<>(1, (a, b) -> Long.compareUnsigned(a.threshold, b.threshold));

  private final ArrayDeque<ThresholdWaiter> spareWaiters = new ArrayDeque<>(1);
  private long count;
  private long errors;
  private long changes;

  /** Deferred operations that wait for this counter or will update it. */
  private int deferredUses;

  private long triggersArmed;

  public CoreCounter(DomainObjects home) {
    super(home, "counter", WaitList.plain());
    engine = home.engine();
  }

  /** Counts one operation. */
  void count(boolean succeeded) {
    if (succeeded) {
      update(count + 1, errors);
    } else {
      update(count, errors + 1);
    }
  }

  public void apply(Verb verb, long operand) {
    update(verb == Verb.ADD_TO_COUNTER ? count + operand : operand, errors);
  }

  /** Keeps the counter open for a deferred operation, until {@link #releaseUse}. */
  public void retain() {
    deferredUses++;
  }

  public void releaseUse() {
    deferredUses--;
  }

  void arm(Trigger trigger) {
    trigger.sequence = triggersArmed++;
    (trigger.countsErrors ? armedWithErrors : armed).add(trigger);
    releaseDue();
  }

  void disarm(Trigger trigger) {
    (trigger.countsErrors ? armedWithErrors : armed).remove(trigger);
  }

  private void update(long newCount, long newErrors) {
    if (newCount != count || newErrors != errors) {
      boolean errorsChanged = newErrors != errors;
      count = newCount;
      errors = newErrors;
      changes++;
      releaseDue();
      endWaits(errorsChanged);
      signalWaitSets();
    }
  }

  private void endWaits(boolean errorsChanged) {
    while (!undecided.isEmpty() && hasReached(undecided.element().threshold)) {
      undecided.remove().end(Result.REACHED);
    }
    while (errorsChanged && !undecided.isEmpty()) {
      undecided.remove().end(Result.FAILED);
    }
  }

  private void releaseDue() {
    long sum = Long.compareUnsigned(count + errors, count) < 0 ? -1 : count + errors;
    while (true) {
      Trigger plain = firstDue(armed, count);
      Trigger withErrors = firstDue(armedWithErrors, sum);
      if (plain != null
          && (withErrors == null || Trigger.FIRING_ORDER.compare(plain, withErrors) < 0)) {
        engine.trigger(armed.remove().due);
      } else if (withErrors != null) {
        engine.trigger(armedWithErrors.remove().due);
      } else {
        return;
      }
    }
  }

  private static @Nullable Trigger firstDue(PriorityQueue<Trigger> triggers, long value) {
    Trigger first = triggers.peek();
    return first != null && Long.compareUnsigned(value, first.threshold) >= 0 ? first : null;
  }

  private boolean hasReached(long threshold) {
    return Long.compareUnsigned(count, threshold) >= 0;
  }

  @Override
  public long read() {
    return sample(false);
  }

  @Override
  public long readErrors() {
    return sample(true);
  }

  private long sample(boolean ofErrors) {
    // Progress first, and on its own: a simulator lets time pass when a poll finds nothing.
    progress.progress();
    lock.enter();
    try {
      return ofErrors ? errors : count;
    } finally {
      lock.leave();
    }
  }

  @Override
  public void add(long amount) {
    change(false, true, amount);
  }

  @Override
  public void set(long value) {
    change(false, false, value);
  }

  @Override
  public void addErrors(long amount) {
    change(true, true, amount);
  }

  @Override
  public void setErrors(long value) {
    change(true, false, value);
  }

  private void change(boolean ofErrors, boolean relative, long operand) {
    lock.enter();
    try {
      checkOpen();
      if (ofErrors) {
        update(count, relative ? errors + operand : operand);
      } else {
        update(relative ? count + operand : operand, errors);
      }
    } finally {
      lock.leave();
    }
  }

  @Override
  public Result await(long threshold, Duration timeout) throws InterruptedException {
    long timeoutNanos = Quantities.toNanos(timeout);
    lock.enter();
    try {
      checkOpen();
      Result result = hasReached(threshold) ? Result.REACHED : awaitChange(threshold, timeoutNanos);
      if (result != null) {
        return result;
      }
    } finally {
      lock.leave();
    }
    waits.idle();
    return Result.TIMED_OUT;
  }

  /** Returns null if the time ran out. */
  private @Nullable Result awaitChange(long threshold, long timeoutNanos)
      throws InterruptedException {
    ThresholdWaiter waiter = spareWaiters.isEmpty() ? new ThresholdWaiter() : spareWaiters.pop();
    waiter.threshold = threshold;
    waiter.result = null;
    undecided.add(waiter);
    try {
      block(waiter, timeoutNanos);
      return waiter.result;
    } finally {
      if (waiter.result == null) {
        undecided.remove(waiter);
      }
      spareWaiters.push(waiter);
    }
  }

  @Override
  protected void release() {
    undecided.clear();
    super.release();
  }

  @Override
  long version() {
    return changes;
  }

  @Override
  boolean isReadySince(long seenVersion) {
    return changes != seenVersion;
  }

  @Override
  protected Collection<?> users() {
    List<Object> users = new ArrayList<>(super.users());
    if (deferredUses > 0) {
      users.add(deferredUses + " deferred operations");
    }
    return users;
  }

  private final class ThresholdWaiter extends OwnWaiter {
    long threshold;

    /** Fixed at the first change that ends the wait, whatever follows before its thread runs. */
    @Nullable Result result;

    void end(Result outcome) {
      result = outcome;
      wake();
    }

    @Override
    protected boolean isReady() {
      return result != null || isClosed();
    }

    @Override
    protected String subject() {
      return CoreCounter.this
          + " to reach "
          + Long.toUnsignedString(threshold)
          + " from "
          + Long.toUnsignedString(count);
    }
  }
}
