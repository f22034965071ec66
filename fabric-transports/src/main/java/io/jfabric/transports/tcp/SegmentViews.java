package io.jfabric.transports.tcp;

import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Byte buffers over the application's native segments, since sockets take nothing else. Making one
 * allocates, so recent ones are kept, but weakly: a finished transfer must not hold its buffer.
 */
final class SegmentViews {
  private static final int SLOT_BITS = 8;

  /** A byte buffer cannot span a large segment, so views start at multiples of this. */
  private static final long STRIDE_BYTES = 1L << 30;

  private record View(MemorySegment segment, long start, ByteBuffer bytes) {}

  private final List<WeakReference<View>> slots =
      new ArrayList<>(Collections.nCopies(1 << SLOT_BITS, new WeakReference<>(null)));

  /** A view of at most one piece, valid until the next call. */
  @SuppressWarnings("MemorySegmentReferenceEquality") // Equal ones may differ in size and lifetime.
  ByteBuffer of(MemorySegment segment, long offset, int bytes) {
    long start = offset & -STRIDE_BYTES;
    long hash = (segment.address() + start) * 0x9E3779B97F4A7C15L;
    int slot = (int) (hash >>> (Long.SIZE - SLOT_BITS));
    View view = slots.get(slot).get();
    if (view == null || view.segment != segment || view.start != start) {
      long length = Math.min(segment.byteSize() - start, STRIDE_BYTES + Records.MAX_PIECE_BYTES);
      view = new View(segment, start, segment.asSlice(start, length).asByteBuffer());
      slots.set(slot, new WeakReference<>(view));
    }
    int from = (int) (offset - start);
    return view.bytes.limit(from + bytes).position(from);
  }
}
