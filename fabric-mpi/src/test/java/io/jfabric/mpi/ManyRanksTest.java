package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.ints;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.mpi.engine.RankMap;
import io.jfabric.sim.Simulation;
import java.util.Arrays;
import java.util.Comparator;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Win;
import org.junit.jupiter.api.Test;

/** The constructors, at sizes where a rank no longer learns about all the others. */
class ManyRanksTest {
  private static final int RANKS = 263;

  /** Returns the bytes that a rank has sent, on average. */
  private static long run(int ranks, Ranks.Program program) throws InterruptedException {
    try (Simulation simulation = Simulation.builder().ranks(ranks).build()) {
      simulation.run(
          job -> {
            MPI.Init(new String[0]);
            program.run(MPI.COMM_WORLD, job.rank());
            MPI.Finalize();
          });
      return IntStream.range(0, ranks)
              .mapToLong(rank -> simulation.nicStatistics(rank).bytesSent())
              .sum()
          / ranks;
    }
  }

  @Test
  void aRanksTrafficGrowsFarLessThanTheJob() throws InterruptedException {
    Ranks.Program constructors =
        (world, rank) -> {
          new Win(new int[1], 1, 1, MPI.INFO_NULL, world).free();
          Intracomm half = world.split(rank % 2, rank);
          world.createIntercomm(half, 0, 1 - rank % 2, 0);
          world.createDistGraph(ints(rank), ints(1), ints(0), MPI.INFO_NULL, false);
        };
    assertThat(run(4 * RANKS, constructors)).isLessThan(3 * run(RANKS, constructors) / 2);
  }

  @Test
  void splitsOrderRegularAndIrregularGroups() throws InterruptedException {
    IntUnaryOperator[][] cases = {
      {rank -> rank / 10, rank -> -rank},
      {rank -> rank, _ -> 0},
      {rank -> rank * rank % 7, rank -> rank * 31 % 17 - 8},
      {rank -> rank == 0 || rank == 100 ? MPI.UNDEFINED : 5, _ -> 0}
    };
    run(
        RANKS,
        (world, rank) -> {
          for (IntUnaryOperator[] rule : cases) {
            int colour = rule[0].applyAsInt(rank);
            Intracomm part = world.split(colour, rule[1].applyAsInt(rank));
            assertThat(part.isNull()).isEqualTo(colour == MPI.UNDEFINED);
            if (!part.isNull()) {
              int[] places = IntStream.range(0, part.getSize()).toArray();
              assertThat(Group.translateRanks(part.getGroup(), places, world.getGroup()))
                  .isEqualTo(
                      IntStream.range(0, RANKS)
                          .filter(other -> rule[0].applyAsInt(other) == colour)
                          .boxed()
                          .sorted(Comparator.comparingInt(rule[1]::applyAsInt))
                          .mapToInt(other -> other)
                          .toArray());
            }
          }
        });
  }

  @Test
  void windowsOfDifferentSizesAndUnitsAreReachedFromAfar() throws InterruptedException {
    run(
        RANKS,
        (world, rank) -> {
          int[] memory = new int[2 * (1 + rank % 3)];
          Win window = new Win(memory, memory.length, 1 + rank % 3, MPI.INFO_NULL, world);
          window.setErrhandler(MPI.ERRORS_RETURN);
          int far = (rank + 100) % RANKS;
          window.fence(0);
          window.put(ints(rank), 1, MPI.INT, far, 1, 1, MPI.INT);
          Ranks.assertFails(
              MPI.ERR_DISP, () -> window.put(ints(0), 1, MPI.INT, far, 2, 1, MPI.INT));
          window.fence(MPI.MODE_NOSUCCEED);
          window.lockAll(0);
          window.accumulate(ints(7), 1, MPI.INT, (rank + 150) % RANKS, 0, 1, MPI.INT, MPI.SUM);
          window.unlockAll();
          world.barrier();
          window.lock(MPI.LOCK_EXCLUSIVE, (rank + 50) % RANKS, 0);
          window.unlock((rank + 50) % RANKS);
          window.free();
          assertThat(memory[0]).isEqualTo(7);
          assertThat(memory[1 + rank % 3]).isEqualTo(Math.floorMod(rank - 100, RANKS));
        });
  }

  @Test
  void rankMapsAgreeWithPlainArraysHoweverTheyWereMade() {
    SplittableRandom random = new SplittableRandom(1);
    for (int round = 0; round < 3000; round++) {
      int[] all = runs(random);
      int cut = random.nextInt(all.length + 1);
      RankMap whole = RankMap.of(all.clone());
      RankMap head = whole.slice(0, cut);
      RankMap tail = whole.slice(cut, all.length);
      assertThat(whole.processes().toArray()).isEqualTo(all);
      assertThat(tail).isEqualTo(RankMap.of(Arrays.copyOfRange(all, cut, all.length)));
      assertThat(head.followedBy(tail)).isEqualTo(whole).isEqualTo(RankMap.decode(whole.encode()));
      assertThat(IntStream.of(all).map(tail::rankOf).toArray())
          .isEqualTo(IntStream.range(0, all.length).map(at -> Math.max(-1, at - cut)).toArray());
      RankMap other = RankMap.of(runs(random));
      RankMap evens = RankMap.of(IntStream.range(0, 60).map(at -> 2 * at).toArray());
      assertThat(evens.containsAll(other))
          .isEqualTo(other.processes().allMatch(process -> process % 2 == 0 && process < 120));
      assertThat(whole.containsAll(tail)).isTrue();
    }
  }

  private static int[] runs(SplittableRandom random) {
    return IntStream.range(0, random.nextInt(12))
        .flatMap(
            _ -> {
              int stride = random.nextInt(-3, 4);
              return IntStream.iterate(random.nextInt(30, 130), process -> process + stride)
                  .limit(random.nextInt(10));
            })
        .distinct()
        .toArray();
  }
}
