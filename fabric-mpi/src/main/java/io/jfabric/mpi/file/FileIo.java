package io.jfabric.mpi.file;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.List;

/**
 * Moves one rank's data to and from a file, in requests as large as its runs allow. It never writes
 * a byte that it was not given, since another rank may be writing that one. Thread-safe.
 */
final class FileIo {
  static final int BUFFER_BYTES = 1 << 20;

  /** Reading this much more costs about as much as another system call. */
  private static final int SIEVE_BYTES_PER_RUN = 4096;

  private record Range(long start, long bytes) {
    static Range around(List<Piece> pieces) {
      long start = Long.MAX_VALUE;
      long end = 0;
      for (Piece piece : pieces) {
        for (int group = 0; group < piece.runs().groups(); group++) {
          start = Math.min(start, piece.runs().start(group));
          end = Math.max(end, piece.runs().end(group));
        }
      }
      return new Range(start, Math.max(0, end - start));
    }
  }

  private final Storage storage;
  private MemorySegment buffer = MemorySegment.NULL;

  FileIo(Storage storage) {
    this.storage = storage;
  }

  long size() throws FileException {
    return storage.size();
  }

  /** Moves the first bytes of an access. A read of runs that lie close takes the gaps too. */
  synchronized void transfer(Access access, long bytes) throws FileException {
    FileLayout layout = access.layout();
    long end = access.position() + bytes;
    for (long from = access.position(); from < end; ) {
      long to = from + Math.min(end - from, BUFFER_BYTES);
      if (layout.isAscending() && layout.offsetOf(to - 1) - layout.offsetOf(from) >= BUFFER_BYTES) {
        to = layout.positionAt(layout.offsetOf(from) + BUFFER_BYTES);
      }
      Piece piece = access.piece(from, to);
      if (!access.writes() && suitsSieving(piece, to - from)) {
        readTogether(List.of(piece));
      } else {
        transferEachRun(access.writes(), piece);
      }
      from = to;
    }
  }

  private static boolean suitsSieving(Piece piece, long bytes) {
    long span = Range.around(List.of(piece)).bytes;
    long gaps = piece.runs().runCount() - 1;
    return span <= BUFFER_BYTES && span - bytes < gaps * SIEVE_BYTES_PER_RUN;
  }

  private void transferEachRun(boolean writes, Piece piece) throws FileException {
    Runs runs = piece.runs();
    long at = piece.memoryOffset();
    for (int group = 0; group < runs.groups(); group++) {
      for (long run = 0; run < runs.count(group); run++) {
        long offset = runs.start(group) + run * runs.stride(group);
        MemorySegment data = piece.memory().asSlice(at, runs.length(group));
        if (writes) {
          storage.write(offset, data.isNative() ? data : buffer(data.byteSize()).copyFrom(data));
        } else if (data.isNative()) {
          storage.read(offset, data);
        } else {
          storage.read(offset, buffer(data.byteSize()));
          data.copyFrom(buffer(data.byteSize()));
        }
        at += data.byteSize();
      }
    }
  }

  /** Reads pieces that lie close to each other with one request. */
  synchronized void readTogether(List<Piece> pieces) throws FileException {
    Range range = Range.around(pieces);
    MemorySegment image = buffer(range.bytes);
    storage.read(range.start, image);
    pieces.forEach(piece -> piece.gather(image, range.start));
  }

  /** Writes pieces that lie close to each other. Where they overlap, the later one wins. */
  synchronized void writeTogether(List<Piece> pieces) throws FileException {
    Range range = Range.around(pieces);
    MemorySegment image = buffer(range.bytes);
    BitSet filled = new BitSet((int) range.bytes);
    for (Piece piece : pieces) {
      piece.scatter(image, range.start);
      piece.mark(filled, range.start);
    }
    for (int start = filled.nextSetBit(0); start >= 0; ) {
      int end = filled.nextClearBit(start);
      storage.write(range.start + start, image.asSlice(start, end - start));
      start = filled.nextSetBit(end);
    }
  }

  /** Gives the first bytes of a file their space by writing them, since it may have holes. */
  static void preallocate(Storage storage, long bytes) throws FileException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment buffer = arena.allocate(BUFFER_BYTES);
      long size = storage.size();
      for (long at = 0; at < bytes; at += BUFFER_BYTES) {
        MemorySegment part = buffer.asSlice(0, Math.min(BUFFER_BYTES, bytes - at)).fill((byte) 0);
        storage.read(at, part.asSlice(0, Math.clamp(size - at, 0, part.byteSize())));
        storage.write(at, part);
      }
    }
  }

  private MemorySegment buffer(long bytes) {
    if (buffer.byteSize() < bytes) {
      buffer = Arena.ofAuto().allocate(Long.highestOneBit(2 * bytes - 1), Long.BYTES);
    }
    return buffer.asSlice(0, bytes);
  }
}
