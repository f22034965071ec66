package io.jfabric.cli.perf;

import io.jfabric.Job;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A rank's neighbours in a random ring, which is the same in every run, and its buffers. */
final class RingBuffers {
  private static final long SEED = 1;
  private static final long MAX_UNSHARED_BYTES = 256 << 20;

  // The ranks of a simulation share these, or a large ring would not fit in one process.
  private static final Map<Integer, Order> ORDERS = new ConcurrentHashMap<>();
  private static final Map<Plan, List<MemorySegment>> SHARED_BUFFERS = new ConcurrentHashMap<>();

  final int left;
  final int right;
  final MemorySegment out;
  final MemorySegment fromLeft;
  final MemorySegment fromRight;

  private final int rank;
  private final boolean shared;

  private static final class Order {
    final List<Integer> ranks;
    final int[] places;

    Order(int size) {
      ranks = IntStream.range(0, size).boxed().collect(Collectors.toCollection(ArrayList::new));
      Collections.shuffle(ranks, new Random(SEED));
      places = new int[size];
      for (int place = 0; place < size; place++) {
        places[ranks.get(place)] = place;
      }
    }

    int beside(int rank, int step) {
      return ranks.get(Math.floorMod(places[rank] + step, places.length));
    }
  }

  RingBuffers(Plan plan, Job job, Supplier<MemorySegment> allocator) {
    rank = job.rank();
    Order order = ORDERS.computeIfAbsent(job.size(), Order::new);
    left = order.beside(rank, -1);
    right = order.beside(rank, 1);
    shared =
        plan.simulated()
            && plan.buffers() != Plan.Buffers.ALLOCATED
            && 3 * plan.bytes() * job.size() > MAX_UNSHARED_BYTES;
    Supplier<List<MemorySegment>> three = () -> Stream.generate(allocator).limit(3).toList();
    List<MemorySegment> buffers =
        shared ? SHARED_BUFFERS.computeIfAbsent(plan, _ -> three.get()) : three.get();
    out = buffers.get(0);
    fromLeft = buffers.get(1);
    fromRight = buffers.get(2);
  }

  /** Shared buffers are rank 0's to fill and to check. */
  void fill(int phase) {
    if (!shared || rank == 0) {
      Payload.fill(out, rank, phase);
    }
  }

  void check(int phase) {
    if (!shared || rank == 0) {
      Payload.check(fromLeft, shared ? 0 : left, phase);
      Payload.check(fromRight, shared ? 0 : right, phase);
    }
  }
}
