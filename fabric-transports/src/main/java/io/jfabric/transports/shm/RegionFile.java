package io.jfabric.transports.shm;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jfabric.FabricException;
import io.jfabric.core.spi.Device;
import io.jfabric.core.spi.ExposedMemory;
import io.jfabric.log.Loggers;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.file.Path;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Allocated memory, in a file named by its key. A name is never used again, so a peer that writes
 * late harms nothing.
 *
 * <pre>
 * 16: rights (4) | 64: open (8) | 4096: the memory
 * </pre>
 */
final class RegionFile implements Device.Allocation {
  private static final Logger LOG = Loggers.of(RegionFile.class);
  private static final VarHandle LONGS = JAVA_LONG.varHandle();
  private static final long RIGHTS = MappedFile.STAMP_BYTES;
  private static final long OPEN = 64;

  final ExposedMemory memory;
  private final Path path;
  private final MappedFile file;

  private RegionFile(Path path, MappedFile file) {
    this.path = path;
    this.file = file;
    memory =
        new ExposedMemory(
            file.memory.asSlice(MappedFile.PAGE_BYTES), file.memory.get(JAVA_INT, RIGHTS));
  }

  static RegionFile create(Path domainFolder, long key, long bytes, int rights) throws IOException {
    Path path = pathOf(domainFolder, key);
    MappedFile file = MappedFile.create(path, MappedFile.PAGE_BYTES + bytes, ", or allocate less");
    file.memory.set(JAVA_INT, RIGHTS, rights);
    LONGS.setVolatile(file.memory, OPEN, 1L);
    return new RegionFile(path, file);
  }

  /** Maps a peer's region. Returns null if that fails for any reason: the peer is then asked. */
  static @Nullable RegionFile map(Path domainFolder, long key) {
    Path path = pathOf(domainFolder, key);
    try {
      return new RegionFile(path, MappedFile.open(path, MappedFile.PAGE_BYTES));
    } catch (IOException | FabricException e) {
      LOG.debug("Cannot map a peer's region: {}", e.toString());
      return null;
    }
  }

  private static Path pathOf(Path domainFolder, long key) {
    return domainFolder.resolve("region-" + HexFormat.of().toHexDigits(key));
  }

  boolean isOpen() {
    return (long) LONGS.getAcquire(file.memory, OPEN) != 0;
  }

  /** A peer's way to let go. */
  void unmap() {
    file.close();
  }

  @Override
  public MemorySegment segment() {
    return memory.segment();
  }

  /** The owner's way. */
  @Override
  public void close() {
    LONGS.setVolatile(file.memory, OPEN, 0L);
    DomainFolder.remove(path);
    file.close();
  }
}
