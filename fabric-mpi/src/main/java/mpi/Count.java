package mpi;

import org.jspecify.annotations.Nullable;

/** A number of elements that may be beyond an {@code int} ({@code MPI_Count}). Not thread-safe. */
@SuppressWarnings({"rawtypes", "ComparableType"}) // The bindings' Count compares to any Object.
public final class Count implements Comparable {
  private long count;

  /** Creates a count with this value. */
  public Count(long count) {
    this.count = count;
  }

  /** Returns the value. */
  public long getCount() {
    return count;
  }

  /** Replaces the value. */
  public void setCount(long count) {
    this.count = count;
  }

  /** Orders counts by value, and puts them before any other object. */
  @Override
  public int compareTo(Object obj) {
    return obj instanceof Count other ? Long.compare(count, other.count) : -1;
  }

  @Override
  public boolean equals(@Nullable Object obj) {
    return obj instanceof Count other && count == other.count;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(count);
  }
}
