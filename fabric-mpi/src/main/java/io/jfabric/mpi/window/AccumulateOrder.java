package io.jfabric.mpi.window;

import io.jfabric.mpi.data.Operator;
import org.jspecify.annotations.Nullable;

/** The accumulates that one rank may have under way at one target, as a range of bytes. */
final class AccumulateOrder {
  private boolean empty = true;
  private long key;
  private long start;
  private long end;

  /** Their one operator, if they may overtake each other. */
  private @Nullable Operator commuting;

  /**
   * Whether an accumulate must wait for the earlier ones.
   *
   * @param operator its operator, if it may overtake others of the same
   */
  synchronized boolean conflictsWith(Place place, @Nullable Operator operator) {
    return !empty
        && (operator == null || operator != commuting)
        && (place.key() != key || (place.start() < end && start < place.end()));
  }

  synchronized void add(Place place, @Nullable Operator operator) {
    if (empty) {
      key = place.key();
      start = place.start();
      end = place.end();
      commuting = operator;
      empty = false;
    } else {
      // Two regions may be the same memory, so their offsets say nothing.
      start = place.key() == key ? Math.min(start, place.start()) : 0;
      end = place.key() == key ? Math.max(end, place.end()) : Long.MAX_VALUE;
      commuting = operator == commuting ? operator : null;
    }
  }

  synchronized void clear() {
    empty = true;
  }
}
