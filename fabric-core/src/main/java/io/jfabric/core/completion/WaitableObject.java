package io.jfabric.core.completion;

import static java.util.Objects.requireNonNull;

import io.jfabric.Waitable;
import io.jfabric.core.domain.DomainObject;
import io.jfabric.core.domain.DomainObjects;
import io.jfabric.core.progress.CoreProgressSet;
import io.jfabric.core.progress.WaitList;
import io.jfabric.core.progress.Waiter;
import io.jfabric.core.progress.Waits;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What queues and counters share: a progress set, and threads that wait on them. */
public abstract class WaitableObject extends DomainObject implements Waitable {
  final CoreProgressSet progress;
  final Waits waits;
  final WaitList waiters;

  private @Nullable List<CoreWaitSet> waitSets;

  WaitableObject(DomainObjects home, String kind, WaitList waiters) {
    super(home, kind);
    this.waiters = waiters;
    waits = home.waits();
    progress = new CoreProgressSet(name(), false, lock, home.engine(), waits);
  }

  /**
   * Whether a wait set should return this member.
   *
   * @param seenVersion the {@link #version()} when it last did
   */
  abstract boolean isReadySince(long seenVersion);

  long version() {
    return 0;
  }

  /** Checks that the object is open, and runs its progress set. */
  final void makeProgress() {
    checkOpen();
    progress.run();
    checkOpen();
  }

  final void join(CoreWaitSet set) {
    if (waitSets == null) {
      waitSets = new ArrayList<>(1);
    }
    waitSets.add(set);
  }

  final void quit(CoreWaitSet set) {
    requireNonNull(waitSets).remove(set);
  }

  final void signalWaitSets() {
    if (waitSets != null) {
      signalEach(waitSets);
    }
  }

  private static void signalEach(List<CoreWaitSet> sets) {
    for (int i = 0; i < sets.size(); i++) {
      sets.get(i).signal();
    }
  }

  /** Waits until the waiter is ready or the time is over. Throws if the object has closed. */
  final void block(Waiter waiter, long timeoutNanos) throws InterruptedException {
    waits.await(waiters, waiter, timeoutNanos);
    checkOpen();
  }

  @Override
  public final CoreProgressSet progressSet() {
    return progress;
  }

  @Override
  protected void release() {
    progress.close();
    waiters.signalAll();
  }

  /** A wait that needs this object's progress set. */
  abstract class OwnWaiter extends Waiter {
    @Override
    protected final void onBlocking(int change) {
      progress.countWaiter(change);
    }
  }
}
