package io.jfabric.core;

import io.jfabric.WaitSet;
import io.jfabric.Waitable;
import io.jfabric.internal.Quantities;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Waits on several queues and counters. */
final class CoreWaitSet extends DomainObject implements WaitSet {
  private final List<WaitableObject> members;
  private final long[] seenVersions;
  private final WaitList waiters;
  private final ArrayDeque<Waiter> spareWaiters = new ArrayDeque<>(1);
  private int nextTurn;

  CoreWaitSet(CoreDomain domain, List<Waitable> chosen) {
    super(domain, "wait set");
    if (chosen.isEmpty()) {
      throw new IllegalArgumentException(
          "a wait set needs at least 1 member, or no wait on it could end");
    }
    members =
        chosen.stream().distinct().map(member -> domain.own(WaitableObject.class, member)).toList();
    seenVersions = members.stream().mapToLong(WaitableObject::version).toArray();
    waiters = new WaitList(domain.waits);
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
    domain.enter();
    Waiter waiter = spareWaiters.isEmpty() ? new MemberWaiter() : spareWaiters.pop();
    try {
      for (int i = 0; i < members.size(); i++) {
        checkOpen();
        members.get(i).progress.run();
      }
      boolean ready = waiters.await(waiter, timeoutNanos);
      checkOpen();
      if (ready) {
        int index = readyMember();
        nextTurn = index + 1;
        seenVersions[index] = members.get(index).version();
        return members.get(index);
      }
    } finally {
      spareWaiters.push(waiter);
      domain.leave();
    }
    domain.scheduler.idle();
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
  void release() {
    members.forEach(member -> member.quit(this));
    waiters.signalAll();
  }

  private final class MemberWaiter extends Waiter {
    @Override
    boolean isReady() {
      return closed || readyMember() >= 0;
    }

    @Override
    String subject() {
      return "any of " + members;
    }

    @Override
    void attend(int change) {
      for (int i = 0; i < members.size(); i++) {
        members.get(i).progress.attend(change);
      }
    }
  }
}
