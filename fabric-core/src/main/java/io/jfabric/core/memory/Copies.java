package io.jfabric.core.memory;

import io.jfabric.core.spi.Copier;
import io.jfabric.internal.Buffers;
import io.jfabric.internal.FastCopy;
import java.lang.foreign.MemorySegment;

/** Copies between one segment and a run of buffers. Each throws if an arena has been closed. */
public final class Copies {
  /** Copies on the calling thread. */
  public static final Copier PLAIN = FastCopy::copy;

  private Copies() {}

  /** Copies from the run, starting at a position in it, to the segment. */
  public static void gather(
      Buffers source, long position, MemorySegment target, long offset, long bytes) {
    for (int part = 0; bytes > 0; part++) {
      long taken = Math.min(bytes, source.length(part) - position);
      if (taken > 0) {
        FastCopy.copy(source.segment(part), source.offset(part) + position, target, offset, taken);
        offset += taken;
        bytes -= taken;
      }
      position = Math.max(0, position - source.length(part));
    }
  }

  /** Copies a whole run into a block, which the caller releases. */
  public static MemorySegment gatherIntoBlock(Buffers source, BlockPool blocks) {
    MemorySegment block = blocks.acquire((int) source.totalBytes());
    gather(source, 0, block, 0, source.totalBytes());
    return block;
  }

  /** Copies from the segment to the run, starting at a position in that. */
  public static void scatter(
      MemorySegment source, long offset, Buffers target, long position, long bytes) {
    if (target.parts() == 1) {
      FastCopy.copy(source, offset, target.segment(0), target.offset(0) + position, bytes);
    } else {
      scatter(source, offset, target, position, bytes, PLAIN);
    }
  }

  /** The same, by a copier. */
  public static void scatter(
      MemorySegment source, long offset, Buffers target, long position, long bytes, Copier copier) {
    for (int part = 0; bytes > 0; part++) {
      long taken = Math.min(bytes, target.length(part) - position);
      if (taken > 0) {
        copier.copy(source, offset, target.segment(part), target.offset(part) + position, taken);
        offset += taken;
        bytes -= taken;
      }
      position = Math.max(0, position - target.length(part));
    }
  }
}
