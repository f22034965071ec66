package io.jfabric.core.check;

import static java.util.Objects.requireNonNull;

import io.jfabric.internal.Buffers;
import java.lang.foreign.MemorySegment;

/** Refuses segments that an operation could not use. */
public final class BufferChecks {
  /** Never started. A segment that it may touch is not confined. */
  private static final Thread STRANGER =
      Thread.ofPlatform()
          .inheritInheritableThreadLocals(false)
          .name("jfabric-unstarted")
          .unstarted(() -> {});

  private static final String NULL_BUFFER =
      "the buffer is null; pass MemorySegment.NULL for no bytes";

  private BufferChecks() {}

  public static long sizeOf(MemorySegment segment) {
    return requireNonNull(segment, NULL_BUFFER).byteSize();
  }

  /**
   * Throws unless the segment is usable.
   *
   * @param written whether the operation stores into it
   * @param kept whether the operation may use it after the call
   */
  public static void check(MemorySegment segment, boolean written, boolean kept) {
    requireNonNull(segment, NULL_BUFFER);
    if (!segment.scope().isAlive()
        || (written && segment.isReadOnly())
        || !segment.isAccessibleBy(kept ? STRANGER : Thread.currentThread())) {
      throw refusal(segment, written);
    }
  }

  public static void check(Buffers buffers, boolean written, boolean kept) {
    for (int part = 0; part < buffers.parts(); part++) {
      check(buffers.segment(part), written, kept);
    }
  }

  private static RuntimeException refusal(MemorySegment segment, boolean written) {
    String subject = "the segment of " + segment.byteSize() + " bytes ";
    if (!segment.scope().isAlive()) {
      return new IllegalStateException(
          subject + "is closed; keep its arena open until the operation has completed");
    }
    if (written && segment.isReadOnly()) {
      return new IllegalArgumentException(
          subject + "is read-only, but would be written to; pass a writable one");
    }
    return new IllegalArgumentException(
        subject
            + "is confined to one thread, but another may finish the operation; allocate it from Arena.ofShared() or Arena.ofAuto()");
  }
}
