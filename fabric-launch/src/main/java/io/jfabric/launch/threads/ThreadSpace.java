package io.jfabric.launch.threads;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.launch.pmi.Failure;
import io.jfabric.launch.rank.KeyValueSpace;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the ranks of a job of threads share: values, the barrier and the outcome. Thread-safe. */
final class ThreadSpace {
  private final int size;
  private final Map<String, String> values = new ConcurrentHashMap<>();
  private final BitSet waiting = new BitSet();
  private final BitSet endedWell = new BitSet();
  private CompletableFuture<Boolean> barrier = new CompletableFuture<>();
  private @Nullable Failure failure;

  ThreadSpace(int size) {
    this.size = size;
  }

  KeyValueSpace viewOf(int rank) {
    return new KeyValueSpace() {
      @Override
      public int rank() {
        return rank;
      }

      @Override
      public int size() {
        return size;
      }

      @Override
      public void put(String key, String value) {
        values.put(key, value);
      }

      @Override
      public @Nullable String find(int owner, String key) {
        return values.get(key);
      }

      @Override
      public boolean answersForAbsentKeys() {
        return true;
      }

      @Override
      public CompletableFuture<?> enterBarrier() {
        return enter(rank);
      }
    };
  }

  synchronized void endedWell(int rank) {
    endedWell.set(rank);
    failIfDeserted();
    notifyAll();
  }

  /** Only the first failure counts. */
  synchronized void failed(Failure cause) {
    if (failure == null) {
      failure = cause;
      notifyAll();
    }
  }

  /** Waits until every rank has ended well, or one has failed. */
  synchronized Optional<Failure> await() throws InterruptedException {
    while (failure == null && endedWell.cardinality() < size) {
      wait();
    }
    return Optional.ofNullable(failure);
  }

  /** The first failure, unless every rank has ended well. */
  synchronized Optional<Failure> failureOfUnfinished() {
    return endedWell.cardinality() == size ? Optional.empty() : Optional.ofNullable(failure);
  }

  /** Fails the barrier, now and for good. */
  void close() {
    CompletableFuture<?> last;
    synchronized (this) {
      last = barrier;
    }
    last.completeExceptionally(new FabricException(ErrorCode.ECANCELED, "the job has ended"));
  }

  /** Completes the barrier outside the lock, since that wakes the ranks' progress sets. */
  private CompletableFuture<?> enter(int rank) {
    CompletableFuture<Boolean> entered;
    synchronized (this) {
      entered = barrier;
      waiting.set(rank);
      if (waiting.cardinality() < size || failure != null) {
        failIfDeserted();
        return entered;
      }
      waiting.clear();
      barrier = new CompletableFuture<>();
    }
    entered.complete(true);
    return entered;
  }

  private void failIfDeserted() {
    BitSet deserters = (BitSet) endedWell.clone();
    deserters.andNot(waiting);
    if (!deserters.isEmpty() && !waiting.isEmpty()) {
      failed(Failure.deserted(deserters.nextSetBit(0), waiting));
    }
  }
}
