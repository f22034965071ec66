package io.jfabric.bench;

import io.jfabric.Peer;
import org.openjdk.jmh.annotations.Benchmark;

/** A counter that is bound to an endpoint's receives, which then make no completions. */
public class CounterBenchmark extends TwoSides {
  private long messages;

  @Override
  void prepare() {
    messages = receiver.received.read();
  }

  @Override
  boolean countsReceives() {
    return true;
  }

  @Benchmark
  public long read() {
    return receiver.received.read();
  }

  @Benchmark
  public void add() {
    receiver.received.add(1);
  }

  @Benchmark
  public void countMessage() {
    Side.require(receiver.endpoint.tryReceiveTagged(word, Peer.ANY, TAG, 0, null));
    inject(TAG);
    messages++;
    while (receiver.received.read() < messages) {
      sender.domain.progress();
    }
  }
}
