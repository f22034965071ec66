package io.jfabric.mpi.engine;

import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * The context ids that one rank has ever used. None is used twice: a message for a freed
 * communicator may arrive at any later time, and must match nothing. Call it under the rank's
 * guard.
 */
public final class ContextIds {
  public static final int WORLD = 0;
  public static final int SELF = 1;

  /** The serialized objects of messages on all communicators, and the library's own messages. */
  public static final int OBJECT_BODIES = 2;

  /** Agreements that run at the same time take their ids out of order. */
  private static final int REMEMBERED_LIMIT = 4096;

  private final NavigableSet<Integer> highest = new TreeSet<>();

  /** This id and all below it count as used. */
  private int floor = OBJECT_BODIES;

  ContextIds() {}

  /** The id above all that have been used. */
  public long next() {
    return (highest.isEmpty() ? floor : highest.last()) + 1L;
  }

  /** Takes an id for good, unless it may have been used. */
  public boolean take(int id) {
    if (id <= floor || !highest.add(id)) {
      return false;
    }
    if (highest.size() > REMEMBERED_LIMIT) {
      floor = highest.removeFirst();
    }
    return true;
  }
}
