package io.jfabric.cli.perf;

import io.jfabric.Peer;

/** {@code ring}: a message to each neighbour and one from each. */
record RingExchange(Port port, Peer left, Peer right, RingBuffers buffers) implements Workload {
  static final int LEFTWARD = 1;
  static final int RIGHTWARD = 2;

  @Override
  public void prepare(int phase) {
    buffers.fill(phase);
  }

  @Override
  public void round() throws InterruptedException {
    port.receive(buffers.fromLeft, RIGHTWARD);
    port.receive(buffers.fromRight, LEFTWARD);
    port.send(buffers.out, right, RIGHTWARD);
    port.send(buffers.out, left, LEFTWARD);
    port.drain();
  }

  @Override
  public void check(int phase) {
    buffers.check(phase);
  }
}
