package io.jfabric.reserve;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The rules of reserving and releasing, on a list of holdings. A thread is held once for each
 * holding that has it.
 */
final class Table {
  private final List<Holding> holdings;
  private final String process;

  Table(List<Holding> holdings, String process) {
    this.holdings = new ArrayList<>(holdings);
    this.process = process;
  }

  List<Holding> holdings() {
    return List.copyOf(holdings);
  }

  /** Another tag's holding that is in the way. */
  Optional<Holding> obstacle(String tag, List<BusySet> sets) {
    return holdings.stream()
        .filter(held -> !held.tag().equals(tag) && sets.stream().anyMatch(held.busySet()::overlaps))
        .findFirst();
  }

  BusySet freePart(String tag, BusySet wanted) {
    BusySet free = wanted;
    for (Holding held : holdings) {
      if (!held.tag().equals(tag)) {
        free = free.without(held.busySet());
      }
    }
    return free;
  }

  void add(String tag, BusySet set) {
    int[] depths = new int[BusySet.MAX_THREADS];
    holdings.stream()
        .filter(held -> held.tag().equals(tag) && held.busySet().overlaps(set))
        .forEach(held -> held.busySet().threadNumbers().forEach(thread -> depths[thread]++));
    if (set.threadNumbers().anyMatch(thread -> depths[thread] >= Reservations.MAX_DEPTH)) {
      throw new FabricException(
          ErrorCode.EAGAIN,
          "\""
              + tag
              + "\" cannot reserve "
              + set.describe()
              + " again: that tag holds one of those threads "
              + Reservations.MAX_DEPTH
              + " times, which is the limit; release it first");
    }
    if (!set.isEmpty()) {
      holdings.add(new Holding(process, tag, set));
    }
  }

  /**
   * Takes each thread from this process's own holdings if it can, since another's may have to
   * outlive it.
   */
  void remove(String tag, BusySet set) {
    BusySet left =
        removeFrom(held -> held.process().equals(process) && held.tag().equals(tag), set);
    left = removeFrom(held -> held.tag().equals(tag), left);
    if (!left.isEmpty()) {
      throw new FabricException(
          ErrorCode.EPERM,
          "\"" + tag + "\" cannot release " + left.describe() + ", which it does not hold");
    }
    holdings.removeIf(held -> held.busySet().isEmpty());
  }

  private BusySet removeFrom(Predicate<Holding> eligible, BusySet set) {
    BusySet left = set;
    for (int i = holdings.size() - 1; i >= 0; i--) {
      Holding held = holdings.get(i);
      if (eligible.test(held) && held.busySet().overlaps(left)) {
        holdings.set(i, new Holding(held.process(), held.tag(), held.busySet().without(left)));
        left = left.without(held.busySet());
      }
    }
    return left;
  }
}
