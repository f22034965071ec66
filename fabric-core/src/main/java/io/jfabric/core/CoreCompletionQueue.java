package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.Completion;
import io.jfabric.CompletionHandler;
import io.jfabric.CompletionQueue;
import io.jfabric.internal.CompletionEntry;
import io.jfabric.internal.Quantities;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A ring of reused entries. It grows rather than drop one; its size only holds back new posts. */
final class CoreCompletionQueue extends WaitableObject implements CompletionQueue {
  private static final Completion[] NO_ENTRIES = {};

  private final int size;
  private final Waiter firstWaiter = new EntryWaiter();
  private final ArrayDeque<Waiter> spareWaiters = new ArrayDeque<>(0);
  private final AtomicBoolean signalPending = new AtomicBoolean();

  private CompletionEntry[] ring = {new CompletionEntry(), new CompletionEntry()};
  private int head;
  private int count;

  /** What handlers see; a nested or concurrent one gets an entry of its own. */
  private final CompletionEntry handlerEntry = new CompletionEntry();

  private final ArrayDeque<CompletionEntry> spareEntries = new ArrayDeque<>(0);
  private boolean handling;

  /** The array of the read that is making progress, how much of it is on offer, and is filled. */
  private Completion[] lent = NO_ENTRIES;

  private int lentRoom;
  private int lentUsed;

  CoreCompletionQueue(CoreDomain domain, int size) {
    super(domain, "completion queue");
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

  /** As {@link #append}, for a success. The short path: it may go straight to a reader's array. */
  CompletionEntry appendSuccess() {
    if (lentUsed < lentRoom && count == 0 && lent[lentUsed] instanceof CompletionEntry entry) {
      lentUsed++;
      return entry;
    }
    return append();
  }

  /** Makes progress, and returns how many entries that has put straight into the array. */
  private int makeProgressInto(Completion[] entries) {
    // A source runs without the lock, and so beside other reads.
    if (progress.hasSources()) {
      makeProgress();
      return 0;
    }
    if (lent != entries) {
      lent = entries;
    }
    lentUsed = 0;
    lentRoom = entries.length;
    try {
      makeProgress();
    } catch (RuntimeException | Error e) {
      takeBackLent();
      throw e;
    } finally {
      lentRoom = 0;
    }
    return lentUsed;
  }

  /** The reader will not learn of the entries in its array, so they go to the front. */
  private void takeBackLent() {
    while (lentUsed > 0 && !closed) {
      if (count == ring.length) {
        grow();
      }
      head = (head - 1) & (ring.length - 1);
      count++;
      ((CompletionEntry) lent[--lentUsed]).moveTo(ring[head]);
    }
    waiters.signalOne();
    signalWaitSets();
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
      domain.waits.forRoom.signalOne();
    }
  }

  /**
   * Fills more of an array that has room, from a queue that has an entry. Returns how much of it is
   * filled then, or {@link #ERROR_AVAILABLE} for none.
   */
  private int takeSuccesses(Completion[] targets, int filled) {
    CompletionEntry[] entries = ring;
    int first = head;
    int most = Math.min(count, targets.length - filled);
    int taken = 0;
    for (; taken < most; taken++) {
      CompletionEntry entry = entries[(first + taken) & (entries.length - 1)];
      if (entry.error != null || !(targets[filled + taken] instanceof CompletionEntry target)) {
        break;
      }
      entry.moveTo(target);
    }
    if (filled + taken == 0) {
      requireNonNull(targets[0], "every element of entries must come from Completion.create()");
      return ERROR_AVAILABLE;
    }
    dropFirst(taken);
    return filled + taken;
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
    domain.enter();
    try {
      makeProgress();
      result = take(target);
    } finally {
      domain.leave();
    }
    if (result == Result.EMPTY) {
      domain.scheduler.idle();
    }
    return result;
  }

  @Override
  public int read(Completion[] entries) {
    int taken;
    domain.enter();
    try {
      taken = makeProgressInto(entries);
      if (count > 0 && taken < entries.length) {
        taken = takeSuccesses(entries, taken);
      }
    } finally {
      domain.leave();
    }
    if (taken == 0) {
      domain.scheduler.idle();
    }
    return taken;
  }

  @Override
  public @Nullable Completion readError(Completion entry) {
    CompletionEntry target = (CompletionEntry) requireNonNull(entry, "entry");
    domain.enter();
    try {
      makeProgress();
      if (count > 0 && ring[head].failed()) {
        takeInto(target);
        return target;
      }
    } finally {
      domain.leave();
    }
    domain.scheduler.idle();
    return null;
  }

  @Override
  public int poll(CompletionHandler handler) {
    requireNonNull(handler, "handler");
    int handled = 0;
    domain.enter();
    try {
      makeProgress();
      if (count > 0) {
        handled = handleWaiting(handler);
      }
    } finally {
      domain.leave();
    }
    if (handled == 0) {
      domain.scheduler.idle();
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
        domain.leave();
        try {
          handler.handle(entry);
        } finally {
          domain.enter();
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
    domain.enter();
    try {
      awaitEntry(timeoutNanos);
      result = take(target);
    } finally {
      domain.leave();
    }
    if (result == Result.EMPTY) {
      domain.scheduler.idle();
    }
    return result;
  }

  @Override
  public int await(CompletionHandler handler, Duration timeout) throws InterruptedException {
    requireNonNull(handler, "handler");
    long timeoutNanos = Quantities.toNanos(timeout);
    domain.enter();
    try {
      awaitEntry(timeoutNanos);
      if (count > 0) {
        return handleWaiting(handler);
      }
    } finally {
      domain.leave();
    }
    domain.scheduler.idle();
    return 0;
  }

  private void awaitEntry(long timeoutNanos) throws InterruptedException {
    makeProgress();
    if (count > 0) {
      return;
    }
    if (firstWaiter.inList.isLinked()) {
      awaitBesideOthers(timeoutNanos);
    } else {
      block(firstWaiter, timeoutNanos);
    }
    if (count == 0) {
      signalPending.set(false);
    }
  }

  private void awaitBesideOthers(long timeoutNanos) throws InterruptedException {
    Waiter waiter = spareWaiters.isEmpty() ? new EntryWaiter() : spareWaiters.pop();
    try {
      block(waiter, timeoutNanos);
    } finally {
      spareWaiters.push(waiter);
    }
  }

  @Override
  public void signal() {
    signalPending.set(true);
    if (domain.isThreadSafe()) {
      domain.run(waiters::signalOne);
    } else {
      domain.device.wake();
    }
  }

  @Override
  boolean isReadySince(long seenVersion) {
    return count > 0;
  }

  @Override
  void release() {
    super.release();
    count = 0;
    ring = new CompletionEntry[0];
    lent = NO_ENTRIES;
  }

  private final class EntryWaiter extends OwnWaiter {
    @Override
    boolean isReady() {
      return count > 0 || closed || signalPending.get();
    }

    @Override
    String subject() {
      return "an entry in " + CoreCompletionQueue.this;
    }
  }
}
