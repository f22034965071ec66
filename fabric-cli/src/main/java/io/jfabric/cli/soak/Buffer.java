package io.jfabric.cli.soak;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jfabric.Operation;
import java.lang.foreign.MemorySegment;

/**
 * The memory of one operation: parts of a slab with guards between them. It holds poison except
 * while the operation owns it, so that a read or write outside that time shows.
 */
final class Buffer {
  final int bytes;
  private final MemorySegment slab;
  private final int start;
  private final int parts;

  Buffer(MemorySegment slab, int start, int bytes, int parts) {
    this.slab = slab;
    this.start = start;
    this.bytes = bytes;
    this.parts = parts;
  }

  /** The room that a buffer takes in its slab, with the guard after each part. */
  static int spanBytes(int bytes, int parts) {
    return bytes + parts * Slabs.GUARD_BYTES;
  }

  /** For a buffer of one part. */
  MemorySegment whole() {
    return slab.asSlice(start, bytes);
  }

  void appendTo(Operation operation) {
    for (int part = 0; part < parts; part++) {
      operation.buffer(slab, offsetOf(part), positionOf(part + 1) - positionOf(part));
    }
  }

  void fill(byte[] source, int from) {
    for (int part = 0; part < parts; part++) {
      int position = positionOf(part);
      int length = positionOf(part + 1) - position;
      MemorySegment.copy(source, from + position, slab, JAVA_BYTE, offsetOf(part), length);
    }
  }

  /** Copies a range out and poisons it, as a program that reuses its buffer at once would. */
  byte[] take(int from, int length) {
    byte[] taken = new byte[length];
    for (int part = 0; part < parts; part++) {
      int first = Math.max(from, positionOf(part));
      int count = Math.min(from + length, positionOf(part + 1)) - first;
      if (count > 0) {
        long offset = offsetOf(part) + first - positionOf(part);
        MemorySegment.copy(slab, JAVA_BYTE, offset, taken, first - from, count);
        Slabs.poison(slab, offset, count);
      }
    }
    return taken;
  }

  void poison() {
    for (int part = 0; part < parts; part++) {
      Slabs.poison(slab, offsetOf(part), positionOf(part + 1) - positionOf(part));
    }
  }

  /** Parts grow, so that a short buffer starts with empty ones. */
  private int positionOf(int part) {
    return part == 0
        ? 0
        : part == parts ? bytes : (int) ((long) bytes * part * part / parts / parts);
  }

  private long offsetOf(int part) {
    return (long) start + positionOf(part) + (long) part * Slabs.GUARD_BYTES;
  }
}
