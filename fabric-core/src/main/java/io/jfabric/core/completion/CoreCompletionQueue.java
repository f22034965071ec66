package io.jfabric.core.completion;

import static java.util.Objects.requireNonNull;

import io.jfabric.Completion;
import io.jfabric.CompletionHandler;
import io.jfabric.CompletionQueue;
import io.jfabric.core.domain.DomainObjects;
import io.jfabric.core.progress.WaitList;
import io.jfabric.core.progress.Waiter;
import io.jfabric.internal.CompletionEntry;
import io.jfabric.internal.Quantities;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A ring of reused entries. It grows rather than drop one; its size only holds back new posts. */
public sealed class CoreCompletionQueue extends WaitableObject implements CompletionQueue
    permits HandlerQueue {
  private final WaitList roomWaiters;

  private final int size;

  private final ArrayDeque<Waiter> spareWaiters = new ArrayDeque<>(0);
  private final AtomicBoolean signalPending = new AtomicBoolean();

  private CompletionEntry[] ring = {new CompletionEntry(), new CompletionEntry()};
  private int head;
  private int count;

  /** What handlers see; a nested or concurrent one gets an entry of its own. */
  private final CompletionEntry handlerEntry = new CompletionEntry();

  private final ArrayDeque<CompletionEntry> spareEntries = new ArrayDeque<>(0);
  private boolean handling;

  /** The room waiters are those that wait to post, which they cannot while this is full. */
  public CoreCompletionQueue(DomainObjects home, WaitList roomWaiters, int size) {
    super(home, "completion queue", WaitList.relaying());
    this.roomWaiters = roomWaiters;
    this.size = size;
  }

  boolean isFull() {
    return count >= size;
  }

  /** Adds an entry, which the caller fills before it lets go of the lock. */
  CompletionEntry append() {
    if (count == ring.length) {
      grow();
    }
    CompletionEntry entry = ring[(head + count++) & (ring.length - 1)];
    waiters.signalOne();
    signalWaitSets();
    return entry;
  }

  private void grow() {
    CompletionEntry[] old = ring;
    ring = new CompletionEntry[2 * old.length];
    Arrays.setAll(
        ring, i -> i < old.length ? old[(head + i) & (old.length - 1)] : new CompletionEntry());
    head = 0;
  }

  private void takeInto(CompletionEntry target) {
    ring[head].moveTo(target);
    dropFirst(1);
  }

  private void dropFirst(int entries) {
    boolean wasFull = isFull();
    count -= entries;
    // Starting over when empty keeps the entries in use few, and in the cache.
    head = count == 0 ? 0 : (head + entries) & (ring.length - 1);
    if (wasFull && !isFull()) {
      roomWaiters.signalOne();
    }
  }

  /**
   * Takes from a queue that has an entry. Returns how many, or -1 if an unwanted error is first.
   */
  private int take(Completion[] targets, boolean errorsToo) {
    CompletionEntry[] entries = ring;
    int first = head;
    int most = Math.min(count, targets.length);
    int taken = 0;
    for (; taken < most; taken++) {
      CompletionEntry entry = entries[(first + taken) & (entries.length - 1)];
      if ((!errorsToo && entry.error != null)
          || !(targets[taken] instanceof CompletionEntry target)) {
        break;
      }
      entry.moveTo(target);
    }
    if (taken == 0) {
      requireNonNull(targets[0], "every element of entries must come from Completion.create()");
      return -1;
    }
    dropFirst(taken);
    return taken;
  }

  /** Takes the oldest entry, success or error, if there is one. */
  final boolean tryTakeInto(CompletionEntry target) {
    if (count == 0) {
      return false;
    }
    takeInto(target);
    return true;
  }

  private Result take(CompletionEntry target) {
    if (count == 0) {
      return Result.EMPTY;
    }
    if (ring[head].failed()) {
      return Result.ERROR_AVAILABLE;
    }
    takeInto(target);
    return Result.COMPLETED;
  }

  @Override
  public Result read(Completion entry) {
    CompletionEntry target = (CompletionEntry) requireNonNull(entry, "entry");
    Result result;
    lock.enter();
    try {
      makeProgress();
      result = take(target);
    } finally {
      lock.leave();
    }
    if (result == Result.EMPTY) {
      waits.idle();
    }
    return result;
  }

  @Deprecated
  @Override
  public int read(Completion[] entries) {
    return read(entries, false);
  }

  @Override
  public int readBatch(Completion[] entries) {
    return read(entries, true);
  }

  private int read(Completion[] entries, boolean errorsToo) {
    int taken;
    lock.enter();
    try {
      makeProgress();
      taken = count > 0 && entries.length > 0 ? take(entries, errorsToo) : 0;
    } finally {
      lock.leave();
    }
    if (taken == 0) {
      waits.idle();
    }
    return taken;
  }

  @Override
  public @Nullable Completion readError(Completion entry) {
    CompletionEntry target = (CompletionEntry) requireNonNull(entry, "entry");
    lock.enter();
    try {
      makeProgress();
      if (count > 0 && ring[head].failed()) {
        takeInto(target);
        return target;
      }
    } finally {
      lock.leave();
    }
    waits.idle();
    return null;
  }

  @Override
  public int poll(CompletionHandler handler) {
    requireNonNull(handler, "handler");
    int handled = 0;
    lock.enter();
    try {
      makeProgress();
      if (count > 0) {
        handled = handleWaiting(handler);
      }
    } finally {
      lock.leave();
    }
    if (handled == 0) {
      waits.idle();
    }
    return handled;
  }

  private int handleWaiting(CompletionHandler handler) {
    boolean outermost = !handling;
    CompletionEntry entry = outermost ? handlerEntry : spareEntry();
    handling = true;
    int handled = 0;
    try {
      // Entries that the handler causes wait for the next call, so that this one ends.
      for (int most = count; handled < most && count > 0; handled++) {
        takeInto(entry);
        lock.leave();
        try {
          handler.handle(entry);
        } finally {
          lock.enter();
        }
      }
    } finally {
      entry.context = null;
      if (outermost) {
        handling = false;
      } else {
        spareEntries.push(entry);
      }
    }
    return handled;
  }

  private CompletionEntry spareEntry() {
    return spareEntries.isEmpty() ? new CompletionEntry() : spareEntries.pop();
  }

  @Override
  public Result await(Completion entry, Duration timeout) throws InterruptedException {
    CompletionEntry target = (CompletionEntry) requireNonNull(entry, "entry");
    long timeoutNanos = Quantities.toNanos(timeout);
    Result result;
    lock.enter();
    try {
      awaitEntry(timeoutNanos);
      result = take(target);
    } finally {
      lock.leave();
    }
    if (result == Result.EMPTY) {
      waits.idle();
    }
    return result;
  }

  @Override
  public int await(CompletionHandler handler, Duration timeout) throws InterruptedException {
    requireNonNull(handler, "handler");
    long timeoutNanos = Quantities.toNanos(timeout);
    lock.enter();
    try {
      awaitEntry(timeoutNanos);
      if (count > 0) {
        return handleWaiting(handler);
      }
    } finally {
      lock.leave();
    }
    waits.idle();
    return 0;
  }

  private void awaitEntry(long timeoutNanos) throws InterruptedException {
    makeProgress();
    if (count > 0) {
      return;
    }

    Waiter waiter = spareWaiters.isEmpty() ? new EntryWaiter() : spareWaiters.pop();
    try {
      block(waiter, timeoutNanos);
    } finally {
      spareWaiters.push(waiter);
    }
    if (count == 0) {
      signalPending.set(false);
    }
  }

  @Override
  public void signal() {
    signalPending.set(true);
    waits.signalFromOutside(waiters);
  }

  @Override
  boolean isReadySince(long seenVersion) {
    return count > 0;
  }

  @Override
  protected void release() {
    super.release();
    count = 0;
    ring = new CompletionEntry[0];
  }

  private final class EntryWaiter extends OwnWaiter {
    @Override
    protected boolean isReady() {
      return count > 0 || isClosed() || signalPending.get();
    }

    @Override
    protected String subject() {
      return "an entry in " + CoreCompletionQueue.this;
    }
  }
}
