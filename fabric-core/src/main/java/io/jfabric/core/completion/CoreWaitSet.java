package io.jfabric.core.completion;

import io.jfabric.WaitSet;
import io.jfabric.Waitable;
import io.jfabric.core.domain.DomainObject;
import io.jfabric.core.domain.DomainObjects;
import io.jfabric.core.progress.WaitList;
import io.jfabric.core.progress.Waiter;
import io.jfabric.core.progress.Waits;
import io.jfabric.internal.Quantities;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Waits on several queues and counters. */
public final class CoreWaitSet extends DomainObject implements WaitSet {
  private final List<WaitableObject> members;
  private final long[] seenVersions;
  private final Waits waits;
  private final WaitList waiters = WaitList.relaying();
  private final ArrayDeque<Waiter> spareWaiters = new ArrayDeque<>(1);
  private int nextTurn;

  public CoreWaitSet(DomainObjects home, List<Waitable> chosen) {
    super(home, "wait set");
    if (chosen.isEmpty()) {
      throw new IllegalArgumentException(
          "a wait set needs at least 1 member, or no wait on it could end");
    }
    members =
        chosen.stream().distinct().map(member -> home.own(WaitableObject.class, member)).toList();
    seenVersions = members.stream().mapToLong(WaitableObject::version).toArray();
    waits = home.waits();
  }

  @Override
  protected void opened() {
    for (WaitableObject member : members) {
      use(member);
      member.join(this);
    }
  }

  void signal() {
    waiters.signalOne();
  }

  @Override
  public @Nullable Waitable await(Duration timeout) throws InterruptedException {
    long timeoutNanos = Quantities.toNanos(timeout);
    lock.enter();
    Waiter waiter = spareWaiters.isEmpty() ? new MemberWaiter() : spareWaiters.pop();
    try {
      for (int i = 0; i < members.size(); i++) {
        checkOpen();
        members.get(i).progressSet().run();
      }
      boolean ready = waits.await(waiters, waiter, timeoutNanos);
      checkOpen();
      if (ready) {
        int index = readyMember();
        nextTurn = index + 1;
        seenVersions[index] = members.get(index).version();
        return members.get(index);
      }
    } finally {
      spareWaiters.push(waiter);
      lock.leave();
    }
    waits.idle();
    return null;
  }

  private int readyMember() {
    for (int i = 0; i < members.size(); i++) {
      int index = (nextTurn + i) % members.size();
      if (members.get(index).isReadySince(seenVersions[index])) {
        return index;
      }
    }
    return -1;
  }

  @Override
  protected void release() {
    members.forEach(member -> member.quit(this));
    waiters.signalAll();
  }

  private final class MemberWaiter extends Waiter {
    @Override
    protected boolean isReady() {
      return isClosed() || readyMember() >= 0;
    }

    @Override
    protected String subject() {
      return "any of " + members;
    }

    @Override
    protected void onBlocking(int change) {
      for (int i = 0; i < members.size(); i++) {
        members.get(i).progressSet().countWaiter(change);
      }
    }
  }
}
