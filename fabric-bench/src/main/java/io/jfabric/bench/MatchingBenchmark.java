package io.jfabric.bench;

import io.jfabric.EndpointStatistics;
import io.jfabric.Peer;
import java.lang.foreign.MemorySegment;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** An injected message meets its receive, beside a backlog on other tags. */
@SuppressWarnings("NullAway.Init") // JMH's set-up fills the fields.
public class MatchingBenchmark extends TwoSides {
  private static final int BACKLOG = 10_000;

  /** What waits on the other tags. */
  public enum Backlog {
    NONE,
    POSTED_10000,
    UNEXPECTED_10000
  }

  @Param public Backlog backlog;

  private MemorySegment in;

  @Override
  void prepare() {
    in = allocate(Long.BYTES);
    for (int other = 1; other <= BACKLOG; other++) {
      switch (backlog) {
        case NONE -> {}
        case POSTED_10000 ->
            Side.require(receiver.endpoint.tryReceiveTagged(in, Peer.ANY, TAG + other, 0, null));
        case UNEXPECTED_10000 -> inject(TAG + other);
      }
    }
    transfer(sender, peer, word, in);
    EndpointStatistics held = receiver.endpoint.statistics();
    if (held.pendingReceives() + held.unexpectedMessages()
        != (backlog == Backlog.NONE ? 0 : BACKLOG)) {
      throw new IllegalStateException("the backlog is not in place: " + held);
    }
  }

  @Benchmark
  public void receiveFirst() {
    receiver.receive(in, TAG);
    inject(TAG);
    receiver.drain(sender);
  }

  @Benchmark
  public void messageFirst() {
    inject(TAG);
    while (receiver.domain.progress() == 0) {
      sender.domain.progress();
    }
    receiver.receive(in, TAG);
    receiver.drain(sender);
  }
}
