package io.jfabric.mpi.engine;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An ordered set of processes, by their numbers in the {@link ProcessTable}. An evenly spaced set,
 * such as the world or a row of a grid, takes no memory for its members. Immutable.
 */
public final class RankMap {
  public static final RankMap EMPTY = range(0, 0);

  private final int size;
  private final int first;
  private final int stride;
  private final int @Nullable [] members;

  private RankMap(int size, int first, int stride, int @Nullable [] members) {
    this.size = size;
    this.first = first;
    this.stride = stride;
    this.members = members;
  }

  public static RankMap range(int first, int size) {
    return new RankMap(size, size == 0 ? 0 : first, 1, null);
  }

  /** Takes over an array of distinct processes. */
  public static RankMap of(int[] members) {
    if (members.length < 2) {
      return range(members.length == 0 ? 0 : members[0], members.length);
    }
    int stride = members[1] - members[0];
    for (int i = 2; i < members.length; i++) {
      if (members[i] - members[i - 1] != stride) {
        return new RankMap(members.length, 0, 0, members);
      }
    }
    return new RankMap(members.length, members[0], stride, null);
  }

  public int size() {
    return size;
  }

  public int process(int rank) {
    return members == null ? first + rank * stride : members[rank];
  }

  /** The place of a process, or -1. Takes linear time unless the members are evenly spaced. */
  public int rankOf(int process) {
    if (members == null) {
      int rank = (process - first) / stride;
      return rank >= 0 && rank < size && process(rank) == process ? rank : -1;
    }
    for (int rank = 0; rank < size; rank++) {
      if (members[rank] == process) {
        return rank;
      }
    }
    return -1;
  }

  /** A {@link #rankOf} that takes constant time, for many questions in a row. */
  public java.util.function.IntUnaryOperator index() {
    if (members == null) {
      return this::rankOf;
    }
    Map<Integer, Integer> places = HashMap.newHashMap(size);
    for (int rank = 0; rank < size; rank++) {
      places.put(process(rank), rank);
    }
    return process -> places.getOrDefault(process, -1);
  }

  public IntStream processes() {
    return IntStream.range(0, size).map(this::process);
  }

  /** These processes, then those. */
  public RankMap followedBy(RankMap others) {
    return of(IntStream.concat(processes(), others.processes()).toArray());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RankMap that
        && size == that.size
        && first == that.first
        && stride == that.stride
        && Arrays.equals(members, that.members);
  }

  @Override
  public int hashCode() {
    return Objects.hash(size, first, stride, Arrays.hashCode(members));
  }
}
