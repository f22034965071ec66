package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.mpi.engine.TagLayout;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.SplittableRandom;
import mpi.MPI;
import mpi.Op;
import mpi.UserFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How a small allreduce is called, and where its ranks run, must not show in its result. */
class SmallAllReduceTest {
  @ParameterizedTest
  @ValueSource(ints = {2, 3, 6, 7, 8})
  void roundsAlikeBlockingOrNotAndStagedOrNot(int ranks) throws InterruptedException {
    Ranks.run(
        ranks,
        (world, rank) -> {
          for (int count : new int[] {1, 32, 5, 33}) {
            double[] own = new SplittableRandom(rank).doubles(count, -1e9, 1e9).toArray();
            double[] scheduled = new double[count];
            world.iAllReduce(own, scheduled, count, MPI.DOUBLE, MPI.SUM).waitFor();

            double[] apart = new double[count + 1];
            world.allReduce(own, apart, count, MPI.DOUBLE, MPI.SUM);
            assertThat(apart).startsWith(scheduled).endsWith(0);

            // A confined segment is staged.
            try (Arena arena = rank % 2 == 0 ? Arena.ofConfined() : Arena.ofShared()) {
              MemorySegment inPlace = arena.allocateFrom(ValueLayout.JAVA_DOUBLE, own);
              world.allReduce(inPlace, count, MPI.DOUBLE, MPI.SUM);
              assertThat(inPlace.toArray(ValueLayout.JAVA_DOUBLE)).containsExactly(scheduled);
            }
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 5, 6, 7, 8})
  void ranksOfOneHostGetTheResultThatRanksOfManyDo(int ranks) throws InterruptedException {
    double[][][] results = new double[2][ranks][32];
    for (int together = 0; together < 2; together++) {
      double[][] sums = results[together];
      Ranks.run(
          Ranks.machine(ranks, 1).ranksPerNode(together == 1 ? ranks : 1),
          TagLayout.SOURCE_IN_DATA,
          MPI.THREAD_SINGLE,
          (world, rank) -> {
            double[] own = new SplittableRandom(rank).doubles(32, -1e9, 1e9).toArray();
            world.allReduce(own, sums[rank], 32, MPI.DOUBLE, MPI.SUM);
            world.allReduce(own, 32, MPI.DOUBLE, MPI.SUM);
            assertThat(own).containsExactly(sums[rank]).doesNotContain(0);
          });
    }
    assertThat(results[1]).isDeepEqualTo(results[0]);
  }

  @Test
  void aUserFunctionThatThrowsFailsEveryRankOfOneHost() throws InterruptedException {
    Ranks.run(
        Ranks.machine(8, 1).ranksPerNode(8),
        TagLayout.SOURCE_IN_DATA,
        MPI.THREAD_SINGLE,
        (world, _) -> {
          world.setErrhandler(MPI.ERRORS_RETURN);
          Op unwritten = new Op(new UserFunction() {}, true);
          assertFails(MPI.ERR_OP, () -> world.allReduce(new int[1], 1, MPI.INT, unwritten));
        });
  }

  @Test
  void countsThatDifferFailOnBothSidesAndLeaveTheCommunicatorUsable() throws InterruptedException {
    Ranks.runReturningErrors(
        2,
        (world, rank) -> {
          world.allReduce(new int[8], 8, MPI.INT, MPI.SUM);
          assertFails(
              MPI.ERR_TRUNCATE, () -> world.allReduce(new int[2], rank + 1, MPI.INT, MPI.SUM));
          int[] sum = {rank + 1};
          world.allReduce(sum, 1, MPI.INT, MPI.SUM);
          assertThat(sum).containsExactly(3);
        });
  }
}
