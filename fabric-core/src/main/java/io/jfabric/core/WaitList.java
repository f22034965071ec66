package io.jfabric.core;

import io.jfabric.core.collect.Chain;

/** The threads that wait for one thing. */
final class WaitList extends Chain<Waiter> {
  private final Waits waits;
  private final boolean relays;

  WaitList(Waits waits) {
    this(waits, true);
  }

  /**
   * Without relaying, a waiter that leaves wakes nobody; that suits waiters who are each woken by
   * name.
   */
  WaitList(Waits waits, boolean relays) {
    this.waits = waits;
    this.relays = relays;
  }

  /**
   * Waits, with the lock held on entry and on return.
   *
   * @return false if the time ran out
   */
  boolean await(Waiter waiter, long timeoutNanos) throws InterruptedException {
    if (waits.pollBriefly(waiter, timeoutNanos)) {
      return true;
    }
    addLast(waiter.inList);
    try {
      return waits.await(waiter, timeoutNanos);
    } finally {
      waiter.inList.unlink();
      // This one may have been woken for something that it will not take.
      if (relays) {
        signalOne();
      }
    }
  }

  /** Wakes one waiter that is ready. When that leaves, it wakes the next. */
  void signalOne() {
    if (!isEmpty()) {
      signal(1);
    }
  }

  void signalAll() {
    if (!isEmpty()) {
      signal(Integer.MAX_VALUE);
    }
  }

  private void signal(int most) {
    for (Chain.Node<Waiter> node = firstNode(); node != null && most > 0; node = node.next()) {
      if (node.item().isReady()) {
        waits.wake(node.item());
        most--;
      }
    }
  }
}
