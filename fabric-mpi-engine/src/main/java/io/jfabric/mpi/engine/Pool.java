package io.jfabric.mpi.engine;

import io.jfabric.mpi.data.Guard;
import java.util.Arrays;
import java.util.function.Supplier;

/** Objects that wait to be used again, the most recent first. */
public final class Pool<T> {
  private final Guard guard;
  private final int limit;
  private final Supplier<T> factory;
  private Object[] items = new Object[2];
  private int count;

  public Pool(Guard guard, int limit, Supplier<T> factory) {
    this.guard = guard;
    this.limit = limit;
    this.factory = factory;
  }

  // A slot keeps its reference: the object nearly always returns to it, which then costs no store.
  @SuppressWarnings("unchecked") // Only give fills the array.
  public T take() {
    guard.lockIfConcurrent();
    try {
      return count == 0 ? factory.get() : (T) items[--count];
    } finally {
      guard.unlockIfConcurrent();
    }
  }

  public void give(T item) {
    guard.lockIfConcurrent();
    try {
      if (count == items.length) {
        if (count >= limit) {
          return;
        }
        items = Arrays.copyOf(items, 2 * count);
      }
      if (items[count] != item) {
        items[count] = item;
      }
      count++;
    } finally {
      guard.unlockIfConcurrent();
    }
  }
}
