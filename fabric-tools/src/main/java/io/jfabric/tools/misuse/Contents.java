package io.jfabric.tools.misuse;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.jfabric.internal.Buffers;
import java.lang.foreign.MemorySegment;
import java.util.OptionalLong;

/** Fingerprints the bytes of an operation. */
public final class Contents {
  private static final long ODD = 0x9E3779B97F4A7C15L;

  private Contents() {}

  /** Empty if the memory is freed, or confined to another thread. */
  public static OptionalLong hash(Buffers buffers) {
    return hash(buffers, Long.MAX_VALUE);
  }

  /** Of so many bytes at the start of each part. */
  static OptionalLong hash(Buffers buffers, long mostBytes) {
    long hash = 0;
    try {
      for (int part = 0; part < buffers.parts(); part++) {
        MemorySegment segment = buffers.segment(part);
        long at = buffers.offset(part);
        long end = at + Math.min(buffers.length(part), mostBytes);
        for (; at + Long.BYTES <= end; at += Long.BYTES) {
          hash = Long.rotateLeft(hash ^ segment.get(JAVA_LONG_UNALIGNED, at), 29) * ODD;
        }
        for (; at < end; at++) {
          hash = Long.rotateLeft(hash ^ segment.get(JAVA_BYTE, at), 29) * ODD;
        }
      }
    } catch (IllegalStateException | WrongThreadException unreadable) {
      return OptionalLong.empty();
    }
    return OptionalLong.of(hash);
  }
}
