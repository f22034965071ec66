package io.jfabric;

import io.jfabric.internal.InPlaceEntry;
import org.jspecify.annotations.Nullable;

/**
 * A completion that its operation fills directly, with no queue in between, as it does a request of
 * MPI or UCX. {@link QueueingEndpoint} posts with it and waits for it. It serves one operation at a
 * time, and any number in turn. Read its other methods only once it {@link #isDone()}.
 */
public sealed interface InPlaceCompletion extends Completion permits InPlaceEntry {
  /**
   * Makes an entry.
   *
   * @return an entry that is done, and so ready for a post
   */
  static InPlaceCompletion create() {
    return new InPlaceEntry();
  }

  /**
   * Tells whether the operation has ended. Any thread may ask, and then sees the entry and the
   * buffers as the operation left them. Asking makes no progress; {@link Domain#progress()} does.
   *
   * @return false from the post until the end of its operation
   */
  boolean isDone();

  /**
   * Names the operations that follow, as {@link Operation#label} does, unless they have a label of
   * their own.
   *
   * @param label shown by its {@code toString()} in stall warnings and checking tools; null for
   *     none
   * @return this entry
   */
  InPlaceCompletion label(@Nullable Object label);
}
