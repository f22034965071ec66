package io.jfabric.cli.perf;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Contents that differ by sender, phase and position, so that stale or misplaced bytes show. */
final class Payload {
  private static final Arena PROCESS_ARENA = Arena.ofShared();
  private static final int PAGE_BYTES = 4096;

  private Payload() {}

  /** A buffer that needs no closing, native or over a {@code double[]}. */
  static MemorySegment allocate(Plan plan, long bytes) {
    if (plan.buffers() == Plan.Buffers.DOUBLES) {
      return MemorySegment.ofArray(new double[Math.toIntExact(Math.ceilDiv(bytes, Double.BYTES))])
          .asSlice(0, bytes);
    }
    // Page alignment means nothing to the simulator, whose ranks are many and share a process.
    return plan.simulated()
        ? Arena.ofAuto().allocate(bytes, Long.BYTES)
        : PROCESS_ARENA.allocate(bytes, PAGE_BYTES);
  }

  static void fill(MemorySegment buffer, int sender, int phase) {
    long whole = buffer.byteSize() & -Long.BYTES;
    for (long at = 0; at < whole; at += Long.BYTES) {
      buffer.set(JAVA_LONG_UNALIGNED, at, word(sender, phase, at));
    }
    for (long at = whole; at < buffer.byteSize(); at++) {
      buffer.set(JAVA_BYTE, at, (byte) word(sender, phase, at));
    }
  }

  static void check(MemorySegment buffer, int sender, int phase) {
    long whole = buffer.byteSize() & -Long.BYTES;
    for (long at = 0; at < whole; at += Long.BYTES) {
      if (buffer.get(JAVA_LONG_UNALIGNED, at) != word(sender, phase, at)) {
        throw wrong(buffer, sender, at);
      }
    }
    for (long at = whole; at < buffer.byteSize(); at++) {
      if (buffer.get(JAVA_BYTE, at) != (byte) word(sender, phase, at)) {
        throw wrong(buffer, sender, at);
      }
    }
  }

  /** The lowest byte is odd, so that it never matches a buffer that nothing has written to. */
  private static long word(int sender, int phase, long at) {
    return 2
            * (at * 0x9E3779B97F4A7C15L
                + sender * 0xC2B2AE3D27D4EB4FL
                + phase * 0x165667B19E3779F9L)
        + 1;
  }

  private static IllegalStateException wrong(MemorySegment buffer, int sender, long at) {
    return new IllegalStateException(
        "the "
            + buffer.byteSize()
            + " bytes from rank "
            + sender
            + " arrived wrong, from about byte "
            + at);
  }
}
