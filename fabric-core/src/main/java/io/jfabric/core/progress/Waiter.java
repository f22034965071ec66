package io.jfabric.core.progress;

import io.jfabric.core.collect.Chain;
import org.jspecify.annotations.Nullable;

/** One thread's wait for a condition. Every method is called under the domain's lock. */
public abstract class Waiter {
  /** Its place among the domain's waiters. */
  final Chain.Node<Waiter> inDomain = new Chain.Node<>(this);

  /** Its place in the {@link WaitList} of what it waits for. */
  final Chain.Node<Waiter> inList = new Chain.Node<>(this);

  /** Set while the thread is blocked. */
  @Nullable Waits blockedIn;

  @Nullable Thread thread;
  @Nullable Object label;

  /** When the thread blocked, and whether for a limited time. */
  long sinceNanos;

  boolean timed;

  /** Woken, and yet to look at its condition. */
  boolean signalled;

  protected Waiter() {}

  /** Whether the wait is over. Once what it waits on has closed, it is. */
  protected abstract boolean isReady();

  /** What it waits for, such as "an entry in completion queue 2". */
  protected abstract String subject();

  /** Counts the blocked thread in (+1) or out (-1) of the progress sets that it needs. */
  protected abstract void onBlocking(int change);

  /** Makes the thread look at its condition, if it is blocked. */
  protected final void wake() {
    if (blockedIn != null) {
      blockedIn.wake(this);
    }
  }
}
