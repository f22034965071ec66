package io.jfabric.core;

import io.jfabric.core.memory.BlockPool;
import io.jfabric.core.spi.Link;
import io.jfabric.internal.FastCopy;
import java.lang.foreign.MemorySegment;

/** A reusable copy of a frame that cannot go on yet. */
final class HeldFrame {
  final long[] words = new long[Link.MAX_HEADER_WORDS];
  int wordCount;
  MemorySegment payload = MemorySegment.NULL;
  int payloadBytes;

  /** The transmit that is over once this frame has left, or 0. */
  long transmitId;

  void fill(
      long[] header,
      int headerWords,
      MemorySegment source,
      long offset,
      int bytes,
      BlockPool blocks) {
    System.arraycopy(header, 0, words, 0, headerWords);
    wordCount = headerWords;
    if (bytes > 0) {
      payload = blocks.acquire(bytes);
      FastCopy.copy(source, offset, payload, 0, bytes);
    }
    payloadBytes = bytes;
  }

  void clear(BlockPool blocks) {
    if (payloadBytes > 0) {
      blocks.release(payload);
      payload = MemorySegment.NULL;
    }
  }
}
