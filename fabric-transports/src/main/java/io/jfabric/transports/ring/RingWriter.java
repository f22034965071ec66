package io.jfabric.transports.ring;

import io.jfabric.internal.FastCopy;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/** The writing end of a {@link Ring}. */
public final class RingWriter extends Ring {
  /** Few enough that a poll which claims them is soon back at its own ring. */
  private static final int LINES_PER_CLAIM = 8;

  private static final int LEAST_CLAIMED_BYTES = 160;
  private static final int MOST_CLAIMED_BYTES = 16 << 10;

  private final ClearingPolicy clearing = new ClearingPolicy(capacityBytes);

  /** The stream position up to which the reader is known to have made room. */
  private long limit;

  /** Whether the last frame offered did not fit. */
  private boolean full;

  /** The stream position from which on no unit starts with old payload bytes. */
  private long cleanFrom;

  /** The stream positions between which lines are yet to be claimed. */
  private long claimFrom;

  private long claimTo;

  /** The stream position when there was last nothing else to do. */
  private long idlePosition;

  public RingWriter(MemorySegment control, MemorySegment frames) {
    super(control, frames);
    limit = capacityBytes;
  }

  /** Writes a whole frame or, if it does not fit or the payload's arena is closed, nothing. */
  public boolean tryWrite(
      long[] header, int headerWords, MemorySegment payload, long offset, int bytes) {
    int frameBytes = writePayload(headerWords, payload, offset, bytes);
    if (frameBytes == 0) {
      return false;
    }
    for (int word = 0; word < headerWords; word++) {
      frameWords.putLong(offsetOf(position) + Long.BYTES * (1 + word), header[word]);
    }

    publish(marker(position, headerWords, bytes), frameBytes);
    return true;
  }

  /** The same for a header of two words. */
  public boolean tryWrite(
      long firstWord, long secondWord, MemorySegment payload, long offset, int bytes) {
    int frameBytes = writePayload(COMMON_HEADER_WORDS, payload, offset, bytes);
    if (frameBytes == 0) {
      return false;
    }
    int start = offsetOf(position);
    frameWords.putLong(start + 8, firstWord);
    frameWords.putLong(start + 16, secondWord);
    publish(marker(position, COMMON_HEADER_WORDS, bytes), frameBytes);
    return true;
  }

  /**
   * Returns the frame's length, or 0 if it does not fit. The reader polls the first line, so that
   * is written last.
   */
  private int writePayload(int headerWords, MemorySegment payload, long offset, int bytes) {
    int start = offsetOf(position);
    int payloadOffset = payloadOffset(start, headerWords, bytes);
    int frameBytes = frameBytes(payloadOffset, bytes);
    if (start + frameBytes > capacityBytes || position + frameBytes > limit || full) {
      // Padding moves the frame, and with it the place of an aligned payload.
      return makeRoom(frameBytes) ? writePayload(headerWords, payload, offset, bytes) : 0;
    }
    if (bytes >= ClearingPolicy.MIN_FRAME_BYTES && clearing.timesFrame(bytes)) {
      copyTimed(payload, offset, start + payloadOffset, bytes);
    } else {
      FastCopy.copy(payload, offset, frames, start + payloadOffset, bytes);
    }
    clearStaleMarker(frameBytes);
    return frameBytes;
  }

  private void copyTimed(MemorySegment payload, long offset, int to, int bytes) {
    long startNanos = System.nanoTime();
    FastCopy.copy(payload, offset, frames, to, bytes);
    clearing.noteCopy(bytes, System.nanoTime() - startNanos);
    controlWords.putLong(CLEARS, clearing.clears() ? 1 : 0);
  }

  /**
   * Whether anything was written since the last {@link #claimSome}, or lines are yet to be claimed.
   */
  public boolean mayClaim() {
    return position != idlePosition || claimFrom < claimTo;
  }

  /**
   * Writes to a few free lines, which takes them from the reader's cache. Done while there is
   * nothing else to do, for as many bytes as were written since the last such time, that takes a
   * sixth off the next long frame or burst of short ones.
   */
  public void claimSome() {
    if (position != idlePosition) {
      long burstBytes = position - idlePosition;
      idlePosition = position;
      // The reader polls the line after the last frame.
      claimFrom = (position + 2 * LINE_BYTES) & -LINE_BYTES;
      claimTo =
          burstBytes < LEAST_CLAIMED_BYTES
              ? 0
              : Math.min(limit, claimFrom + Math.min(burstBytes, MOST_CLAIMED_BYTES));
    }
    long end = Math.min(claimTo, claimFrom + LINES_PER_CLAIM * LINE_BYTES);
    for (; claimFrom < end; claimFrom += LINE_BYTES) {
      frameWords.putLong(offsetOf(claimFrom), 0);
    }
  }

  /**
   * Looks at how far the reader has come, and pads to the ring's end if the frame would cross it.
   */
  private boolean makeRoom(int frameBytes) {
    int bytesToEnd = capacityBytes - offsetOf(position);
    int paddingBytes = frameBytes > bytesToEnd ? bytesToEnd : 0;
    if (position + paddingBytes + frameBytes > limit) {
      // Pairs with the write in RingReader.publishConsumed.
      limit = Math.min((long) LONGS.getAcquire(control, CONSUMED), position) + capacityBytes;
    }
    full = position + paddingBytes + frameBytes > limit;
    if (!full && paddingBytes > 0) {
      clearStaleMarker(paddingBytes);
      publish(marker(position, 0, 0), paddingBytes);
    }
    return !full;
  }

  /**
   * Old payload bytes where the next marker will go could look like that marker. Looking costs a
   * cache miss, which is spared after a whole lap of the smallest frames: every unit then starts
   * with an old marker.
   */
  private void clearStaleMarker(int frameBytes) {
    long nextPosition = position + frameBytes;
    if (nextPosition < cleanFrom
        && marks(frameWords.getLong(offsetOf(nextPosition)), nextPosition)) {
      frameWords.putLong(offsetOf(nextPosition), 0);
    }
    if (frameBytes > UNIT_BYTES) {
      cleanFrom = nextPosition + capacityBytes;
    }
  }

  /** Pairs with the acquire in {@link RingReader#nextMarker}. */
  private void publish(long marker, int frameBytes) {
    VarHandle.releaseFence();
    frameWords.putLong(offsetOf(position), marker);
    position += frameBytes;
  }

  /**
   * Whether the reader wants to be told of new frames. There is no fence between a frame and this
   * load, since that would cost more than the frame. So the caller adds one, or the reader looks
   * again later.
   */
  public boolean wantsNotification() {
    VarHandle.acquireFence(); // Keeps the load from being hoisted out of a loop of sends.
    return controlWords.getLong((int) NOTIFY) != 0;
  }

  /** Takes the reader's request, and returns its slot or -1. */
  public int takeNotification() {
    return (int) (long) LONGS.getAndSet(control, NOTIFY, 0L) - 1;
  }

  /** Asks the reader for a wake-up when it makes room, if a frame is waiting for that. */
  public void askForRoomIfFull() {
    if (full) {
      LONGS.setVolatile(control, WANTS_ROOM, 1L);
    }
  }

  /** Pairs with {@link RingReader#isWriterClosed}. */
  public void close() {
    LONGS.setVolatile(control, CLOSED, 1L);
  }
}
