package io.jfabric.core;

import io.jfabric.core.collect.Chain;

/**
 * The deferred operations whose thresholds have been reached. They start when the call or the poll
 * that moved the counter is over, so that a long chain needs no stack and nothing is re-entered.
 */
final class Triggers extends Chain<Transmit> {

  void makeDue(Transmit operation) {
    addLast(operation.node);
  }

  /** Returns how many started. */
  int startDue() {
    return isEmpty() ? 0 : startAll();
  }

  private int startAll() {
    int started = 0;
    for (Transmit operation = first(); operation != null; operation = first()) {
      operation.node.unlink();
      operation.endpoint.transmitter.fire(operation);
      started++;
    }
    return started;
  }
}
