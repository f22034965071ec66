package io.jfabric.transports.shm;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jfabric.core.spi.Device;
import io.jfabric.core.spi.ExposedMemory;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * Allocated memory, in a file named by its key. A name is never used again, so a peer that writes
 * late harms nothing.
 *
 * <pre>
 * 16: rights (4) | 64: open (8) | 4096: the memory
 * </pre>
 */
final class RegionFile implements Device.Allocation {
  private static final VarHandle LONGS = JAVA_LONG.varHandle();
  private static final long RIGHTS = MappedFile.STAMP_BYTES;
  private static final long OPEN = 64;

  private final Path path;
  private final MappedFile file;
  private final MemorySegment segment;

  private RegionFile(Path path, MappedFile file) {
    this.path = path;
    this.file = file;
    segment = memoryOf(file).segment();
  }

  static RegionFile create(
      Path domainFolder, long key, long bytes, int rights, FileAllocator allocator)
      throws IOException {
    Path path = pathOf(domainFolder, key);
    MappedFile file = allocator.create(path, MappedFile.PAGE_BYTES + bytes, ", or allocate less");
    file.memory.set(JAVA_INT, RIGHTS, rights);
    LONGS.setVolatile(file.memory, OPEN, 1L);
    return new RegionFile(path, file);
  }

  static Path pathOf(Path domainFolder, long key) {
    return domainFolder.resolve("region-" + HexFormat.of().toHexDigits(key));
  }

  static ExposedMemory memoryOf(MappedFile file) {
    return new ExposedMemory(
        file.memory.asSlice(MappedFile.PAGE_BYTES), file.memory.get(JAVA_INT, RIGHTS));
  }

  static boolean isOpen(MappedFile file) {
    return (long) LONGS.getAcquire(file.memory, OPEN) != 0;
  }

  @Override
  public MemorySegment segment() {
    return segment;
  }

  @Override
  public void close() {
    LONGS.setVolatile(file.memory, OPEN, 0L);
    DomainFolder.remove(path);
    file.close();
  }
}
