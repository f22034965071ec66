package io.jfabric.testkit.conformance;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Separate pieces, each between guards, addressed as one run of bytes. */
final class GuardedBuffer {
  private static final int MAX_PIECES = 4;
  private static final int GUARD_BYTES = 64;
  private static final byte BLANK = (byte) 0xEE;
  private static final byte SCRIBBLE = (byte) 0xDD;
  private static final MemorySegment GUARD =
      MemorySegment.ofArray(new byte[GUARD_BYTES]).fill((byte) 0xFA);

  private final List<MemorySegment> blocks = new ArrayList<>();
  private final List<MemorySegment> pieces = new ArrayList<>();
  private final Shape shape;
  private final List<Store> stores = new ArrayList<>();

  /** The lengths of the pieces, and the pattern that they start with unless they are blank. */
  record Shape(List<Integer> lengths, Optional<Long> seed) {
    static Shape parse(String lengths, Optional<Long> seed) {
      List<String> parts = Line.split(lengths, '+');
      if (parts.size() > MAX_PIECES) {
        throw Stop.malformed("a buffer has at most " + MAX_PIECES + " pieces, not " + parts.size());
      }
      return new Shape(
          parts.stream()
              .map(part -> Numbers.within(part, 0, Numbers.MAX_SIZE / parts.size()))
              .toList(),
          seed);
    }

    static Shape blank(int length) {
      return new Shape(List.of(length), Optional.empty());
    }

    int length() {
      return lengths.stream().mapToInt(Integer::intValue).sum();
    }

    private void fill(MemorySegment target, long from) {
      if (seed.isPresent()) {
        Patterns.fill(target, seed.get(), from);
      } else {
        target.fill(BLANK);
      }
    }
  }

  private record Store(long offset, MemorySegment bytes) {}

  GuardedBuffer(SegmentAllocator allocator, Shape shape) {
    this.shape = shape;
    long start = 0;
    for (int length : shape.lengths()) {
      MemorySegment block = allocator.allocate(length + 2L * GUARD_BYTES, Long.BYTES);
      block.copyFrom(GUARD).asSlice(GUARD_BYTES + (long) length).copyFrom(GUARD);
      MemorySegment piece = block.asSlice(GUARD_BYTES, length);
      shape.fill(piece, start);
      blocks.add(block);
      pieces.add(piece);
      start += length;
    }
  }

  List<MemorySegment> pieces() {
    return pieces;
  }

  /** The first piece, which is all there is of a region or an atomic's buffer. */
  MemorySegment first() {
    return pieces.getFirst();
  }

  /** Writes to a buffer of one piece. The bytes count as part of how it started. */
  void store(long offset, MemorySegment bytes) {
    checkRange(offset, bytes.byteSize());
    first().asSlice(offset).copyFrom(bytes);
    stores.add(new Store(offset, bytes));
  }

  /** Overwrites a source that the provider has promised not to read again. */
  void scribble() {
    pieces.forEach(piece -> piece.fill(SCRIBBLE));
  }

  /** A new copy of what the scenario itself put here. */
  MemorySegment asStarted() {
    MemorySegment image = MemorySegment.ofArray(new byte[shape.length()]);
    shape.fill(image, 0);
    stores.forEach(store -> image.asSlice(store.offset).copyFrom(store.bytes));
    return image;
  }

  void checkRange(long offset, long length) {
    if (offset < 0 || length < 0 || length > shape.length() - offset) {
      throw Stop.malformed(
          Long.toUnsignedString(length)
              + " bytes at "
              + Long.toUnsignedString(offset)
              + " do not fit a buffer of "
              + shape.length());
    }
  }

  /** What is wrong, unless the guards are whole and these bytes are at the offset. */
  Optional<String> difference(long offset, MemorySegment expected) {
    checkRange(offset, expected.byteSize());
    long start = 0;
    for (int i = 0; i < pieces.size(); i++) {
      MemorySegment piece = pieces.get(i);
      MemorySegment block = blocks.get(i);
      if (block.asSlice(0, GUARD_BYTES).mismatch(GUARD) >= 0
          || block.asSlice(GUARD_BYTES + piece.byteSize()).mismatch(GUARD) >= 0) {
        return Optional.of("a guard byte of piece " + (i + 1) + " was overwritten");
      }
      long from = Math.max(start, offset);
      long to = Math.min(start + piece.byteSize(), offset + expected.byteSize());
      long wrong =
          from < to
              ? MemorySegment.mismatch(
                  piece, from - start, to - start, expected, from - offset, to - offset)
              : -1;
      if (wrong >= 0) {
        long at = from + wrong;
        return Optional.of(
            String.format(
                Locale.ROOT,
                "byte %d is 0x%02x, expected 0x%02x",
                at,
                piece.get(JAVA_BYTE, at - start),
                expected.get(JAVA_BYTE, at - offset)));
      }
      start += piece.byteSize();
    }
    return Optional.empty();
  }
}
