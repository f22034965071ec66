package io.jfabric.launch.pmi;

import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the ends of a job's ranks, and names the first cause if it fails. A rank's peers may
 * notice its end and fail before its exit code is known, so the ranks count in the order in which
 * they began to leave. Thread-safe.
 */
public final class Outcome {
  private final int size;
  private final SequencedSet<Integer> inOrderOfLeaving = new LinkedHashSet<>();
  private final BitSet exited = new BitSet();
  private final BitSet halted = new BitSet();
  private final Map<Integer, Failure> failures = new HashMap<>();

  public Outcome(int size) {
    this.size = size;
  }

  /** A failure that has no exit behind it, and so counts from now. */
  public synchronized void failed(Failure failure) {
    if (failures.putIfAbsent(failure.rank(), failure) == null) {
      inOrderOfLeaving.addLast(failure.rank());
    }
    notifyAll();
  }

  /** Waits until every rank has ended well, and returns true, or until anything has failed. */
  public synchronized boolean await() throws InterruptedException {
    while (failures.isEmpty() && exited.cardinality() < size) {
      wait();
    }
    return failures.isEmpty();
  }

  /** Final once every rank has ended. */
  public synchronized Optional<Failure> firstCause() {
    String before = "";
    for (int rank : inOrderOfLeaving) {
      Failure first = failures.get(rank);
      if (first != null) {
        return Optional.of(
            new Failure(rank, first.status(), before + first.summary(), first.reason()));
      } else if (halted.get(rank) && before.isEmpty()) {
        before = "rank " + rank + " halted with code 0, and then ";
      }
    }
    return Optional.empty();
  }

  synchronized void leaving(int rank) {
    inOrderOfLeaving.add(rank);
  }

  /** A rank that is shutting down still works with the others, in a hook. */
  synchronized void staying(int rank) {
    if (!failures.containsKey(rank)) {
      inOrderOfLeaving.remove(rank);
    }
  }

  /** The rank skipped its shutdown hooks, so its peers may have seen it die. */
  synchronized void halted(int rank) {
    halted.set(rank);
  }

  /** The failure, if there is one, counts from when the rank began to leave. */
  synchronized void exited(int rank, @Nullable Failure failure) {
    leaving(rank);
    exited.set(rank);
    if (failure != null) {
      failures.putIfAbsent(rank, failure);
    }
    notifyAll();
  }
}
