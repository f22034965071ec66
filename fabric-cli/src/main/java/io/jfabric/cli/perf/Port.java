package io.jfabric.cli.perf;

import static java.util.Objects.requireNonNull;

import io.jfabric.Completion;
import io.jfabric.CompletionQueue;
import io.jfabric.Endpoint;
import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.Operation;
import io.jfabric.Peer;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.stream.Stream;

/** An endpoint with its queue, and the count of operations that have yet to complete. */
final class Port {
  /** Empty reads before a wait may sleep: longer than any message takes between running ranks. */
  private static final int SPINS = 1 << 20;

  private static final int SPINS_A_YIELD = 1 << 11;
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private final Endpoint endpoint;
  private final CompletionQueue queue;
  private final long maxInjectBytes;
  private final int spins;
  private final Completion[] entries;
  private int pending;

  /** Spinning pays only where the rank has a real core of its own. */
  Port(Endpoint endpoint, CompletionQueue queue, long maxInjectBytes, boolean spin) {
    this.endpoint = endpoint;
    this.queue = queue;
    this.maxInjectBytes = maxInjectBytes;
    this.spins = spin ? SPINS : 0;
    this.entries =
        Stream.generate(Completion::create)
            .limit(spin ? Plan.WINDOW : 1)
            .toArray(Completion[]::new);
  }

  void send(MemorySegment buffer, Peer peer, long tag) {
    if (buffer.byteSize() <= maxInjectBytes) {
      while (!endpoint.tryInjectTagged(buffer, peer, tag)) {
        poll();
      }
    } else {
      while (!endpoint.trySendTagged(buffer, peer, tag, null)) {
        poll();
      }
      pending++;
    }
  }

  void receive(MemorySegment buffer, long tag) {
    while (!endpoint.tryReceiveTagged(buffer, Peer.ANY, tag, 0, null)) {
      poll();
    }
    pending++;
  }

  void write(MemorySegment buffer, Peer peer, long key) {
    while (!endpoint.tryWrite(buffer, peer, key, 0, null)) {
      poll();
    }
    pending++;
  }

  void read(MemorySegment buffer, Peer peer, long key) {
    while (!endpoint.tryRead(buffer, peer, key, 0, null)) {
      poll();
    }
    pending++;
  }

  void post(Operation operation) {
    while (!endpoint.tryPost(operation)) {
      poll();
    }
    pending++;
  }

  /** Returns once everything posted has completed. */
  @SuppressWarnings("ThreadPriorityCheck") // The yield is for speed alone.
  void drain() throws InterruptedException {
    for (int spinsLeft = spins; pending > 0; spinsLeft--) {
      if (spinsLeft <= 0) {
        await();
      } else if (spinsLeft % SPINS_A_YIELD == 1) {
        // On a busy host the peer may be waiting for this very core.
        Thread.yield();
      } else {
        poll();
      }
    }
  }

  private void poll() {
    int read = queue.readBatch(entries);
    for (int i = 0; i < read; i++) {
      if (entries[i].failed()) {
        throw failure(entries[i]);
      }
    }
    pending -= read;
  }

  private void await() throws InterruptedException {
    switch (queue.await(entries[0], PATIENCE)) {
      case COMPLETED -> pending--;
      case ERROR_AVAILABLE -> throw failure(requireNonNull(queue.readError(entries[0])));
      case EMPTY ->
          throw new FabricException(
              ErrorCode.ETIMEDOUT,
              "nothing completed for "
                  + PATIENCE.toMinutes()
                  + " minutes: "
                  + endpoint.describePending());
    }
  }

  private static FabricException failure(Completion error) {
    return new FabricException(error.error(), error.errorMessage());
  }
}
