package io.jfabric.sim.nic;

import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A domain's regions, by key and by the memory that they cover. */
final class OpenRegions {
  private static final Comparator<Region> BY_START =
      Comparator.comparingLong(Region::start).thenComparingLong(Region::key);

  private record Region(long start, long key, MemorySegment memory) {}

  /** The regions in one array or arena. */
  private static final class Group {
    final NavigableSet<Region> regions = new TreeSet<>(BY_START);
    long longestBytes;
  }

  private final Map<Long, Region> byKey = HashMap.newHashMap(1);
  private final Map<Object, Group> byOwner = HashMap.newHashMap(1);

  void add(long key, MemorySegment memory) {
    Region region = new Region(memory.address(), key, memory);
    byKey.put(key, region);
    Group group = byOwner.computeIfAbsent(ownerOf(memory), _ -> new Group());
    group.regions.add(region);
    group.longestBytes = Math.max(group.longestBytes, memory.byteSize());
  }

  /** Returns the region's memory, or null if the key is no region's. */
  @Nullable MemorySegment remove(long key) {
    Region region = byKey.remove(key);
    if (region == null) {
      return null;
    }
    byOwner.computeIfPresent(
        ownerOf(region.memory),
        (_, group) -> group.regions.remove(region) && group.regions.isEmpty() ? null : group);
    return region.memory;
  }

  /** Whether one region holds all of some addresses of a segment. */
  boolean cover(MemorySegment segment, long start, long end) {
    Group group = byOwner.get(ownerOf(segment));
    if (group == null) {
      return false;
    }
    for (Region region = group.regions.floor(new Region(start, Long.MAX_VALUE, segment));
        region != null && end - region.start <= group.longestBytes;
        region = group.regions.lower(region)) {
      if (end - region.start <= region.memory.byteSize()) {
        return true;
      }
    }
    return false;
  }

  private static Object ownerOf(MemorySegment segment) {
    return segment.heapBase().orElse(segment.scope());
  }
}
