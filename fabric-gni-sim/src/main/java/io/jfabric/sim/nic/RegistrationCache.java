package io.jfabric.sim.nic;

import io.jfabric.sim.machine.MachineSpec;
import io.jfabric.sim.machine.Parameter;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the memory that a domain last made known to its NIC. Whether a segment is found depends
 * only on what the program did, never on the collector or on where the allocator put things.
 */
final class RegistrationCache {
  private static final int PAGE_BYTES = 4096;

  /** A heap array is held weakly. Native memory is held so that nothing else gets its address. */
  private record Entry(
      WeakReference<Object> array, @Nullable MemorySegment pinned, long start, long end) {
    boolean covers(@Nullable Object otherArray, MemorySegment segment) {
      boolean sameMemory =
          pinned == null
              ? otherArray != null && array.refersTo(otherArray)
              : otherArray == null && pinned.scope().isAlive();
      return sameMemory
          && start <= segment.address()
          && segment.address() + segment.byteSize() <= end;
    }
  }

  private final List<Entry> latestLast = new ArrayList<>();
  private final MachineSpec machine;
  private final Node node;

  RegistrationCache(MachineSpec machine, Node node) {
    this.machine = machine;
    this.node = node;
  }

  /** Registers a segment, and returns the processor time that this takes. */
  long register(MemorySegment segment) {
    Object array = segment.heapBase().orElse(null);
    for (int i = latestLast.size() - 1; i >= 0; i--) {
      if (latestLast.get(i).covers(array, segment)) {
        latestLast.add(latestLast.remove(i));
        node.registrationHits++;
        return 0;
      }
    }
    node.registrationMisses++;
    long start = segment.address();
    MemorySegment pinned = segment.isNative() ? segment : null;
    latestLast.add(
        new Entry(new WeakReference<>(array), pinned, start, start + segment.byteSize()));
    if (latestLast.size() > machine.whole(Parameter.REGISTRATION_CACHE_ENTRIES)) {
      latestLast.removeFirst();
    }
    return machine.picos(Parameter.CPU_REGISTER_NS)
        + Math.ceilDiv(segment.byteSize(), PAGE_BYTES)
            * machine.picos(Parameter.CPU_REGISTER_PAGE_NS);
  }
}
