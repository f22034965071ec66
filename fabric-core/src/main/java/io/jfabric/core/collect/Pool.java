package io.jfabric.core.collect;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Objects that are made on demand and reused. Each use has an id that a peer can name in a frame;
 * an id whose use is over finds nothing, so late frames are harmless.
 */
public final class Pool<T extends Pool.Item> {
  private final Supplier<T> factory;
  private final ArrayList<T> items = new ArrayList<>(0);
  private @Nullable Item firstFree;
  private int liveCount;

  public Pool(Supplier<T> factory) {
    this.factory = factory;
  }

  public int liveCount() {
    return liveCount;
  }

  @SuppressWarnings("unchecked") // Every item was made by the factory.
  public T acquire() {
    Item item = firstFree == null ? grow() : firstFree;
    firstFree = item.nextFree;
    item.live = true;
    item.id += 1L << Integer.SIZE;
    liveCount++;
    return (T) item;
  }

  public void release(T released) {
    Item item = released;
    item.live = false;
    item.nextFree = firstFree;
    firstFree = item;
    liveCount--;
  }

  public @Nullable T find(long id) {
    int index = (int) id;
    if (index < 0 || index >= items.size()) {
      return null;
    }
    T item = items.get(index);
    return item.isLive() && item.id() == id ? item : null;
  }

  /** The live items that pass a test, in a new list. It takes time in proportion to the pool. */
  public List<T> select(Predicate<? super T> test) {
    List<T> selected = new ArrayList<>();
    for (int i = 0; i < items.size() && liveCount > 0; i++) {
      T item = items.get(i);
      if (item.isLive() && test.test(item)) {
        selected.add(item);
      }
    }
    return selected;
  }

  private T grow() {
    T made = factory.get();
    ((Item) made).id = items.size();
    items.add(made);
    return made;
  }

  /** What a pool holds. */
  public abstract static class Item {
    // The count of uses above the index in the pool.
    private long id;
    private @Nullable Item nextFree;
    private boolean live;

    protected Item() {}

    public final long id() {
      return id;
    }

    public final boolean isLive() {
      return live;
    }
  }
}
