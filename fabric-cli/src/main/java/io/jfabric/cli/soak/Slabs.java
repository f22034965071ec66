package io.jfabric.cli.soak;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import io.jfabric.Access;
import io.jfabric.Domain;
import io.jfabric.MemoryRegion;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One station's buffers, of every kind of segment. Between rounds every byte is poison. */
final class Slabs implements AutoCloseable {
  static final int GUARD_BYTES = 9;

  private static final int SLAB_BYTES = 256 << 10;
  private static final byte[] POISON = new byte[64 << 10];
  private static final MemorySegment POISON_SEGMENT = MemorySegment.ofArray(POISON);

  static {
    Arrays.fill(POISON, (byte) 0xA5);
  }

  /** What a segment is made of. */
  enum Kind {
    NATIVE,
    BYTE_ARRAY,
    LONG_ARRAY,
    INT_ARRAY,
    DOUBLE_ARRAY,
    DIRECT_BYTE_BUFFER,
    MAPPED,
    /** From {@link Domain#allocate}, which peers may map. */
    ALLOCATED;

    static final List<Kind> ALL = List.of(values());
    static final List<Kind> ORDINARY = ALL.subList(0, ALLOCATED.ordinal());
  }

  private static final class Slab {
    final MemorySegment memory;
    int usedBytes = GUARD_BYTES;

    Slab(MemorySegment memory) {
      this.memory = memory;
    }
  }

  private final Arena arena = Arena.ofShared();
  private final Map<Kind, Slab> current = new EnumMap<>(Kind.class);
  private final List<Slab> outgrown = new ArrayList<>();
  private final List<MemoryRegion> regions = new ArrayList<>();
  private @Nullable Domain domain;

  /** Takes allocated memory from this domain, until {@link #leave}. */
  void join(Domain next) {
    domain = next;
    regions.clear();
    current.remove(Kind.ALLOCATED);
  }

  void leave() {
    current.remove(Kind.ALLOCATED);
    regions.forEach(MemoryRegion::close);
  }

  Buffer allocate(Kind kind, int bytes, int parts) {
    int spanBytes = Buffer.spanBytes(bytes, parts);
    Slab slab = current.get(kind);
    if (slab == null || slab.memory.byteSize() - slab.usedBytes < spanBytes) {
      slab = grow(kind, slab, spanBytes);
    }
    slab.usedBytes += spanBytes;
    return new Buffer(slab.memory, slab.usedBytes - spanBytes, bytes, parts);
  }

  private Slab grow(Kind kind, @Nullable Slab full, int spanBytes) {
    long bytes = Math.max(full == null ? SLAB_BYTES : 2 * full.memory.byteSize(), 2L * spanBytes);
    if (full != null) {
      outgrown.add(full);
    }
    MemorySegment memory;
    if (kind == Kind.ALLOCATED) {
      regions.add(requireNonNull(domain).allocate(bytes, Access.values()));
      memory = regions.getLast().segment();
    } else {
      memory = make(kind, Math.toIntExact(bytes), arena);
    }
    Slab slab = new Slab(memory.fill(POISON[0]));
    current.put(kind, slab);
    return slab;
  }

  /** Zeroed memory of at least so many bytes. */
  static MemorySegment make(Kind kind, int bytes, Arena arena) {
    int words = bytes / Long.BYTES + 1;
    return switch (kind) {
      case NATIVE, ALLOCATED -> arena.allocate(bytes, Long.BYTES);
      case BYTE_ARRAY -> MemorySegment.ofArray(new byte[bytes]);
      case LONG_ARRAY -> MemorySegment.ofArray(new long[words]);
      case INT_ARRAY -> MemorySegment.ofArray(new int[2 * words]);
      case DOUBLE_ARRAY -> MemorySegment.ofArray(new double[words]);
      case DIRECT_BYTE_BUFFER -> MemorySegment.ofBuffer(ByteBuffer.allocateDirect(bytes));
      case MAPPED -> map(bytes, arena);
    };
  }

  private static MemorySegment map(int bytes, Arena arena) {
    try (FileChannel file =
        FileChannel.open(
            Files.createTempFile("jfabric-soak", null),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE)) {
      return file.map(FileChannel.MapMode.PRIVATE, 0, bytes, arena);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void poison(MemorySegment memory, long offset, int bytes) {
    for (int done = 0; done < bytes; done += POISON.length) {
      MemorySegment.copy(
          POISON, 0, memory, JAVA_BYTE, offset + done, Math.min(POISON.length, bytes - done));
    }
  }

  /** Checks that nothing but poison is left, and makes all the memory free again. */
  void checkAndReset(Object owner) {
    outgrown.forEach(slab -> checkAndReset(owner, slab));
    outgrown.clear();
    current.values().forEach(slab -> checkAndReset(owner, slab));
  }

  private static void checkAndReset(Object owner, Slab slab) {
    for (int done = 0; done < slab.usedBytes; done += POISON.length) {
      int bytes = Math.min(POISON.length, slab.usedBytes - done);
      long at = MemorySegment.mismatch(slab.memory, done, done + bytes, POISON_SEGMENT, 0, bytes);
      if (at >= 0) {
        throw new Violation(
            owner
                + ": a guard, or a buffer that no operation owned, was written at byte "
                + (done + at)
                + " of "
                + slab.memory);
      }
    }
    slab.usedBytes = GUARD_BYTES;
  }

  /** Makes the memory fit for another trial after its owner was killed in mid-round. */
  void wipe() {
    current.remove(Kind.ALLOCATED);
    outgrown.clear();
    for (Slab slab : current.values()) {
      poison(slab.memory, 0, slab.usedBytes);
      slab.usedBytes = GUARD_BYTES;
    }
  }

  @Override
  public void close() {
    arena.close();
  }
}
