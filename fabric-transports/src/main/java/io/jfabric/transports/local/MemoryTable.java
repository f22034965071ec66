package io.jfabric.transports.local;

import io.jfabric.core.spi.Copier;
import io.jfabric.core.spi.ExposedMemory;
import io.jfabric.core.spi.RemoteAccess;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.StampedLock;

/** The regions and long messages that one domain exposes to its peers' threads, by key. */
final class MemoryTable {
  /** An access holds the read lock. Removal takes the write lock for good. */
  private record Entry(ExposedMemory memory, StampedLock lock) {}

  private final Map<Long, Entry> entries = new ConcurrentHashMap<>();

  void add(long key, ExposedMemory memory) {
    entries.put(key, new Entry(memory, new StampedLock()));
  }

  /** Waits for the copies that are under way. */
  void remove(long key) {
    Entry entry = entries.remove(key);
    if (entry != null) {
      var _ = entry.lock.writeLock();
    }
  }

  /** Any thread may call. */
  void execute(RemoteAccess access, Copier copier) {
    Entry entry = entries.get(access.key());
    long stamp = entry == null ? 0 : entry.lock.tryReadLock();
    if (entry == null || stamp == 0) {
      access.execute(null);
      return;
    }
    try {
      access.execute(entry.memory, copier);
    } finally {
      entry.lock.unlockRead(stamp);
    }
  }
}
