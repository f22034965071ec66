package io.jfabric.core.completion;

import static java.util.Objects.requireNonNull;

import io.jfabric.Counter;
import io.jfabric.core.domain.DomainObjects;
import io.jfabric.core.progress.ProgressEngine;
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
  private final ArrayDeque<ThresholdWaiter> spareWaiters = new ArrayDeque<>(1);
  private long count;
  private long errors;
  private long changes;

  /** Deferred operations that wait for this counter or will update it. */
  private int deferredUses;

  private long triggersArmed;

  public CoreCounter(DomainObjects home) {
    super(home, "counter");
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
      count = newCount;
      errors = newErrors;
      changes++;
      releaseDue();
      waiters.signalAll();
      signalWaitSets();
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
    ThresholdWaiter waiter = spareWaiters.isEmpty() ? new ThresholdWaiter() : spareWaiters.pop();
    try {
      checkOpen();
      waiter.threshold = threshold;
      waiter.errorsAtStart = errors;
      waiter.result = null;
      if (block(waiter, timeoutNanos)) {
        return requireNonNull(waiter.result);
      }
    } finally {
      spareWaiters.push(waiter);
      lock.leave();
    }
    waits.idle();
    return Result.TIMED_OUT;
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
    long errorsAtStart;

    /** Fixed at the first change that ends the wait, whatever follows before its thread runs. */
    @Nullable Result result;

    @Override
    protected boolean isReady() {
      if (result == null && hasReached(threshold)) {
        result = Result.REACHED;
      } else if (result == null && errors != errorsAtStart) {
        result = Result.FAILED;
      }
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
