package io.jfabric.hardening;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Hands out buffers between guards, and knows which bytes a peer may change. */
final class GuardedMemory {
  /** Fills whatever no peer may read. */
  static final byte SECRET = 0x5A;

  /** Fills what a peer may read but not write. */
  static final byte PUBLISHED = 0x33;

  private static final int GUARD_BYTES = 16;

  private record Kept(MemorySegment memory, byte value) {}

  private final List<Kept> kept = new ArrayList<>();

  MemorySegment writable(int bytes) {
    MemorySegment whole =
        MemorySegment.ofArray(new long[Math.ceilDiv(bytes + 2 * GUARD_BYTES, Long.BYTES)]);
    keep(whole.asSlice(0, GUARD_BYTES), SECRET);
    keep(whole.asSlice(GUARD_BYTES + (long) bytes), SECRET);
    return whole.asSlice(GUARD_BYTES, bytes);
  }

  /** A buffer that must go on holding one value. */
  MemorySegment constant(int bytes, byte value) {
    return keep(writable(bytes), value);
  }

  /** Nothing may change a buffer from now on. */
  MemorySegment keep(MemorySegment memory, byte value) {
    kept.add(new Kept(memory.fill(value), value));
    return memory;
  }

  void assertIntact() {
    for (Kept part : kept) {
      assertThat(holdsOnly(part.memory, part.value))
          .as("memory that was not granted is intact")
          .isTrue();
    }
  }

  static boolean holdsOnly(MemorySegment memory, byte value) {
    return memory.mismatch(MemorySegment.ofArray(new byte[(int) memory.byteSize()]).fill(value))
        < 0;
  }
}
