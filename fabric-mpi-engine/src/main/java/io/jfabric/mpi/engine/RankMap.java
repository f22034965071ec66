package io.jfabric.mpi.engine;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An ordered set of processes, by their numbers in the {@link ProcessTable}. A set of a few evenly
 * spaced runs, such as the world, a row of a grid or all but one, takes no memory for its members.
 * Immutable.
 */
public final class RankMap {
  /** A run is its size, its first process and its stride. */
  public static final int RUN_INTS = 3;

  private static final int MAX_RUNS = 8;

  public static final RankMap EMPTY = range(0, 0);

  private final int size;

  // The first run, which is nearly always the only one.
  private final int firstRunSize;
  private final int first;
  private final int stride;

  /** Each as long as it can be, so that equal sets have equal runs. Empty if there are members. */
  private final int[] runs;

  private final int @Nullable [] members;

  private final boolean hasForeign;

  private RankMap(int size, int[] runs, int @Nullable [] members) {
    this.size = size;
    this.runs = runs;
    this.members = members;
    firstRunSize = runs.length == 0 ? 0 : runs[0];
    first = runs.length == 0 ? 0 : runs[1];
    stride = runs.length == 0 ? 1 : runs[2];
    int highest = 0;
    for (int at = 0; at < runs.length; at += RUN_INTS) {
      highest = Math.max(highest, runs[at + 1] + Math.max(0, (runs[at] - 1) * runs[at + 2]));
    }
    for (int rank = 0; members != null && rank < size; rank++) {
      highest = Math.max(highest, members[rank]);
    }
    hasForeign = ProcessTable.isForeign(highest);
  }

  public static RankMap range(int first, int size) {
    return new RankMap(size, size == 0 ? new int[0] : new int[] {size, first, 1}, null);
  }

  /** Takes over an array of distinct processes. */
  public static RankMap of(int[] members) {
    Runs runs = new Runs();
    for (int member : members) {
      if (!runs.add(member)) {
        return new RankMap(members.length, new int[0], members);
      }
    }
    return runs.toMap();
  }

  /** The reverse of {@link #encode}. */
  public static RankMap decode(int[] ints) {
    if (ints.length > 0 && ints[0] < 0) {
      return of(Arrays.copyOfRange(ints, 1, ints.length));
    }
    int size = 0;
    for (int at = 0; at < ints.length; at += RUN_INTS) {
      size += ints[at];
    }
    return new RankMap(size, ints, null);
  }

  /**
   * What another rank of this job needs to make a set with no foreign member: its runs, or else -1
   * and its members.
   */
  public int[] encode() {
    return members == null
        ? runs.clone()
        : IntStream.concat(IntStream.of(-1), processes()).toArray();
  }

  public int size() {
    return size;
  }

  /** Whether a member is of another job than this process. */
  public boolean hasForeign() {
    return hasForeign;
  }

  public int process(int rank) {
    return rank < firstRunSize ? first + rank * stride : laterProcess(rank);
  }

  private int laterProcess(int rank) {
    if (members != null) {
      return members[rank];
    }
    int at = 0;
    int left = rank;
    for (; left >= runs[at]; at += RUN_INTS) {
      left -= runs[at];
    }
    return runs[at + 1] + left * runs[at + 2];
  }

  /** The place of a process, or -1. Takes linear time unless the members form runs. */
  public int rankOf(int process) {
    for (int at = 0, before = 0; at < runs.length; before += runs[at], at += RUN_INTS) {
      int place = (process - runs[at + 1]) / runs[at + 2];
      if (place >= 0 && place < runs[at] && runs[at + 1] + place * runs[at + 2] == process) {
        return before + place;
      }
    }
    for (int rank = 0; members != null && rank < size; rank++) {
      if (members[rank] == process) {
        return rank;
      }
    }
    return -1;
  }

  /** A {@link #rankOf} that takes constant time, for many questions in a row. */
  public IntUnaryOperator index() {
    if (members == null) {
      return this::rankOf;
    }
    Map<Integer, Integer> places = HashMap.newHashMap(size);
    for (int rank = 0; rank < size; rank++) {
      places.put(process(rank), rank);
    }
    return process -> places.getOrDefault(process, -1);
  }

  public boolean containsAll(RankMap others) {
    if (runs.length != RUN_INTS || others.members != null) {
      return others.processes().map(index()).allMatch(rank -> rank >= 0);
    }
    // One run holds another if it holds that one's first two processes and its last.
    for (int at = 0, before = 0; at < others.runs.length; at += RUN_INTS) {
      int last = before + others.runs[at] - 1;
      for (int rank : new int[] {before, Math.min(before + 1, last), last}) {
        if (rankOf(others.process(rank)) < 0) {
          return false;
        }
      }
      before = last + 1;
    }
    return true;
  }

  public IntStream processes() {
    return IntStream.range(0, size).map(this::process);
  }

  /** The processes from one place up to another. */
  public RankMap slice(int from, int to) {
    Runs sliced = new Runs();
    return sliced.addAll(this, from, to)
        ? sliced.toMap()
        : of(IntStream.range(from, to).map(this::process).toArray());
  }

  /** These processes, then those. */
  public RankMap followedBy(RankMap others) {
    Runs both = new Runs();
    return both.addAll(this, 0, size) && both.addAll(others, 0, others.size)
        ? both.toMap()
        : of(IntStream.concat(processes(), others.processes()).toArray());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RankMap that
        && Arrays.equals(runs, that.runs)
        && Arrays.equals(members, that.members);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(runs) + Arrays.hashCode(members);
  }

  /** Cuts a sequence into runs. Adding returns false once there would be too many. */
  private static final class Runs {
    private final int[] ints = new int[MAX_RUNS * RUN_INTS];
    private int last = -RUN_INTS;
    private int size;

    boolean add(int process) {
      if (last >= 0 && ints[last] == 1) {
        ints[last + 2] = process - ints[last + 1];
      } else if (last < 0 || process != ints[last + 1] + ints[last] * ints[last + 2]) {
        if (last + RUN_INTS == ints.length) {
          return false;
        }
        last += RUN_INTS;
        ints[last + 1] = process;
        ints[last + 2] = 1;
      }
      ints[last]++;
      size++;
      return true;
    }

    /** Three processes of a run set the stride of the last one here, which then takes the rest. */
    boolean addAll(RankMap map, int from, int to) {
      int rank = from;
      for (int at = 0, end = 0; at < map.runs.length; at += RUN_INTS) {
        end = Math.min(to, end + map.runs[at]);
        for (int added = 0; added < 3 && rank < end; added++) {
          if (!add(map.process(rank++))) {
            return false;
          }
        }
        if (rank < end) {
          ints[last] += end - rank;
          size += end - rank;
          rank = end;
        }
      }
      return rank == to;
    }

    RankMap toMap() {
      return new RankMap(size, Arrays.copyOf(ints, last + RUN_INTS), null);
    }
  }
}
