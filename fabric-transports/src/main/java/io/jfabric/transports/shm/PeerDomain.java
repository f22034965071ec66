package io.jfabric.transports.shm;

import io.jfabric.core.spi.ExposedMemory;
import io.jfabric.log.Loggers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * What one device knows of another, for as long as a link joins them: its bell, its regions, its
 * death.
 */
final class PeerDomain {
  private static final Logger LOG = Loggers.of(PeerDomain.class);

  final String name;
  final Path folder;
  private final Path bell;

  // Sorted by key, so that a look-up boxes nothing.
  private long[] keys = {};
  private final List<RegionFile> regions = new ArrayList<>(0);

  int links;

  /** Set by the watchdog. */
  volatile boolean dead;

  PeerDomain(Path base, String name) {
    this.name = name;
    folder = DomainFolder.pathOf(base, name);
    bell = folder.resolve(DomainFolder.BELL);
  }

  Path nicFolder(int nic) {
    return folder.resolve(Integer.toString(nic));
  }

  void ringBell() {
    try {
      Liveness.knock(bell);
    } catch (IOException e) {
      // It has gone, or been rung already; and it looks by itself at the watchdog's next tick.
      LOG.trace("Cannot ring {}", bell, e);
    }
  }

  @Nullable ExposedMemory map(long key) {
    int index = Arrays.binarySearch(keys, key);
    RegionFile region = index >= 0 ? regions.get(index) : mapNew(key, -index - 1);
    return region != null && region.isOpen() ? region.memory : null;
  }

  private @Nullable RegionFile mapNew(long key, int index) {
    RegionFile region = RegionFile.map(folder, key);
    if (region != null) {
      regions.add(index, region);
      keys = Arrays.copyOf(keys, keys.length + 1);
      System.arraycopy(keys, index, keys, index + 1, keys.length - index - 1);
      keys[index] = key;
    }
    return region;
  }

  /**
   * Lets go of the regions that their owner has closed, or of all, so that their memory is freed.
   */
  void unmapRegions(boolean all) {
    int kept = 0;
    for (int i = 0; i < keys.length; i++) {
      RegionFile region = regions.get(i);
      if (all || !region.isOpen()) {
        region.unmap();
      } else {
        keys[kept] = keys[i];
        regions.set(kept++, region);
      }
    }
    if (kept < keys.length) {
      keys = Arrays.copyOf(keys, kept);
      regions.subList(kept, regions.size()).clear();
    }
  }
}
