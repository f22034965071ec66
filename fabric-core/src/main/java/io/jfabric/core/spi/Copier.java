package io.jfabric.core.spi;

import java.lang.foreign.MemorySegment;

/** A provider's own way to copy a long run of bytes, such as on two threads at once. */
@FunctionalInterface
public interface Copier {
  /**
   * Copies as {@link MemorySegment#copy} does, and throws what that throws. No thread touches
   * either segment once this has returned or thrown.
   */
  void copy(MemorySegment source, long from, MemorySegment target, long to, long bytes);
}
