package io.jfabric.core.region;

import io.jfabric.Capability;
import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.core.check.BufferChecks;
import io.jfabric.core.collect.KeyedChains;
import io.jfabric.core.config.Config;
import io.jfabric.core.domain.DomainObjects;
import io.jfabric.core.memory.Rights;
import io.jfabric.core.spi.Device;
import io.jfabric.core.spi.ExposedMemory;
import io.jfabric.core.spi.Scheduler;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** The open regions of one domain, by key. */
public final class Regions {
  /**
   * The key bit that asks an initiator to send a notice after an offloaded access, for the
   * counters.
   */
  public static final long NOTIFY_KEY = 2;

  private static final long FLAG_BITS = Device.MAPPABLE_KEY | NOTIFY_KEY;
  private static final long PAGE_BYTES = 4096;
  private static final long MAX_BYTES = 1L << 48;

  /** An odd number above the flag bits, so that keys do not repeat and no slip of a key is one. */
  private static final long MESSAGE_KEY_STEP = 0x9E3779B97F4A7C15L << 2;

  /** True until the provider has declined to expose memory, so that it is asked only once. */
  private boolean deviceExposesMessages = true;

  private long lastMessageKey;

  private final DomainObjects home;
  private final Config config;
  private final Device device;
  private final Scheduler random;
  private @Nullable KeyedChains<CoreRegion> byKey;

  /** The regions that peers may map and read. A slice has the scope of its region. */
  private @Nullable IdentityHashMap<MemorySegment.Scope, CoreRegion> readableByScope;

  public Regions(DomainObjects home, Config config, Device device, Scheduler random) {
    this.home = home;
    this.config = config;
    this.device = device;
    this.random = random;
  }

  public @Nullable CoreRegion find(long key) {
    return byKey == null ? null : byKey.first(key, 0);
  }

  /** The region that a segment lies in, if peers may map and read that. */
  public @Nullable CoreRegion readableAround(MemorySegment segment) {
    CoreRegion region = readableByScope == null ? null : readableByScope.get(segment.scope());
    return region != null && region.holds(segment) ? region : null;
  }

  /** Lets a receiver pull a message, where the provider can. Returns the key, or 0. */
  public long exposeMessage(MemorySegment segment, long offset, long bytes) {
    if (!deviceExposesMessages) {
      return 0;
    }
    long key = nextMessageKey();
    deviceExposesMessages =
        device.exposeMessage(key, new ExposedMemory(segment.asSlice(offset, bytes), Rights.READ));
    return deviceExposesMessages ? key : 0;
  }

  public void withdrawMessage(long key) {
    device.withdraw(key);
  }

  private void forget(CoreRegion region) {
    region.node.unlink();
    if (readableByScope != null) {
      readableByScope.remove(region.segment().scope(), region);
    }
  }

  public CoreRegion register(MemorySegment segment, int rights) {
    requireCapability();
    BufferChecks.check(segment, (rights & Rights.WRITE) != 0, true);
    return add(newKey(), new ExposedMemory(segment, rights), () -> {});
  }

  @SuppressWarnings("MustBeClosedChecker") // The region closes its arena.
  public CoreRegion allocate(long bytes, int accessRights) {
    requireCapability();
    if (bytes < 0 || bytes > MAX_BYTES) {
      throw new IllegalArgumentException(
          "cannot allocate " + bytes + " bytes: the size must be from 0 to " + MAX_BYTES);
    }
    int paddingBytes = (int) (-bytes & (Long.BYTES - 1));
    int rights = Rights.withPadding(accessRights, paddingBytes);
    long key = newKey();
    Device.Allocation shared =
        device.allocate(key | Device.MAPPABLE_KEY, bytes + paddingBytes, rights);
    if (shared != null) {
      return add(
          key | Device.MAPPABLE_KEY, new ExposedMemory(shared.segment(), rights), shared::close);
    }
    Arena arena = Arena.ofShared();
    MemorySegment memory;
    try {
      memory = arena.allocate(bytes + paddingBytes, PAGE_BYTES);
    } catch (OutOfMemoryError e) {
      arena.close();
      throw new FabricException(
          ErrorCode.ENOSPC,
          "cannot allocate " + bytes + " bytes: this process can get no such memory; allocate less",
          e);
    }
    return add(key, new ExposedMemory(memory, rights), arena::close);
  }

  /** A random key that is not zero, and that no region has even with other flag bits. */
  private long newKey() {
    long notify = config.has(Capability.RMA_EVENT) ? NOTIFY_KEY : 0;
    while (true) {
      long key = (random.randomLong() & ~FLAG_BITS) | notify;
      if (key != 0 && find(key) == null && find(key | Device.MAPPABLE_KEY) == null) {
        return key;
      }
    }
  }

  /** Not random, which on a real host takes a cipher and a lock that the whole JVM shares. */
  private long nextMessageKey() {
    do {
      lastMessageKey += MESSAGE_KEY_STEP;
    } while (find(lastMessageKey) != null);
    return lastMessageKey;
  }

  private CoreRegion add(long key, ExposedMemory memory, Runnable free) {
    boolean exposed = device.expose(key, memory);
    CoreRegion region =
        new CoreRegion(
            home,
            config,
            key,
            memory,
            closed -> {
              forget(closed);
              if (exposed) {
                device.withdraw(key);
              }
              free.run();
            });
    if (byKey == null) {
      byKey = new KeyedChains<>();
    }
    byKey.addLast(key, 0, region.node);
    if ((key & Device.MAPPABLE_KEY) != 0 && (memory.rights() & Rights.READ) != 0) {
      if (readableByScope == null) {
        readableByScope = new IdentityHashMap<>(2);
      }
      readableByScope.put(region.segment().scope(), region);
    }
    return region;
  }

  private void requireCapability() {
    if (!config.has(Capability.ATOMIC)) {
      config.require(Capability.RMA, "a memory region");
    }
  }
}
