package io.jfabric.transports.shm;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.Setting;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/**
 * A file that processes share. Each starts with the same stamp, in native byte order.
 *
 * <pre>
 * 0: magic (4) | 4: version (4) | 8: the file's size (8) | 16: what its kind puts there
 * </pre>
 */
final class MappedFile implements AutoCloseable {
  static final long STAMP_BYTES = 16;
  static final long PAGE_BYTES = 4096;

  private static final int MAGIC = 0x6A666162;
  private static final int VERSION = 2;
  private static final int ZERO_BYTES = 64 << 10;
  private static final byte[] ZEROS = new byte[ZERO_BYTES];

  final MemorySegment memory;
  private final Arena arena;

  private MappedFile(Arena arena, MemorySegment memory) {
    this.arena = arena;
    this.memory = memory;
  }

  /**
   * Makes a zeroed file with all its space reserved, so that touching it can never fault.
   *
   * @param fix what to change if there is too little room, besides the folder
   * @throws FabricException with {@link ErrorCode#ENOSPC} in that case
   */
  static MappedFile create(Path path, long bytes, String fix) throws IOException {
    requireRoom(path, bytes, fix, null);
    Files.createFile(path, DomainFolder.privately(path, "rw-------"));
    boolean made = false;
    try {
      reserve(path, bytes, fix);
      MappedFile file = map(path);
      file.memory.set(JAVA_INT, 0, MAGIC);
      file.memory.set(JAVA_INT, 4, VERSION);
      file.memory.set(JAVA_LONG, 8, bytes);
      made = true;
      return file;
    } finally {
      if (!made) {
        Files.deleteIfExists(path);
      }
    }
  }

  /**
   * Maps a peer's file.
   *
   * @throws FabricException with {@link ErrorCode#EPROTO} if it is not one of this version's
   */
  static MappedFile open(Path path, long leastBytes) throws IOException {
    MappedFile file = map(path);
    MemorySegment memory = file.memory;
    String fault = null;
    if (memory.byteSize() < STAMP_BYTES || memory.get(JAVA_INT, 0) != MAGIC) {
      fault = "is no file of jfabric's";
    } else if (memory.get(JAVA_INT, 4) != VERSION) {
      fault =
          "has version "
              + memory.get(JAVA_INT, 4)
              + " and not "
              + VERSION
              + "; run the same jfabric release on both sides";
    } else if (memory.byteSize() < leastBytes || memory.get(JAVA_LONG, 8) != memory.byteSize()) {
      fault = "has the wrong size, " + memory.byteSize() + " bytes";
    }
    if (fault != null) {
      file.close();
      throw new FabricException(ErrorCode.EPROTO, path + " " + fault);
    }
    return file;
  }

  // Not through a channel, which an interrupt would close.
  private static void reserve(Path path, long bytes, String fix) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      try {
        for (long written = 0; written < bytes; written += ZERO_BYTES) {
          file.write(ZEROS, 0, (int) Math.min(ZERO_BYTES, bytes - written));
        }
      } catch (IOException e) {
        file.setLength(0);
        requireRoom(path, bytes, fix, e);
      }
    }
  }

  /** Throws if a write has failed, or one is sure to. */
  private static void requireRoom(
      Path path, long bytes, String fix, @Nullable IOException failedWrite) throws IOException {
    File folder = requireNonNull(path.getParent()).toFile();
    long freeBytes = folder.getUsableSpace();
    if (failedWrite != null || (freeBytes < bytes && folder.getTotalSpace() > 0)) {
      throw new FabricException(
          ErrorCode.ENOSPC,
          "too little shared memory: "
              + bytes
              + " bytes are needed in "
              + folder
              + " and "
              + freeBytes
              + " are free; enlarge that file system"
              + " (docker run --shm-size), name another in "
              + Setting.SHM_DIRECTORY
              + fix,
          failedWrite);
    }
  }

  private static MappedFile map(Path path) throws IOException {
    boolean interrupted = false;
    try {
      while (true) {
        interrupted |= Thread.interrupted();
        try {
          return mapOnce(path);
        } catch (ClosedByInterruptException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @SuppressWarnings("MustBeClosedChecker") // The result closes its arena.
  private static MappedFile mapOnce(Path path) throws IOException {
    Arena arena = Arena.ofShared();
    try (FileChannel channel =
        FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      return new MappedFile(
          arena, channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size(), arena));
    } catch (IOException | RuntimeException e) {
      arena.close();
      throw e;
    }
  }

  @Override
  public void close() {
    arena.close();
  }
}
