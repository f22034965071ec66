package io.jfabric.mpi.data;

import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.util.Map;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * The direct buffers that slices may lie in, which a slice does not tell. A datatype with a
 * negative stride may reach back into one. It keeps no buffer alive. Thread-safe.
 */
public final class DirectBuffers {
  private static final ConcurrentNavigableMap<Long, Known> BY_ADDRESS =
      new ConcurrentSkipListMap<>();
  private static final ReferenceQueue<Buffer> COLLECTED = new ReferenceQueue<>();

  private static final class Known extends WeakReference<Buffer> {
    final long address;

    Known(Buffer buffer, long address) {
      super(buffer, COLLECTED);
      this.address = address;
    }
  }

  private DirectBuffers() {}

  /** Notes a buffer, unless it is on the heap or lies in one that is known, and gives it back. */
  public static <T extends Buffer> T remember(T buffer) {
    if (buffer.isDirect() && buffer.capacity() > 0) {
      MemorySegment memory = wholeOf(buffer);
      if (parentOf(memory) == null) {
        forgetCollected();
        BY_ADDRESS.subMap(memory.address(), memory.address() + memory.byteSize()).clear();
        BY_ADDRESS.put(memory.address(), new Known(buffer, memory.address()));
      }
    }
    return buffer;
  }

  /** The known buffer that holds all of a segment, or null. */
  static @Nullable MemorySegment parentOf(MemorySegment slice) {
    Map.Entry<Long, Known> below = slice.isNative() ? BY_ADDRESS.floorEntry(slice.address()) : null;
    Buffer buffer = below == null ? null : below.getValue().get();
    if (buffer == null) {
      return null;
    }
    MemorySegment parent = wholeOf(buffer);
    boolean holds = slice.address() + slice.byteSize() <= parent.address() + parent.byteSize();
    return holds && parent.scope().isAlive() && (slice.isReadOnly() || !parent.isReadOnly())
        ? parent
        : null;
  }

  private static MemorySegment wholeOf(Buffer buffer) {
    return MemorySegment.ofBuffer(buffer.duplicate().clear());
  }

  private static void forgetCollected() {
    for (Reference<?> gone = COLLECTED.poll();
        gone instanceof Known known;
        gone = COLLECTED.poll()) {
      BY_ADDRESS.remove(known.address, known);
    }
  }
}
