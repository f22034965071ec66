package io.jfabric.core.peer;

import io.jfabric.core.memory.BlockPool;
import io.jfabric.core.spi.Link;
import io.jfabric.internal.FastCopy;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Copies of frames that cannot go on yet, oldest first. */
final class FrameQueue {
  private final BlockPool blocks;
  private final ArrayDeque<Frame> frames = new ArrayDeque<>(2);
  private final ArrayDeque<Frame> spares = new ArrayDeque<>(2);

  FrameQueue(BlockPool blocks) {
    this.blocks = blocks;
  }

  int size() {
    return frames.size();
  }

  /** Adds a frame whose header the caller fills in. */
  Frame add(MemorySegment source, long offset, int bytes) {
    Frame frame = spares.isEmpty() ? new Frame() : spares.pop();
    if (bytes > 0) {
      frame.payload = blocks.acquire(bytes);
      FastCopy.copy(source, offset, frame.payload, 0, bytes);
    }
    frame.payloadBytes = bytes;
    frames.add(frame);
    return frame;
  }

  Frame first() {
    return frames.element();
  }

  /** Takes the first frame off the queue, for the caller to {@link #recycle}. */
  Frame remove() {
    return frames.remove();
  }

  void recycle(Frame frame) {
    if (frame.payloadBytes > 0) {
      blocks.release(frame.payload);
      frame.payload = MemorySegment.NULL;
    }
    frame.transmit = null;
    spares.push(frame);
  }

  void clear() {
    frames.clear();
  }

  static final class Frame {
    final long[] words = new long[Link.MAX_HEADER_WORDS];
    int wordCount;
    MemorySegment payload = MemorySegment.NULL;
    int payloadBytes;

    /** The transmit that is over once this frame has left, if it still has this id. */
    @Nullable Transmit transmit;

    long transmitId;

    void setHeader(long[] header, int headerWords) {
      System.arraycopy(header, 0, words, 0, headerWords);
      wordCount = headerWords;
    }
  }
}
