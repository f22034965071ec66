package io.jfabric.core.completion;

import io.jfabric.InPlaceCompletion;
import io.jfabric.core.check.Misuse;
import io.jfabric.core.domain.Owner;
import io.jfabric.core.progress.CoreProgressSet;
import io.jfabric.core.progress.WaitList;
import io.jfabric.core.progress.Waiter;
import io.jfabric.core.progress.Waits;
import io.jfabric.internal.InPlaceEntry;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The waits for one endpoint's in-place entries. An entry wakes its own waiter, so a wait costs the
 * same however many others there are. Called under the domain's lock.
 */
public final class EntryWaits {
  private final Waits waits;
  private final List<CoreProgressSet> sets;
  private final Function<InPlaceEntry, @Nullable PostedOperation> operations;
  private final WaitList waiters = WaitList.plain();
  private final ArrayDeque<EntryWaiter> spares = new ArrayDeque<>(0);
  private boolean closed;

  /**
   * @param sets those whose sources run during a wait
   * @param operations finds the operation that is to end in an entry
   */
  public EntryWaits(
      Waits waits,
      List<CoreProgressSet> sets,
      Function<InPlaceEntry, @Nullable PostedOperation> operations) {
    this.waits = waits;
    this.sets = sets;
    this.operations = operations;
  }

  /** Returns false if the time ran out or the endpoint has closed. */
  public boolean await(InPlaceEntry entry, long timeoutNanos) throws InterruptedException {
    for (int left = waits.briefPolls(timeoutNanos); !entry.isDone(); left--) {
      if (left == 0 || !waits.pollBriefly()) {
        return block(entry, timeoutNanos);
      }
    }
    return true;
  }

  private boolean block(InPlaceEntry entry, long timeoutNanos) throws InterruptedException {
    EntryWaiter waiter = takeWaiter();
    waiter.only[0] = entry;
    return block(waiter, waiter.only, timeoutNanos) == 0;
  }

  /** Returns the lowest index of an entry that is done, or -1 as {@link #await} returns false. */
  public int awaitAny(@Nullable InPlaceCompletion[] entries, long timeoutNanos)
      throws InterruptedException {
    for (int left = waits.briefPolls(timeoutNanos); ; left--) {
      int index = firstDone(entries);
      if (index >= 0) {
        return index;
      }
      if (left == 0 || !waits.pollBriefly()) {
        return block(takeWaiter(), entries, timeoutNanos);
      }
    }
  }

  /** Throws if a wait has ended because its endpoint closed. */
  public void checkOpen(Owner owner) {
    if (closed) {
      throw Misuse.closed(owner);
    }
  }

  /** Ends the waits for entries that nothing will complete. */
  public void close() {
    closed = true;
    waiters.signalAll();
  }

  private EntryWaiter takeWaiter() {
    return spares.isEmpty() ? new EntryWaiter() : spares.pop();
  }

  private int block(EntryWaiter waiter, @Nullable InPlaceCompletion[] entries, long timeoutNanos)
      throws InterruptedException {
    waiter.entries = entries;
    try {
      waiter.watch();
      waits.block(waiters, waiter, timeoutNanos);
      return firstDone(entries);
    } finally {
      waiter.unwatch();
      spares.push(waiter);
    }
  }

  private static int firstDone(@Nullable InPlaceCompletion[] entries) {
    for (int i = 0; i < entries.length; i++) {
      if (entries[i] instanceof InPlaceEntry entry && entry.isDone()) {
        return i;
      }
    }
    return -1;
  }

  private final class EntryWaiter extends Waiter implements Runnable {
    final @Nullable InPlaceCompletion[] only = new InPlaceCompletion[1];
    @Nullable InPlaceCompletion[] entries = only;
    private boolean done;

    void watch() {
      done = false;
      for (InPlaceCompletion each : entries) {
        if (each instanceof InPlaceEntry entry) {
          if (entry.waiter != null && entry.waiter != this) {
            throw new IllegalStateException(
                "another thread waits for "
                    + describe(entry)
                    + " already; an entry takes 1 waiter");
          }
          entry.waiter = this;
          done |= entry.isDone();
        }
      }
    }

    void unwatch() {
      for (InPlaceCompletion each : entries) {
        if (each instanceof InPlaceEntry entry && entry.waiter == this) {
          entry.waiter = null;
        }
      }
      only[0] = null;
      entries = only;
    }

    /** An entry is done. */
    @Override
    public void run() {
      done = true;
      wake();
    }

    @Override
    protected boolean isReady() {
      return done || closed;
    }

    @Override
    protected String subject() {
      int count = 0;
      String first = "";
      for (InPlaceCompletion each : entries) {
        if (each instanceof InPlaceEntry entry && count++ == 0) {
          first = describe(entry);
        }
      }
      return count == 1 ? first : first + " or any of " + (count - 1) + " more";
    }

    private String describe(InPlaceEntry entry) {
      PostedOperation operation = operations.apply(entry);
      if (operation != null) {
        return "the " + operation;
      }
      return entry.label == null ? "an entry" : String.valueOf(entry.label);
    }

    @Override
    protected void onBlocking(int change) {
      for (int i = 0; i < sets.size(); i++) {
        sets.get(i).countWaiter(change);
      }
    }
  }
}
