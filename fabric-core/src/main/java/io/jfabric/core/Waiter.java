package io.jfabric.core;

import io.jfabric.core.collect.Chain;
import org.jspecify.annotations.Nullable;

/** One thread's wait for a condition. Every method is called under the domain's lock. */
abstract class Waiter {
  /** Its place among the domain's waiters. */
  final Chain.Node<Waiter> inDomain = new Chain.Node<>(this);

  /** Its place in the {@link WaitList} of what it waits for. */
  final Chain.Node<Waiter> inList = new Chain.Node<>(this);

  @Nullable Thread thread;
  @Nullable Object label;

  /** Woken, and yet to look at its condition. */
  boolean signalled;

  /** Whether the wait is over. Once what it waits on has closed, it is. */
  abstract boolean isReady();

  /** What it waits for, such as "an entry in completion queue 2". */
  abstract String subject();

  /** Counts this waiter in (+1) or out (-1) of the progress sets whose sources it needs. */
  void attend(int change) {}
}
