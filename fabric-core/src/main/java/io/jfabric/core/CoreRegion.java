package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.Capability;
import io.jfabric.Counter;
import io.jfabric.MemoryRegion;
import io.jfabric.core.collect.Chain;
import io.jfabric.core.memory.Rights;
import io.jfabric.core.spi.ExposedMemory;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Registered or allocated memory. */
final class CoreRegion extends DomainObject implements MemoryRegion {
  final Chain.Node<CoreRegion> node = new Chain.Node<>(this);
  final ExposedMemory memory;
  @Nullable CoreCounter writeCounter;

  private final long key;
  private final MemorySegment segment;
  private final Runnable free;
  private final boolean exposed;

  CoreRegion(CoreDomain domain, long key, ExposedMemory memory, Runnable free) {
    super(domain, "memory region");
    this.key = key;
    this.memory = memory;
    this.free = free;
    segment = memory.segment().asSlice(0, Rights.sizeOf(memory));
    exposed = domain.device.expose(key, memory);
  }

  @Override
  public MemorySegment segment() {
    return segment;
  }

  boolean holds(MemorySegment part) {
    long start = part.address() - segment.address();
    return start >= 0 && part.byteSize() <= segment.byteSize() - start;
  }

  @Override
  public long key() {
    return key;
  }

  @Override
  public void countWrites(Counter counter) {
    requireNonNull(counter, "counter");
    domain.run(
        () -> {
          checkOpen();
          domain.config.require(Capability.RMA_EVENT, "a counter on a region");
          if (writeCounter != null) {
            throw new IllegalStateException(
                this + " is bound to " + writeCounter + " already, and takes 1 counter");
          }
          writeCounter = domain.own(CoreCounter.class, counter);
          use(writeCounter);
          writeCounter.progress.coverDomain(1);
        });
  }

  @Override
  void release() {
    domain.regions.forget(this);
    if (exposed) {
      domain.device.withdraw(key);
    }
    if (writeCounter != null) {
      writeCounter.progress.coverDomain(-1);
    }
    free.run();
  }
}
