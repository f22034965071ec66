package io.jfabric.bench;

import io.jfabric.Completion;
import io.jfabric.CompletionQueue;
import io.jfabric.Peer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;

/** Reads of a completion queue, beside peers that have sent one message and then nothing. */
public class QueueBenchmark extends TwoSides {
  private static final int BATCH = 64;

  @Param({"0", "256"})
  public int silentPeers;

  private final List<Side> silent = new ArrayList<>();
  private final Completion[] entries =
      Stream.generate(Completion::create).limit(BATCH).toArray(Completion[]::new);

  @Override
  void prepare() {
    for (int i = 0; i < silentPeers; i++) {
      Side side = new Side(fabric, false);
      silent.add(side);
      transfer(side, side.insert(receiver), word, word);
    }
  }

  @Override
  void finish() {
    silent.forEach(Side::close);
  }

  @Benchmark
  public CompletionQueue.Result readEmpty() {
    return receiver.queue.read(entries[0]);
  }

  /** For each message of a window whose completions are read in batches. */
  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void readBatch() {
    for (int i = 0; i < BATCH; i++) {
      Side.require(receiver.endpoint.tryReceiveTagged(word, Peer.ANY, TAG, 0, null));
      inject(TAG);
    }
    for (int left = BATCH; left > 0; ) {
      sender.domain.progress();
      int read = receiver.queue.readBatch(entries);
      for (int i = 0; i < read; i++) {
        Side.require(!entries[i].failed());
      }
      left -= read;
    }
  }
}
