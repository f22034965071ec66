package io.jfabric.core;

import io.jfabric.internal.OperationDescriptor;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The newest plain receives, in the order of their posts and not yet known to a {@link Matcher}.
 * Messages mostly come in that order, and then cost no hashing, linking or pooling. Whatever else
 * happens, {@link ReceiveQueue} first makes them ordinary receives.
 */
final class FreshReceives {
  private static final Slot[] NO_SLOTS = {};

  private Slot[] ring = NO_SLOTS;
  private int head;
  private int count;

  int count() {
    return count;
  }

  /** There must be one. */
  Slot oldest() {
    return ring[head];
  }

  /** Adds a slot, for the caller to fill. */
  Slot append() {
    if (count == ring.length) {
      grow();
    }
    return ring[(head + count++) & (ring.length - 1)];
  }

  /** Drops the oldest, and lets go of what belongs to the application. */
  void remove(Slot oldest) {
    oldest.segment = null;
    oldest.context = null;
    oldest.label = null;
    // Starting over when empty keeps the slots in use few, and in the cache.
    head = --count == 0 ? 0 : (head + 1) & (ring.length - 1);
  }

  private void grow() {
    Slot[] old = ring;
    ring = new Slot[Math.max(2, 2 * old.length)];
    Arrays.setAll(ring, i -> i < old.length ? old[(head + i) & (old.length - 1)] : new Slot());
    head = 0;
  }

  /** One receive, with the fields of {@link Receive}. */
  static final class Slot {
    @Nullable MemorySegment segment;
    long offset;
    long lengthBytes;
    int flags;
    long tag;
    long ignore;
    @Nullable Remote source;
    @Nullable Object context;
    @Nullable Object label;

    boolean takes(boolean tagged, long messageTag, Remote sender) {
      return ((flags & OperationDescriptor.TAGGED) != 0) == tagged
          && Receive.matches(tag, ignore, source, messageTag, sender);
    }
  }
}
