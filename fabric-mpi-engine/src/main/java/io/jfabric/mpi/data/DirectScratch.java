package io.jfabric.mpi.data;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;

/** Temporary direct buffers, which cost far more to allocate than to use. Thread-safe. */
public final class DirectScratch {
  private static final int RETAINED_LIMIT_BYTES = 16 << 20;

  private final ArrayDeque<ByteBuffer> idle = new ArrayDeque<>(0);

  /** A buffer of at least so many bytes, of any content. */
  public synchronized ByteBuffer take(int bytes) {
    ByteBuffer buffer = idle.pollLast();
    return buffer != null && buffer.capacity() >= bytes ? buffer : ByteBuffer.allocateDirect(bytes);
  }

  public synchronized void give(ByteBuffer buffer) {
    if (buffer.capacity() <= RETAINED_LIMIT_BYTES) {
      idle.addLast(buffer);
    }
  }
}
