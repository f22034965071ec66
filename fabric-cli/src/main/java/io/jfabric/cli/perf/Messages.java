package io.jfabric.cli.perf;

import io.jfabric.Peer;
import java.lang.foreign.MemorySegment;

/** The latency test and the stream test. */
record Messages(
    Port port,
    Pair pair,
    Peer peer,
    boolean streams,
    MemorySegment out,
    MemorySegment in,
    MemorySegment reply)
    implements Workload {
  static final int DATA = 1;
  static final int CONTROL = 2;

  @Override
  public void prepare(int phase) {
    Payload.fill(out, pair.rank(), phase);
  }

  @Override
  public void round() throws InterruptedException {
    if (streams) {
      if (pair.leads()) {
        sendWindow();
      } else {
        receiveWindow();
      }
    } else if (pair.leads()) {
      ping();
    } else {
      pong();
    }
  }

  private void ping() throws InterruptedException {
    port.receive(in, DATA);
    port.send(out, peer, DATA);
    port.drain();
  }

  private void pong() throws InterruptedException {
    port.receive(in, DATA);
    port.drain();
    port.send(out, peer, DATA);
  }

  private void sendWindow() throws InterruptedException {
    port.receive(reply, CONTROL);
    for (int i = 0; i < Plan.WINDOW; i++) {
      port.send(out, peer, DATA);
    }
    port.drain();
  }

  private void receiveWindow() throws InterruptedException {
    for (int i = 0; i < Plan.WINDOW; i++) {
      port.receive(in, DATA);
    }
    port.drain();
    port.send(reply, peer, CONTROL);
  }

  @Override
  public void drain() throws InterruptedException {
    port.drain();
  }

  @Override
  public void check(int phase) {
    if (!streams || !pair.leads()) {
      Payload.check(in, pair.other(), phase);
    }
  }
}
