package io.jfabric.transports.ring;

import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import io.jfabric.internal.FastCopy;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/** The reading end of a {@link Ring}. */
public final class RingReader extends Ring {
  /** Room is returned in steps of this part of the ring, to keep that line from bouncing. */
  private static final int RETURNS_PER_LAP = 8;

  private static final int ZEROS_BYTES = 16 << 10;
  private static final MemorySegment ZEROS = Arena.global().allocate(ZEROS_BYTES, LINE_BYTES);

  private final long[] header = new long[Link.MAX_HEADER_WORDS];

  /** The stream position at which room is next returned. */
  private long returnPosition;

  public RingReader(MemorySegment control, MemorySegment frames) {
    super(control, frames);
    returnPosition = capacityBytes / RETURNS_PER_LAP;
  }

  /** The marker of the next frame, or 0 if there is none yet. */
  public long nextMarker() {
    long word = frameWords.getLong(offsetOf(position));
    VarHandle.acquireFence();
    return marks(word, position) ? word : 0;
  }

  /** Hands over the frame that a marker stands for. Returns false if the marker is impossible. */
  public boolean deliver(long marker, LinkHandler handler) {
    int start = offsetOf(position);
    int headerWords = headerWordsOf(marker);
    int bytes = payloadBytesOf(marker);
    if (headerWords == 0) {
      position += capacityBytes - start;
      return bytes == 0;
    }
    int payloadOffset = payloadOffset(start, headerWords, bytes);
    int frameBytes = frameBytes(payloadOffset, bytes);
    if (headerWords > Link.MAX_HEADER_WORDS || frameBytes > capacityBytes - start) {
      return false;
    }
    position += frameBytes;
    if (headerWords == COMMON_HEADER_WORDS) {
      handler.onFrame(
          frameWords.getLong(start + 8),
          frameWords.getLong(start + 16),
          frames,
          start + payloadOffset,
          bytes);
    } else {
      for (int word = 0; word < headerWords; word++) {
        header[word] = frameWords.getLong(start + Long.BYTES * (1 + word));
      }
      handler.onFrame(header, headerWords, frames, start + payloadOffset, bytes);
    }
    if (bytes >= ClearingPolicy.MIN_FRAME_BYTES && controlWords.getLong(CLEARS) != 0) {
      clear(start + payloadOffset, bytes);
    }
    return true;
  }

  /** A copy, unlike a fill, is fast before it is optimised. */
  private void clear(int offset, int bytes) {
    for (int at = 0; at < bytes; at += ZEROS_BYTES) {
      FastCopy.copy(ZEROS, 0, frames, offset + at, Math.min(ZEROS_BYTES, bytes - at));
    }
  }

  public boolean owesRoom() {
    return position >= returnPosition;
  }

  /** Returns the room of the frames delivered, and whether the writer wants to be woken for it. */
  public boolean publishConsumed() {
    returnPosition = position + capacityBytes / RETURNS_PER_LAP;
    LONGS.setVolatile(control, CONSUMED, position);
    return (long) LONGS.getVolatile(control, WANTS_ROOM) != 0
        && (long) LONGS.getAndSet(control, WANTS_ROOM, 0L) != 0;
  }

  /** Asks the writer for a notification in this slot after its next frame. */
  public void requestNotification(int slot) {
    LONGS.setVolatile(control, NOTIFY, slot + 1L);
  }

  public boolean isNotificationPending() {
    return (long) LONGS.getVolatile(control, NOTIFY) != 0;
  }

  /** Once this is true, every frame that there will ever be is in the ring. */
  public boolean isWriterClosed() {
    return (long) LONGS.getVolatile(control, CLOSED) != 0;
  }
}
