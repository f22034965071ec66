package io.jfabric.mpi.file;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.data.Payload;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.engine.Failure;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How data is stored in a file. */
enum Representation {
  NATIVE,
  /** Big-endian, and pairs without padding. Java's primitives have the standard's sizes. */
  EXTERNAL32;

  static Representation named(@Nullable String name) throws FileException {
    return switch (String.valueOf(name).toLowerCase(Locale.ROOT)) {
      case "native", "internal" -> NATIVE;
      case "external32" -> EXTERNAL32;
      default ->
          throw new FileException(
              Failure.Kind.DATA_REPRESENTATION,
              "the data representation is \""
                  + name
                  + "\" but must be native, internal or external32");
    };
  }

  /** Where an offset in a type's layout in memory is in its layout in a file. */
  long offsetInFile(TypeMap type, long offset) {
    Element element = type.element();
    if (this == NATIVE || element == null || !element.isPair()) {
      return offset;
    }
    int valueBytes = element.primitive().packedBytes();
    long padded = 2L * Math.max(valueBytes, Integer.BYTES);
    return offset / padded * element.packedBytes() + Math.min(offset % padded, valueBytes);
  }

  boolean swapsBytes() {
    return this == EXTERNAL32 && ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN;
  }

  /** Converts the first bytes of packed items, in place and either way. */
  void convert(Payload items, TypeMap type, long bytes) {
    if (!swapsBytes() || bytes == 0) {
      return;
    }
    long end = items.offset() + bytes;
    long[] at = {items.offset()};
    type.walkPrimitives(
        Math.ceilDiv(bytes, type.size()),
        (primitive, count) -> {
          long next = at[0] + count * primitive.packedBytes();
          swap(items.segment(), at[0], Math.min(next, end), primitive.packedBytes());
          at[0] = next;
        });
  }

  private static void swap(MemorySegment memory, long start, long end, int width) {
    for (long at = start; width > 1 && at + width <= end; at += width) {
      switch (width) {
        case Short.BYTES ->
            memory.set(
                JAVA_SHORT_UNALIGNED, at, Short.reverseBytes(memory.get(JAVA_SHORT_UNALIGNED, at)));
        case Integer.BYTES ->
            memory.set(
                JAVA_INT_UNALIGNED, at, Integer.reverseBytes(memory.get(JAVA_INT_UNALIGNED, at)));
        default ->
            memory.set(
                JAVA_LONG_UNALIGNED, at, Long.reverseBytes(memory.get(JAVA_LONG_UNALIGNED, at)));
      }
    }
  }
}
