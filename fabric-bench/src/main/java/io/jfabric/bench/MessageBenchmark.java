package io.jfabric.bench;

import java.lang.foreign.MemorySegment;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** A message from its post to both completions: two eager sizes, then two that go by rendezvous. */
@SuppressWarnings("NullAway.Init") // JMH's set-up fills the fields.
public class MessageBenchmark extends TwoSides {
  @Param({"8", "4096", "65536", "1048576"})
  public int bytes;

  private MemorySegment out;
  private MemorySegment in;

  @Override
  void prepare() {
    out = allocate(bytes);
    in = allocate(bytes);
  }

  @Benchmark
  public void sendAndReceive() {
    transfer(sender, peer, out, in);
  }
}
