package io.jfabric.core.spi;

import java.lang.foreign.MemorySegment;

/**
 * The receiving end of one {@link BulkLane#push}. It never throws for the link's sake. Used only
 * within {@link LinkHandler#onBulk}, on the polling thread; a target is the provider's for one
 * call.
 */
public interface BulkPiece {
  /** What is left of the piece, whether or not it has arrived. */
  long remainingBytes();

  /** Moves up to {@code maxBytes} and returns how many; 0 if no more has arrived yet. */
  long readInto(MemorySegment target, long offset, long maxBytes);

  /** Drops up to {@code maxBytes} likewise. */
  long skip(long maxBytes);
}
