package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.Counter;
import io.jfabric.internal.Quantities;
import io.jfabric.internal.Verb;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Two counts, the threads that wait for them, and the operations that they trigger. */
final class CoreCounter extends WaitableObject implements Counter {
  private static final Comparator<Transmit> FIRING_ORDER =
      (a, b) ->
          a.threshold == b.threshold
              ? Long.compare(a.postNumber, b.postNumber)
              : Long.compareUnsigned(a.threshold, b.threshold);

  private final PriorityQueue<Transmit> armed = new PriorityQueue<>(1, FIRING_ORDER);
  private final PriorityQueue<Transmit> armedWithErrors = new PriorityQueue<>(1, FIRING_ORDER);
  private final ArrayDeque<ThresholdWaiter> spareWaiters = new ArrayDeque<>(1);
  private long count;
  private long errors;
  private long changes;

  /** Deferred operations that wait for this counter or will update it. */
  int deferredUses;

  CoreCounter(CoreDomain domain) {
    super(domain, "counter");
  }

  /** Counts one operation. */
  void count(boolean succeeded) {
    if (succeeded) {
      update(count + 1, errors);
    } else {
      update(count, errors + 1);
    }
  }

  void apply(Verb verb, long operand) {
    update(verb == Verb.ADD_TO_COUNTER ? count + operand : operand, errors);
  }

  void arm(Transmit operation) {
    (operation.thresholdCountsErrors ? armedWithErrors : armed).add(operation);
    releaseDue();
  }

  void disarm(Transmit operation) {
    (operation.thresholdCountsErrors ? armedWithErrors : armed).remove(operation);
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
      Transmit plain = firstDue(armed, count);
      Transmit withErrors = firstDue(armedWithErrors, sum);
      if (plain != null && (withErrors == null || FIRING_ORDER.compare(plain, withErrors) < 0)) {
        domain.triggers.makeDue(armed.remove());
      } else if (withErrors != null) {
        domain.triggers.makeDue(armedWithErrors.remove());
      } else {
        return;
      }
    }
  }

  private static @Nullable Transmit firstDue(PriorityQueue<Transmit> operations, long value) {
    Transmit first = operations.peek();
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
    domain.enter();
    try {
      return ofErrors ? errors : count;
    } finally {
      domain.leave();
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
    domain.enter();
    try {
      checkOpen();
      if (ofErrors) {
        update(count, relative ? errors + operand : operand);
      } else {
        update(relative ? count + operand : operand, errors);
      }
    } finally {
      domain.leave();
    }
  }

  @Override
  public Result await(long threshold, Duration timeout) throws InterruptedException {
    long timeoutNanos = Quantities.toNanos(timeout);
    domain.enter();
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
      domain.leave();
    }
    domain.scheduler.idle();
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
  Collection<?> users() {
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
    boolean isReady() {
      if (result == null && hasReached(threshold)) {
        result = Result.REACHED;
      } else if (result == null && errors != errorsAtStart) {
        result = Result.FAILED;
      }
      return result != null || closed;
    }

    @Override
    String subject() {
      return CoreCounter.this
          + " to reach "
          + Long.toUnsignedString(threshold)
          + " from "
          + Long.toUnsignedString(count);
    }
  }
}
