package io.jfabric.core.spi;

import io.jfabric.ErrorCode;
import java.lang.foreign.MemorySegment;

/**
 * The core's end of a {@link Link}. Called only within {@link Nic#poll}. It never refuses or
 * throws. That is on the polling thread, and the provider may reuse a frame's memory when the call
 * returns.
 */
public interface LinkHandler {
  /** A frame has arrived. The arguments are valid for this call only. */
  void onFrame(long[] header, int headerWords, MemorySegment payload, long offset, int bytes);

  /** The same for a header of two words. The core's handlers take it without an array. */
  default void onFrame(
      long firstWord, long secondWord, MemorySegment payload, long offset, int bytes) {
    onFrame(new long[] {firstWord, secondWord}, 2, payload, offset, bytes);
  }

  /**
   * Optional, for a link that only wraps another: the core may from now on call the other's {@code
   * send} directly. Every other call still goes to the wrapper.
   */
  default void onCarrierChosen(Link carrier) {}

  /**
   * Bytes from the peer's {@link BulkLane#push} are next on the link. The core takes all that the
   * piece gives; if some {@link BulkPiece#remainingBytes() remain}, offer it again when more has
   * arrived.
   */
  void onBulk(long transferId, BulkPiece piece);

  /**
   * The first {@code count} frames and pushes that the link ever took no longer depend on this
   * process. Needed only after {@link Link.Outcome#ACCEPTED}.
   */
  void onTransmitted(long count);

  /**
   * Whether an operation waits for {@link #onTransmitted}; if none does, the call need not wake
   * anybody. A plain read, which a provider that runs one thread at a time may make outside a poll.
   */
  default boolean awaitsTransmitted() {
    return true;
  }

  /**
   * The link is gone for good, after its last frame. Offloaded accesses need not be finished.
   *
   * @param code {@link ErrorCode#ECONNRESET} if the peer closed or died; {@link
   *     ErrorCode#ECONNREFUSED} if nothing was at its address
   * @param reason a clause such as "the peer's process has ended"; the core adds its address
   */
  void onDown(ErrorCode code, String reason);
}
