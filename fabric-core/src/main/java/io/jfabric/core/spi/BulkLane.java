package io.jfabric.core.spi;

import java.lang.foreign.MemorySegment;

/**
 * Streams long payloads in pieces, in order with the link's frames. The core serialises its calls
 * with all others on the device. The source is the provider's for that call only.
 */
public interface BulkLane {
  /**
   * Takes as long a piece as suits the provider, and keeps no reference to the segment.
   *
   * @param transferId handed to the peer's {@link LinkHandler#onBulk}
   * @param bytes positive
   * @return the bytes taken, 0 if there is no room
   */
  long push(long transferId, MemorySegment source, long offset, long bytes);

  /**
   * Has all that the link has taken leave as an urgent frame does. Needed only by a lane that
   * gathers pieces, on a link with {@link Link#speculativeBytes}.
   */
  default void flush() {}
}
