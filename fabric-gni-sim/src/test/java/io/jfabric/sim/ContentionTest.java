package io.jfabric.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Operation;
import java.lang.foreign.MemorySegment;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ContentionTest {
  private static final int BYTES = 1 << 20;
  private static final Machine HOPPER = Machine.named("hopper");

  /** The microseconds until the last of some simultaneous puts, with channels and caches warm. */
  private static double putMicros(Simulation.Builder builder, IntUnaryOperator targetOf, int bytes)
      throws InterruptedException {
    try (Simulation simulation = builder.build()) {
      return putMicros(simulation, targetOf, bytes);
    }
  }

  private static double putMicros(Simulation simulation, IntUnaryOperator targetOf, int bytes)
      throws InterruptedException {
    MemorySegment memory = Station.bytes(bytes);
    return simulation
        .call(
            job -> {
              Station station = Station.join(job);
              job.put("key", Long.toString(station.expose(memory)));
              int target = targetOf.applyAsInt(job.rank());
              long start = 0;
              for (int round = 0; round < 2; round++) {
                job.barrier();
                start = job.nanoTime();
                if (target >= 0) {
                  long key = Long.parseLong(job.get(target, "key"));
                  station.post(
                      Operation.create().write(station.peer(job, target), key, 0).buffer(memory));
                  station.succeed(1);
                }
              }
              job.barrier();
              return (job.nanoTime() - start) / 1e3;
            })
        .getFirst();
  }

  private static double pairMicros(Machine machine, int node, int bytes)
      throws InterruptedException {
    return putMicros(
        Simulation.builder().machine(machine).nodes(0, node), rank -> rank == 0 ? 1 : -1, bytes);
  }

  private static void assertNear(double actual, double expected) {
    assertThat(actual).isCloseTo(expected, Percentage.withPercentage(8));
  }

  @Test
  void eachDimensionHasItsRateLessThePacketOverhead() throws Exception {
    assertNear(BYTES / pairMicros(HOPPER, 2, BYTES), 9375 * 64 / 105.0);
    assertNear(BYTES / pairMicros(HOPPER, 2 * 24, BYTES), 4680 * 64 / 105.0);
    assertNear(BYTES / pairMicros(HOPPER, 2 * 24 * 8, BYTES), 9375 * 64 / 105.0);
  }

  @Test
  void aRouteGoesTheShorterWayRound() throws Exception {
    double oneHop = pairMicros(HOPPER, 2, 8);
    assertThat(pairMicros(HOPPER, 2 * 23, 8)).isEqualTo(oneHop);
    assertNear(pairMicros(HOPPER, 2 * 12, 8) - oneHop, 2 * 11 * 0.105);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gemini", "aries"})
  void anIncastSharesTheReceiversNic(String name) throws Exception {
    Machine machine = Machine.named(name);
    try (Simulation simulation = Simulation.builder().machine(machine).ranks(9).build()) {
      double incast = putMicros(simulation, rank -> rank == 0 ? -1 : 0, BYTES);
      assertThat(incast).isGreaterThan(8 * BYTES / machine.properties().get("nic.gbps") / 1e3);
      assertThat(incast).isLessThan(16 * pairMicros(machine, 1, BYTES));
      assertThat(simulation.nicStatistics(0).stalls()).isGreaterThan(8);
      LinkStatistics busiest = simulation.linkStatistics().getFirst();
      assertThat(busiest.stalls()).isPositive();
      assertThat(busiest.stallTime()).isPositive();
    }
  }

  @Test
  void aQuietPairStallsNowhere() throws Exception {
    try (Simulation simulation = Simulation.builder().nodes(0, 4).build()) {
      putMicros(simulation, rank -> rank == 0 ? 1 : -1, 8);
      assertThat(simulation.nicStatistics(1).stalls()).isZero();
      assertThat(simulation.linkStatistics()).extracting(LinkStatistics::stalls).containsOnly(0L);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {64 << 10, 4 << 20})
  void manyPairsMoveAsMuchAsOne(int bytes) throws Exception {
    Simulation.Builder builder = Simulation.builder().ranks(48).ranksPerNode(24);
    assertThat(putMicros(builder, rank -> rank < 24 ? rank + 24 : -1, bytes))
        .isLessThan(24 * 1.01 * pairMicros(Machine.aries(), 1, bytes));
  }

  @Test
  void aCrowdedMachineHasNoCliffInTheSizeOfATransfer() throws Exception {
    Simulation.Builder builder = Simulation.builder().ranks(16 * 24).ranksPerNode(24);
    IntUnaryOperator scattered = rank -> (rank + 24 * (1 + rank % 24 % 15)) % (16 * 24);
    assertNear(
        putMicros(builder, scattered, 18 << 10) / 18, putMicros(builder, scattered, 16 << 10) / 16);
  }

  @Test
  void ranksOfOneNodeShareItsNic() throws Exception {
    double four =
        putMicros(
            Simulation.builder().ranks(8).ranksPerNode(4), rank -> rank < 4 ? rank + 4 : -1, BYTES);
    assertThat(four / pairMicros(Machine.aries(), 1, BYTES)).isBetween(3.8, 6.0);
  }

  @Test
  void flowsThatShareALinkHalveEachOtherAndOthersDoNot() throws Exception {
    IntUnaryOperator twoFlows = rank -> rank < 2 ? rank + 2 : -1;
    double alone = pairMicros(HOPPER, 4, BYTES);
    assertNear(
        putMicros(Simulation.builder().machine(HOPPER).nodes(0, 2, 4, 6), twoFlows, BYTES),
        2 * alone);
    assertNear(
        putMicros(Simulation.builder().machine(HOPPER).nodes(0, 8, 4, 12), twoFlows, BYTES), alone);
  }

  @Test
  void aThinBisectionSlowsTrafficBetweenGroups() throws Exception {
    int[] nodes = IntStream.range(0, 32).map(rank -> rank % 16 * 4 + rank / 16 * 384).toArray();
    IntUnaryOperator across = rank -> rank < 16 ? rank + 16 : -1;
    Machine.Builder twoGroups = Machine.aries().toBuilder();
    double thin =
        putMicros(
            Simulation.builder().machine(twoGroups.dragonfly(2, 1).build()).nodes(nodes),
            across,
            BYTES);
    double wide =
        putMicros(
            Simulation.builder().machine(twoGroups.dragonfly(2, 240).build()).nodes(nodes),
            across,
            BYTES);
    assertThat(thin).isGreaterThan(16 * BYTES / (4 * 4700.0)).isGreaterThan(3 * wide);
  }

  @Test
  void adaptiveRoutesCarryMoreThanOneGreenLinkCan() throws Exception {
    Machine minimal = Machine.aries().toBuilder().set("routing.adaptive", 0).build();
    assertThat(BYTES / pairMicros(minimal, 4, BYTES)).isLessThan(5250);
    assertThat(BYTES / pairMicros(Machine.aries(), 4, BYTES)).isGreaterThan(7500);
  }
}
