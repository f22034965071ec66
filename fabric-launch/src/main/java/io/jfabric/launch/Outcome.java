package io.jfabric.launch;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Gathers the ends of a job's ranks, and names the first cause if it fails. Thread-safe. */
final class Outcome {
  /** How long a rank that began to leave before a failure may take to show that it failed too. */
  private static final long EARLIER_RANK_GRACE_NANOS = 1_000_000_000;

  private final int size;
  private final Set<Integer> inOrderOfLeaving = new LinkedHashSet<>();
  private final Set<Integer> exited = new HashSet<>();
  private final Map<Integer, String> failures = new HashMap<>();

  Outcome(int size) {
    this.size = size;
  }

  synchronized void leaving(int rank) {
    inOrderOfLeaving.add(rank);
  }

  synchronized void failed(int rank, String what) {
    leaving(rank);
    failures.putIfAbsent(rank, "rank " + rank + " " + what);
    notifyAll();
  }

  synchronized void exited(int rank, int status) {
    exited.add(rank);
    if (status != 0) {
      failed(rank, describe(status));
    }
    notifyAll();
  }

  /**
   * Waits until every rank has ended well, or one has failed. A peer may see a death before we do.
   */
  synchronized Optional<String> awaitFirstCause() throws InterruptedException {
    while (failures.isEmpty() && exited.size() < size) {
      wait();
    }
    long deadline = System.nanoTime() + EARLIER_RANK_GRACE_NANOS;
    for (int rank : List.copyOf(inOrderOfLeaving)) {
      while (!failures.containsKey(rank)
          && !exited.contains(rank)
          && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
      if (failures.containsKey(rank)) {
        return Optional.of(failures.get(rank));
      }
    }
    return Optional.empty();
  }

  private static String describe(int status) {
    return "exited with code "
        + status
        + switch (status - 128) {
          case 2 -> " (SIGINT)";
          case 6 -> " (SIGABRT: the JVM crashed)";
          case 9 -> " (SIGKILL: it was killed, perhaps for lack of memory)";
          case 15 -> " (SIGTERM)";
          default -> "";
        };
  }
}
