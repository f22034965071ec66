package io.jfabric.core.progress;

import io.jfabric.core.collect.Chain;

/**
 * Tasks that have become due in the middle of other work. They run once that is over, so that a
 * long chain of them needs no stack and nothing is re-entered.
 */
public final class DueWork extends Chain<Runnable> {
  public DueWork() {}

  /** Returns how many tasks ran. */
  int run() {
    return isEmpty() ? 0 : runAll();
  }

  private int runAll() {
    int count = 0;
    for (Chain.Node<Runnable> node = firstNode(); node != null; node = firstNode()) {
      node.unlink();
      node.item().run();
      count++;
    }
    return count;
  }
}
