package io.jfabric.mpi.window;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Something for each target that a rank has used, in pages made on first use. Thread-safe. */
final class TargetTable<T> {
  private record Page<T>(AtomicReferenceArray<@Nullable T> entries) {}

  private final int pageBits;
  private final AtomicReferenceArray<@Nullable Page<T>> pages;
  private final Supplier<T> factory;

  TargetTable(int targets, Supplier<T> factory) {
    this.factory = factory;
    pageBits = (Integer.SIZE - Integer.numberOfLeadingZeros(targets)) / 2;
    pages = new AtomicReferenceArray<>((targets >> pageBits) + 1);
  }

  T of(int target) {
    Page<T> page = pages.get(target >> pageBits);
    if (page == null) {
      Page<T> made = new Page<T>(new AtomicReferenceArray<@Nullable T>(1 << pageBits));
      page =
          Objects.requireNonNullElse(
              pages.compareAndExchange(target >> pageBits, null, made), made);
    }
    int place = target & ((1 << pageBits) - 1);
    T known = page.entries.get(place);
    if (known != null) {
      return known;
    }
    T made = factory.get();
    return Objects.requireNonNullElse(page.entries.compareAndExchange(place, null, made), made);
  }

  /** Gives the targets that have been used, in ascending order. */
  void forEachUsed(IntConsumer action) {
    for (int number = 0; number < pages.length(); number++) {
      Page<T> page = pages.get(number);
      for (int place = 0; page != null && place < page.entries.length(); place++) {
        if (page.entries.get(place) != null) {
          action.accept(number << pageBits | place);
        }
      }
    }
  }
}
