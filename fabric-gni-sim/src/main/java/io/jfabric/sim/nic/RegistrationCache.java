package io.jfabric.sim.nic;

import io.jfabric.sim.machine.MachineSpec;
import io.jfabric.sim.machine.Parameter;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The memory that a domain has made known to its NIC: its open regions, and the last other ranges
 * that it used. Whether a range is found depends only on what the program did, never on the
 * collector or on where the allocator put things.
 */
final class RegistrationCache {
  private static final int PAGE_BYTES = 4096;

  /** A heap array is held weakly. Native memory is held so that nothing else gets its address. */
  private record Entry(
      WeakReference<Object> array, @Nullable MemorySegment held, long start, long end) {
    static Entry of(MemorySegment segment, long start, long end) {
      return new Entry(
          new WeakReference<>(segment.heapBase().orElse(null)),
          segment.isNative() ? segment : null,
          start,
          end);
    }

    boolean isPartOf(@Nullable Object otherArray, MemorySegment segment) {
      return held == null
          ? otherArray != null && array.refersTo(otherArray)
          : otherArray == null && held.scope().equals(segment.scope());
    }
  }

  private final List<Entry> latestLast = new ArrayList<>();
  private final MachineSpec machine;
  private final Node node;
  private @Nullable OpenRegions regions;

  RegistrationCache(MachineSpec machine, Node node) {
    this.machine = machine;
    this.node = node;
  }

  /** Registers a region until {@link #unpin}, and returns the processor time that this takes. */
  long pin(long key, MemorySegment region) {
    long start = region.address();
    long picos =
        isKnown(region, start, start + region.byteSize()) ? hit() : miss(region.byteSize());
    if (regions == null) {
      regions = new OpenRegions();
    }
    regions.add(key, region);
    return picos;
  }

  /** Deregistration is lazy, so a region that is closed stays known as any other range does. */
  void unpin(long key) {
    MemorySegment region = regions == null ? null : regions.remove(key);
    if (region != null) {
      remember(region, region.address(), region.address() + region.byteSize());
    }
  }

  /**
   * Registers the pages that a range touches, and returns the processor time that this takes. They
   * count from the start of the segment, whose address differs from run to run.
   */
  long register(MemorySegment segment, long offset, long bytes) {
    long base = segment.address();
    long endOffset = Math.min(offset + bytes, segment.byteSize());
    if (isKnown(segment, base + offset, base + endOffset)) {
      return hit();
    }
    long start = base + (offset & -PAGE_BYTES);
    long end = base + Math.min((endOffset + PAGE_BYTES - 1) & -PAGE_BYTES, segment.byteSize());
    remember(segment, start, end);
    return miss(end - start);
  }

  private boolean isKnown(MemorySegment segment, long start, long end) {
    Object array = segment.heapBase().orElse(null);
    for (int i = latestLast.size() - 1; i >= 0; i--) {
      Entry entry = latestLast.get(i);
      if (entry.start <= start && end <= entry.end && entry.isPartOf(array, segment)) {
        latestLast.add(latestLast.remove(i));
        return true;
      }
    }
    return regions != null && regions.cover(segment, start, end);
  }

  /** Ranges that overlap or touch become one. */
  private void remember(MemorySegment segment, long start, long end) {
    Object array = segment.heapBase().orElse(null);
    long least = start;
    long most = end;
    for (int i = latestLast.size() - 1; i >= 0; i--) {
      Entry entry = latestLast.get(i);
      if (entry.start <= end && start <= entry.end && entry.isPartOf(array, segment)) {
        least = Math.min(least, entry.start);
        most = Math.max(most, entry.end);
        latestLast.remove(i);
      }
    }
    latestLast.add(Entry.of(segment, least, most));
    if (latestLast.size() > machine.whole(Parameter.REGISTRATION_CACHE_ENTRIES)) {
      latestLast.removeFirst();
    }
  }

  private long hit() {
    node.registrationHits++;
    return 0;
  }

  private long miss(long bytes) {
    node.registrationMisses++;
    return machine.picos(Parameter.CPU_REGISTER_NS)
        + Math.ceilDiv(bytes, PAGE_BYTES) * machine.picos(Parameter.CPU_REGISTER_PAGE_NS);
  }
}
