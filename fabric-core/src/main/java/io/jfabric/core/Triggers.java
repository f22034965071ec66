package io.jfabric.core;

import io.jfabric.core.collect.Chain;

/**
 * The deferred operations whose thresholds have been reached. They start when the call or the poll
 * that moved the counter is over, so that a long chain needs no stack and nothing is re-entered.
 */
final class Triggers {
  private final Chain<Transmit> due = new Chain<>();

  void makeDue(Transmit operation) {
    due.addLast(operation.node);
  }

  /** Returns how many started. */
  int startDue() {
    int started = 0;
    for (Transmit operation = due.first(); operation != null; operation = due.first()) {
      operation.node.unlink();
      operation.endpoint.transmitter.fire(operation);
      started++;
    }
    return started;
  }
}
