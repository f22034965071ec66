package io.jfabric.mpi.data;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the views of recent buffers, so that using one again allocates nothing. It keeps no
 * buffer alive. Threads may race here: the loser makes a view again.
 */
public final class ViewCache {
  private static final int SLOTS = 256;

  private static final class Entry extends WeakReference<View> {
    Entry(View view) {
      super(view);
    }
  }

  // A buffer sits in the slot of its hash or in that slot's twin.
  private final @Nullable Entry[] entries = new Entry[SLOTS];

  /** The view of a buffer, or null if the object is none. */
  public @Nullable View of(Object buffer) {
    int slot = System.identityHashCode(buffer) & (SLOTS - 1);
    View first = at(slot);
    return first != null && first.source() == buffer ? first : ofTwin(buffer, slot);
  }

  private @Nullable View ofTwin(Object buffer, int slot) {
    View second = at(slot ^ 1);
    if (second != null && second.source() == buffer) {
      return second;
    }
    View made = View.of(buffer);
    if (made != null) {
      if (at(slot) != null) {
        entries[slot ^ 1] = entries[slot];
      }
      entries[slot] = new Entry(made);
    }
    return made;
  }

  private @Nullable View at(int slot) {
    Entry entry = entries[slot];
    return entry == null ? null : entry.get();
  }
}
