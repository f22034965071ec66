package io.jfabric.transports.shm;

import io.jfabric.core.spi.ExposedMemory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one device knows of another, for as long as a link joins them: its doorbell, its regions,
 * its death.
 */
final class PeerDomain {

  final String name;
  final Path folder;
  final PeerMonitor monitor;
  private final Path doorbell;
  private final DomainFolder ownFolder;

  // Sorted by key, so that a look-up boxes nothing.
  private long[] keys = {};
  private final List<MappedRegion> regions = new ArrayList<>(0);

  int links;

  PeerDomain(String name, DomainFolder ownFolder, Watchdog watchdog) {
    this.name = name;
    this.ownFolder = ownFolder;
    folder = DomainFolder.pathOf(ownFolder.base, name);
    monitor = watchdog.monitor(folder);
    doorbell = folder.resolve(DomainFolder.DOORBELL);
  }

  boolean isDead() {
    return monitor.state() != PeerMonitor.State.ALIVE;
  }

  Path nicFolder(int nic) {
    return folder.resolve(Integer.toString(nic));
  }

  void ringDoorbell() {
    try {
      UnixSockets.connect(doorbell).close();
    } catch (IOException _) {
      // The peer may have closed, or this process may be out of descriptors.
      monitor.wake();
    }
  }

  @Nullable ExposedMemory map(long key) {
    int index = Arrays.binarySearch(keys, key);
    MappedRegion region = index >= 0 ? regions.get(index) : mapNew(key, -index - 1);
    return region != null && region.isOpen() ? region.memory : null;
  }

  private @Nullable MappedRegion mapNew(long key, int index) {
    MappedRegion region = MappedRegion.map(folder, key);
    if (region != null) {
      ownFolder.markMapsRegions();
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
      MappedRegion region = regions.get(i);
      if (all) {
        region.unmap();
      } else if (!region.unmapIfClosed()) {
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
