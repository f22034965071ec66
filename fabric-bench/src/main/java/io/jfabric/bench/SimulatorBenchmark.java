package io.jfabric.bench;

import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.Counted;
import io.jfabric.Counter;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.Fabric;
import io.jfabric.Job;
import io.jfabric.Peer;
import io.jfabric.sim.Simulation;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Wall time per simulated message, start-up included, when each rank exchanges with its two
 * neighbours.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(value = 1, jvmArgsAppend = "-Xmx4g")
@Warmup(iterations = 1)
@Measurement(iterations = 2)
public class SimulatorBenchmark {
  /** Smaller jobs are repeated up to this many ranks, so that every size sends as many messages. */
  private static final int TOTAL_RANKS = 100_000;

  private static final int STEPS = 3;
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  @Param({"1000", "100000"})
  public int ranks;

  public SimulatorBenchmark() {}

  @Benchmark
  @OperationsPerInvocation(2 * STEPS * TOTAL_RANKS)
  public void neighbourExchange() throws InterruptedException {
    for (int done = 0; done < TOTAL_RANKS; done += ranks) {
      simulate(ranks);
    }
  }

  /** Runs one job, and returns its virtual time. */
  static Duration simulate(int jobRanks) throws InterruptedException {
    try (Simulation simulation = Simulation.builder().ranks(jobRanks).build()) {
      simulation.run(SimulatorBenchmark::exchange);
      return simulation.now();
    }
  }

  private static void exchange(Job job) throws InterruptedException {
    try (Fabric fabric = Fabric.open();
        Domain domain = fabric.openDomain();
        AddressVector peers = domain.openAddressVector();
        Counter done = domain.openCounter();
        Endpoint endpoint =
            domain
                .endpoint()
                .addressVector(peers)
                .counter(done, Counted.SEND, Counted.RECEIVE)
                .open()) {
      job.put("address", endpoint.address().toString());
      job.barrier();
      List<Peer> neighbours =
          IntStream.of(1, job.size() - 1)
              .mapToObj(
                  ahead ->
                      peers.insert(
                          Address.parse(job.get((job.rank() + ahead) % job.size(), "address"))))
              .toList();
      MemorySegment buffer = MemorySegment.ofArray(new long[8]);
      for (int step = 1; step <= STEPS; step++) {
        boolean posted = true;
        for (Peer neighbour : neighbours) {
          posted &=
              endpoint.tryReceiveTagged(buffer, Peer.ANY, step, 0, null)
                  && endpoint.trySendTagged(buffer, neighbour, step, null);
        }
        if (!posted || done.await(4L * step, PATIENCE) != Counter.Result.REACHED) {
          throw new IllegalStateException(
              "step " + step + " failed: " + endpoint.describePending());
        }
      }
    }
  }
}
