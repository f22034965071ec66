package io.jfabric.launch.cores;

import io.jfabric.Bitmask;
import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.launch.text.Ranges;
import io.jfabric.reserve.BusySet;
import io.jfabric.reserve.Holding;
import io.jfabric.reserve.Reservations;
import java.io.IOException;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A choice of this host's cores, and how to reserve them and run on them. */
public final class Cores {
  /**
   * Names the reservation that a process runs under, whose cores a job inside it may take again.
   */
  public static final String TAG_VARIABLE = "FABRIC_RESERVATION_TAG";

  private final List<List<Cpu>> cores;

  private Cores(List<List<Cpu>> cores) {
    this.cores = cores;
  }

  /**
   * Reserves free cores among those that this process may use.
   *
   * @throws FabricException with {@code EBUSY} if others hold too many, or {@code EINVAL} if there
   *     are too few
   */
  public static Cores tryReserve(Reservations reservations, String tag, int count) {
    return tryReserve(reservations, tag, count, Cpu.allowed());
  }

  static Cores tryReserve(Reservations reservations, String tag, int count, List<Cpu> allowed) {
    if (allowed.isEmpty()) {
      throw new FabricException(ErrorCode.EINVAL, "this system does not tell its cores");
    } else if (count > allowed.size()) {
      throw tooFew(count, allowed.size());
    }
    while (true) {
      List<Holding> others =
          reservations.holdings().stream().filter(held -> !held.tag().equals(tag)).toList();
      Cores chosen = choose(count, allowed, others);
      try {
        reservations.tryReserve(tag, chosen.busySets());
        return chosen;
      } catch (FabricException e) {
        if (e.code() != ErrorCode.EBUSY) {
          throw e;
        }
        // Another job took one of them first.
      }
    }
  }

  /** All the host's hardware threads, whatever this process is confined to. */
  public static int countOnHost() {
    try {
      return Cpu.online().cardinality();
    } catch (IOException | IllegalArgumentException _) {
      return Runtime.getRuntime().availableProcessors();
    }
  }

  /** What {@link #tryReserve} took. */
  public List<BusySet> busySets() {
    Map<Integer, Bitmask> bySocket = new TreeMap<>();
    cores.stream()
        .flatMap(List::stream)
        .forEach(
            cpu ->
                bySocket
                    .computeIfAbsent(cpu.socket(), _ -> Bitmask.ofSize(BusySet.MAX_THREADS))
                    .set(cpu.number()));
    return bySocket.entrySet().stream()
        .map(socket -> BusySet.of(socket.getKey(), socket.getValue()))
        .toList();
  }

  /** The CPUs of some of the cores, as {@code taskset} takes them. */
  public String cpuList(int firstCore, int count) {
    BitSet cpus = new BitSet();
    cores.subList(firstCore, firstCore + count).stream()
        .flatMap(List::stream)
        .forEach(cpu -> cpus.set(cpu.number()));
    return Ranges.format(cpus);
  }

  static FabricException tooFew(int count, int available) {
    return new FabricException(
        ErrorCode.EINVAL, count + " cores are needed, but this process may use " + available);
  }

  /** Whole cores, socket by socket; single hardware threads when there are too few of those. */
  private static Cores choose(int count, List<Cpu> allowed, List<Holding> others) {
    Predicate<Cpu> free =
        cpu ->
            others.stream()
                .map(Holding::busySet)
                .noneMatch(set -> set.card() == cpu.socket() && set.threads().test(cpu.number()));
    List<List<Cpu>> units =
        allowed.stream()
            .sorted(
                (one, other) ->
                    one.socket() != other.socket()
                        ? Integer.compare(one.socket(), other.socket())
                        : Integer.compare(one.core(), other.core()))
            .collect(Collectors.groupingBy(Cpu::core, LinkedHashMap::new, Collectors.toList()))
            .values()
            .stream()
            .filter(core -> core.stream().allMatch(free))
            .toList();
    if (units.size() < count) {
      units = allowed.stream().filter(free).map(List::of).toList();
    }
    if (units.size() < count) {
      throw new FabricException(
          ErrorCode.EBUSY,
          count
              + (count == 1 ? " core is" : " cores are")
              + " needed, but "
              + units.size()
              + " of "
              + allowed.size()
              + " are free: "
              + others.getFirst());
    }
    return new Cores(units.subList(0, count));
  }
}
