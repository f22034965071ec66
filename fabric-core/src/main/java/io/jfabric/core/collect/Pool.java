package io.jfabric.core.collect;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Objects that are reused. Each use has an id that a peer can name in a frame; an id whose use is
 * over finds nothing, so late frames are harmless. Free items are linked by index, because storing
 * a reference costs a collector barrier.
 */
public final class Pool<T extends Pool.Item> {
  private static final int NONE = -1;
  private static final Item[] NO_ITEMS = {};

  private Item[] items = NO_ITEMS;
  private int size;
  private int liveCount;

  public Pool() {}

  /** Makes a list for the items of one class. All lists of a pool share its ids. */
  public <S extends T> FreeList<S> newFreeList() {
    return new FreeList<>(this);
  }

  public int liveCount() {
    return liveCount;
  }

  public void release(T released) {
    Item item = released;
    FreeList<?> home = item.home;
    item.live = false;
    item.nextFree = home.first;
    home.first = item.index();
    liveCount--;
  }

  /** The item with this {@link Item#index}. */
  @SuppressWarnings("unchecked") // Only a list of a subclass of T adds items.
  public T at(int index) {
    return (T) items[index];
  }

  public @Nullable T find(long id) {
    int index = (int) id;
    return index >= 0 && index < size && items[index].isInUse(id) ? at(index) : null;
  }

  /** The live items that pass a test, in a new list. It takes time in proportion to the pool. */
  public List<T> select(Predicate<? super T> test) {
    List<T> selected = new ArrayList<>();
    for (int i = 0; i < size && liveCount > 0; i++) {
      if (items[i].live && test.test(at(i))) {
        selected.add(at(i));
      }
    }
    return selected;
  }

  /** The free items of one class. */
  public static final class FreeList<S extends Item> {
    private final Pool<?> pool;
    private int first = NONE;

    private FreeList(Pool<?> pool) {
      this.pool = pool;
    }

    /** If so, {@link #add} an item before {@link #acquire}. */
    public boolean isEmpty() {
      return first == NONE;
    }

    public void add(S made) {
      if (pool.size == pool.items.length) {
        pool.items = Arrays.copyOf(pool.items, Math.max(2, 2 * pool.size));
      }
      Item item = made;
      item.id = pool.size;
      item.home = this;
      item.nextFree = first;
      first = pool.size;
      pool.items[pool.size++] = item;
    }

    @SuppressWarnings("unchecked") // This list links only what was added to it.
    public S acquire() {
      Item item = pool.items[first];
      first = item.nextFree;
      item.live = true;
      item.id += 1L << Integer.SIZE;
      pool.liveCount++;
      return (S) item;
    }
  }

  /** What a pool holds. */
  public abstract static class Item {
    // The count of uses above the index in the pool.
    private long id;
    private int nextFree;
    private boolean live;

    @SuppressWarnings("NullAway.Init") // Set by FreeList.add, before any use.
    private FreeList<?> home;

    protected Item() {}

    public final long id() {
      return id;
    }

    public final int index() {
      return (int) id;
    }

    /** Whether the use that had this id goes on. */
    public final boolean isInUse(long useId) {
      return live && id == useId;
    }
  }
}
