package io.jfabric.cli.calibrate;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import io.jfabric.Access;
import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.Capability;
import io.jfabric.Completion;
import io.jfabric.CompletionQueue;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.Job;
import io.jfabric.MemoryRegion;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.sim.Machine;
import io.jfabric.sim.Simulation;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The experiments on remote memory that {@code perf} has no test for, as one rank sees them. */
final class RemoteMemory {
  private static final Duration PATIENCE = Duration.ofSeconds(1);
  private static final int WARM_UP_ROUNDS = 2;
  private static final int ROUNDS = 8;

  private final Job job;
  private final Domain domain;
  private final AddressVector peers;
  private final CompletionQueue queue;
  private final Endpoint endpoint;
  private final MemoryRegion region;
  private final MemorySegment local;
  private final Operation operation = Operation.create();
  private final Completion entry = Completion.create();

  /** The rank's exit closes what this opens. */
  private RemoteMemory(Job job, int words) throws InterruptedException {
    this.job = job;
    domain =
        Fabric.open(Hints.builder().capabilities(Capability.RMA, Capability.ATOMIC).build())
            .openDomain();
    peers = domain.openAddressVector();
    queue = domain.openCompletionQueue();
    endpoint = domain.endpoint().addressVector(peers).completionQueue(queue).open();
    region = domain.register(MemorySegment.ofArray(new long[words]), Access.values());
    local = MemorySegment.ofArray(new long[words]);
    job.put("address", endpoint.address().toString());
    job.put("key", Long.toString(region.key()));
    job.barrier();
  }

  @FunctionalInterface
  private interface Round {
    void run(RemoteMemory rank, long number) throws InterruptedException;
  }

  /** From the call that puts 8 bytes until the target, which watches its memory, has them. */
  static double putVisibleMicros(Machine machine) throws InterruptedException {
    try (Simulation simulation = Simulation.builder().machine(machine).build()) {
      List<@Nullable Long> times =
          simulation.call(
              job -> {
                RemoteMemory rank = new RemoteMemory(job, 1);
                long nanos = 0;
                for (long number = 1; number <= WARM_UP_ROUNDS + 1; number++) {
                  job.barrier();
                  long start = job.nanoTime();
                  if (job.rank() == 0) {
                    rank.signal(1, 0, number);
                  } else {
                    rank.awaitSignal(0, number);
                  }
                  nanos = job.nanoTime() - start;
                }
                job.barrier();
                return nanos;
              });
      return requireNonNull(times.get(1)) / 1e3;
    }
  }

  /** One transfer after another, with the block transfer engine out of use. */
  static double fmaGigabytesPerSecond(boolean puts) throws InterruptedException {
    int words = 1 << 17;
    Machine machine = Machine.aries().toBuilder().set("bte.threshold.bytes", 1 << 30).build();
    Round round =
        (rank, _) -> {
          if (rank.job.rank() == 0) {
            Peer peer = rank.peer(1);
            long key = rank.key(1);
            rank.post(
                (puts ? rank.operation.write(peer, key, 0) : rank.operation.read(peer, key, 0))
                    .buffer(rank.local));
            rank.complete(1);
          }
        };
    return words * Long.BYTES / roundNanos(Simulation.builder().machine(machine), words, round);
  }

  /** Every core adds to words all over the machine, with some additions in flight. */
  static double millionAddsPerSecondPerNode(int nodes, int cores, int inFlight)
      throws InterruptedException {
    int adds = 64;
    Round round =
        (rank, _) -> {
          for (int add = 1; add <= adds; add++) {
            // A process has one channel to each node, so each core keeps to its like on the others.
            int node = 1 + Math.floorMod(rank.job.rank() * 7 + add, nodes - 1);
            int target = (rank.job.rank() + node * cores) % rank.job.size();
            rank.post(
                rank.operation
                    .atomic(
                        rank.peer(target),
                        rank.key(target),
                        0,
                        AtomicOperator.SUM,
                        AtomicType.INT64)
                    .buffer(rank.local));
            rank.complete(add % inFlight == 0 ? inFlight : 0);
          }
        };
    Simulation.Builder builder = Simulation.builder().ranks(nodes * cores).ranksPerNode(cores);
    return 1e3 * adds * cores / roundNanos(builder, 1, round);
  }

  /** Up a binary tree and down again, by blocking puts to words that their owners watch. */
  static double treeBarrierMicros(int nodes) throws InterruptedException {
    Round round =
        (rank, number) -> {
          int me = rank.job.rank();
          int children = Math.clamp(nodes - 1L - 2L * me, 0, 2);
          for (int child = 1; child <= children; child++) {
            rank.awaitSignal(child, number);
          }
          if (me > 0) {
            rank.signal((me - 1) / 2, 2 - me % 2, number);
            rank.awaitSignal(0, number);
          }
          for (int child = 1; child <= children; child++) {
            rank.signal(2 * me + child, 0, number);
          }
        };
    return roundNanos(Simulation.builder().ranks(nodes), 3, round) / 1e3;
  }

  /** The mean time of a round on rank 0. */
  private static double roundNanos(Simulation.Builder builder, int words, Round round)
      throws InterruptedException {
    try (Simulation simulation = builder.build()) {
      List<@Nullable Long> times =
          simulation.call(
              job -> {
                RemoteMemory rank = new RemoteMemory(job, words);
                long start = 0;
                for (long number = 1; number <= WARM_UP_ROUNDS + ROUNDS; number++) {
                  round.run(rank, number);
                  start = number == WARM_UP_ROUNDS ? job.nanoTime() : start;
                }
                long nanos = job.nanoTime() - start;
                job.barrier();
                return nanos;
              });
      return (double) requireNonNull(times.getFirst()) / ROUNDS;
    }
  }

  private void signal(int target, int word, long number) throws InterruptedException {
    local.set(JAVA_LONG, 0, number);
    post(
        operation
            .write(peer(target), key(target), (long) word * Long.BYTES)
            .buffer(local, 0, Long.BYTES));
    complete(1);
  }

  private void awaitSignal(int word, long number) {
    while (region.segment().getAtIndex(JAVA_LONG, word) < number) {
      domain.progress();
    }
  }

  private void post(Operation described) throws InterruptedException {
    if (!endpoint.blocking().post(described, PATIENCE)) {
      throw new IllegalStateException("no room for an operation within " + PATIENCE);
    }
  }

  private void complete(int operations) throws InterruptedException {
    for (int i = 0; i < operations; i++) {
      if (queue.await(entry, PATIENCE) != CompletionQueue.Result.COMPLETED) {
        throw new IllegalStateException("an operation failed:\n" + endpoint.describePending());
      }
    }
  }

  private Peer peer(int rank) {
    return peers.insert(Address.parse(job.get(rank, "address")));
  }

  private long key(int rank) {
    return Long.parseLong(job.get(rank, "key"));
  }
}
