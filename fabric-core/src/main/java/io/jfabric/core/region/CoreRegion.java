package io.jfabric.core.region;

import static java.util.Objects.requireNonNull;

import io.jfabric.Capability;
import io.jfabric.Counter;
import io.jfabric.MemoryRegion;
import io.jfabric.core.collect.Chain;
import io.jfabric.core.completion.CoreCounter;
import io.jfabric.core.config.Config;
import io.jfabric.core.domain.DomainObject;
import io.jfabric.core.domain.DomainObjects;
import io.jfabric.core.memory.Rights;
import io.jfabric.core.spi.ExposedMemory;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Registered or allocated memory. */
public final class CoreRegion extends DomainObject implements MemoryRegion {
  final Chain.Node<CoreRegion> node = new Chain.Node<>(this);
  private final ExposedMemory memory;
  private final DomainObjects home;
  private final Config config;

  private final long key;
  private final MemorySegment segment;
  private final Consumer<CoreRegion> free;
  private @Nullable CoreCounter writeCounter;

  CoreRegion(
      DomainObjects home,
      Config config,
      long key,
      ExposedMemory memory,
      Consumer<CoreRegion> free) {
    super(home, "memory region");
    this.home = home;
    this.config = config;
    this.key = key;
    this.memory = memory;
    this.free = free;
    segment = memory.segment().asSlice(0, Rights.sizeOf(memory));
  }

  public ExposedMemory memory() {
    return memory;
  }

  public @Nullable CoreCounter writeCounter() {
    return writeCounter;
  }

  @Override
  public MemorySegment segment() {
    return segment;
  }

  /** Where a part of the region starts in it. */
  public long offsetOf(MemorySegment part) {
    return part.address() - segment.address();
  }

  boolean holds(MemorySegment part) {
    long start = offsetOf(part);
    return start >= 0 && part.byteSize() <= segment.byteSize() - start;
  }

  @Override
  public long key() {
    return key;
  }

  @Override
  public void countWrites(Counter counter) {
    requireNonNull(counter, "counter");
    lock.run(
        () -> {
          checkOpen();
          config.require(Capability.RMA_EVENT, "a counter on a region");
          if (writeCounter != null) {
            throw new IllegalStateException(
                this + " is bound to " + writeCounter + " already, and takes 1 counter");
          }
          writeCounter = home.own(CoreCounter.class, counter);
          use(writeCounter);
          writeCounter.progressSet().coverDomain(1);
        });
  }

  @Override
  protected void release() {
    if (writeCounter != null) {
      writeCounter.progressSet().coverDomain(-1);
    }
    free.accept(this);
  }
}
