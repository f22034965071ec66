package io.jfabric.transports.shm;

import io.jfabric.FabricException;
import io.jfabric.core.spi.ExposedMemory;
import io.jfabric.log.Loggers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * A peer's {@link RegionFile}, mapped here. The file keeps its memory until every mapping has gone,
 * so when memory is short, any thread may unmap a region that its owner has closed. An access that
 * is under way then ends with an {@link IllegalStateException}, which the core reports as a closed
 * region. If the owner truncated the file instead, a late writer would fault and a late reader
 * would read zeros.
 */
final class MappedRegion {
  private static final Logger LOG = Loggers.of(MappedRegion.class);
  private static final Set<MappedRegion> ALL = ConcurrentHashMap.newKeySet();

  final ExposedMemory memory;
  private final MappedFile file;

  private MappedRegion(MappedFile file) {
    this.file = file;
    memory = RegionFile.memoryOf(file);
  }

  /** Returns null if mapping fails for any reason: the core then sends the access as a message. */
  static @Nullable MappedRegion map(Path domainFolder, long key) {
    try {
      MappedRegion region =
          new MappedRegion(
              MappedFile.open(RegionFile.pathOf(domainFolder, key), MappedFile.PAGE_BYTES));
      ALL.add(region);
      return region;
    } catch (IOException | FabricException e) {
      LOG.debug("Cannot map a peer's region: {}", e.toString());
      return null;
    }
  }

  /** Unmaps every region of this JVM that its owner has closed. */
  static void unmapClosed() {
    ALL.forEach(MappedRegion::unmapIfClosed);
  }

  boolean isOpen() {
    boolean interrupted = Thread.currentThread().isInterrupted();
    try {
      return RegionFile.isOpen(file);
    } catch (IllegalStateException unmapped) {
      if (!interrupted) {
        // The JVM interrupts a thread to stop its access to memory that is being unmapped.
        var _ = Thread.interrupted();
      }
      return false;
    }
  }

  /** Returns whether the mapping has gone. */
  synchronized boolean unmapIfClosed() {
    if (isOpen()) {
      return false;
    }
    unmap();
    return true;
  }

  synchronized void unmap() {
    // Removed last, so that a concurrent unmapClosed waits here until the memory is free.
    if (ALL.contains(this)) {
      file.close();
      ALL.remove(this);
    }
  }
}
