package io.jfabric.core.collect;

import org.jspecify.annotations.Nullable;

/**
 * A chain for each pair of tag and source, found in O(1) however long the others are. An empty
 * chain stays until the table fills, because the same key usually comes again.
 */
public final class KeyedChains<T> {
  private static final int FIRST_BUCKETS = 4;

  private @Nullable Entry<T>[] buckets = newBuckets(FIRST_BUCKETS);
  private @Nullable Entry<T> spares;
  private int entries;

  /** The entry last found: the same key usually comes many times in a row. */
  private @Nullable Entry<T> recent;

  public KeyedChains() {}

  /** The oldest item under a key. */
  public @Nullable T first(long tag, long source) {
    Entry<T> entry = find(tag, source);
    return entry == null ? null : entry.first();
  }

  public Chain.@Nullable Node<T> firstNode(long tag, long source) {
    Entry<T> entry = find(tag, source);
    return entry == null ? null : entry.firstNode();
  }

  public void addLast(long tag, long source, Chain.Node<T> node) {
    Entry<T> entry = find(tag, source);
    (entry == null ? insert(tag, source) : entry).addLast(node);
  }

  private @Nullable Entry<T> find(long tag, long source) {
    Entry<T> entry = recent;
    return entry != null && entry.tag == tag && entry.source == source
        ? entry
        : search(tag, source);
  }

  private @Nullable Entry<T> search(long tag, long source) {
    Entry<T> entry = buckets[bucketOf(tag, source)];
    while (entry != null && (entry.tag != tag || entry.source != source)) {
      entry = entry.nextEntry;
    }
    if (entry != null) {
      recent = entry;
    }
    return entry;
  }

  private Entry<T> insert(long tag, long source) {
    if (entries == buckets.length) {
      makeRoom();
    }
    Entry<T> entry = spares == null ? new Entry<>() : spares;
    spares = entry.nextEntry;
    entry.tag = tag;
    entry.source = source;
    link(entry);
    return entry;
  }

  /** Retires the empty chains, and doubles the table if that frees less than half of it. */
  private void makeRoom() {
    recent = null;
    Entry<T> kept = null;
    int keptCount = 0;
    for (int i = 0; i < buckets.length; i++) {
      for (Entry<T> entry = buckets[i]; entry != null; entry = buckets[i]) {
        buckets[i] = entry.nextEntry;
        if (entry.isEmpty()) {
          entry.nextEntry = spares;
          spares = entry;
        } else {
          entry.nextEntry = kept;
          kept = entry;
          keptCount++;
        }
      }
    }
    if (keptCount > buckets.length / 2) {
      buckets = newBuckets(2 * buckets.length);
    }
    entries = 0;
    while (kept != null) {
      Entry<T> entry = kept;
      kept = entry.nextEntry;
      link(entry);
    }
  }

  private void link(Entry<T> entry) {
    int bucket = bucketOf(entry.tag, entry.source);
    entry.nextEntry = buckets[bucket];
    buckets[bucket] = entry;
    entries++;
  }

  private int bucketOf(long tag, long source) {
    // The top bits of the product depend on all 64, and layers keep fields anywhere in a tag.
    long mixed = (tag + source * 0xC2B2AE3D27D4EB4FL) * 0x9E3779B97F4A7C15L;
    return (int) (mixed >>> Long.numberOfLeadingZeros(buckets.length - 1L));
  }

  @SuppressWarnings("unchecked") // The array never leaves this class.
  private static <T> @Nullable Entry<T>[] newBuckets(int count) {
    return (@Nullable Entry<T>[]) new Entry<?>[count];
  }

  private static final class Entry<T> extends Chain<T> {
    long tag;
    long source;
    @Nullable Entry<T> nextEntry;
  }
}
