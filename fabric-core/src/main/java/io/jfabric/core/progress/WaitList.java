package io.jfabric.core.progress;

import io.jfabric.core.collect.Chain;

/** The threads that wait for one thing. */
public final class WaitList extends Chain<Waiter> {
  private final boolean relays;

  private WaitList(boolean relays) {
    this.relays = relays;
  }

  /** A waiter that leaves wakes the next, since it may not take what it was woken for. */
  public static WaitList relaying() {
    return new WaitList(true);
  }

  /** For waiters that are each woken by name. */
  public static WaitList plain() {
    return new WaitList(false);
  }

  /** Wakes one waiter that is ready. */
  public void signalOne() {
    if (!isEmpty()) {
      signal(1);
    }
  }

  public void signalAll() {
    if (!isEmpty()) {
      signal(Integer.MAX_VALUE);
    }
  }

  void remove(Waiter waiter) {
    waiter.inList.unlink();
    if (relays) {
      signalOne();
    }
  }

  private void signal(int most) {
    for (Chain.Node<Waiter> node = firstNode(); node != null && most > 0; node = node.next()) {
      if (node.item().isReady()) {
        node.item().wake();
        most--;
      }
    }
  }
}
