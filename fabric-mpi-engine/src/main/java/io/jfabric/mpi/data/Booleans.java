package io.jfabric.mpi.data;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** Copies between bytes and a {@code boolean[]}, which no segment can cover. */
final class Booleans {
  private Booleans() {}

  static void read(boolean[] flags, int index, MemorySegment into, long offset, int count) {
    if (into.heapBase().orElse(null) instanceof byte[] bytes) {
      int at = indexIn(into, offset, count);
      for (int i = 0; i < count; i++) {
        bytes[at + i] = (byte) (flags[index + i] ? 1 : 0);
      }
    } else {
      for (int i = 0; i < count; i++) {
        into.set(JAVA_BYTE, offset + i, (byte) (flags[index + i] ? 1 : 0));
      }
    }
  }

  static void write(boolean[] flags, int index, MemorySegment from, long offset, int count) {
    if (from.heapBase().orElse(null) instanceof byte[] bytes) {
      int at = indexIn(from, offset, count);
      for (int i = 0; i < count; i++) {
        flags[index + i] = bytes[at + i] != 0;
      }
    } else {
      for (int i = 0; i < count; i++) {
        flags[index + i] = from.get(JAVA_BYTE, offset + i) != 0;
      }
    }
  }

  private static int indexIn(MemorySegment segment, long offset, int count) {
    return (int)
        (segment.address() + Objects.checkFromIndexSize(offset, count, segment.byteSize()));
  }
}
