package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.committed;
import static io.jfabric.mpi.Ranks.ints;
import static io.jfabric.mpi.Ranks.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Job;
import io.jfabric.launch.LocalLauncher;
import io.jfabric.launch.Program;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Win;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many accesses in one epoch. */
class WindowLoadTest {
  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void memoryGrowsNeitherWithTheAccessesNorWithTheirBlocks(String provider) throws Exception {
    List<String> output = new CopyOnWriteArrayList<>();
    int exitCode =
        LocalLauncher.of(Program.ofClass(Flood.class), 2)
            .provider(provider)
            .jvmOptions(List.of("-XX:TieredStopAtLevel=1", "-Xmx32m"))
            .output(output::add, output::add)
            .run();
    assertThat(exitCode).as("%s", output).isZero();
  }

  public static final class Flood {
    private static final int BLOCKS = 600_000;
    private static final int ACCESSES = 100_000;

    private Flood() {}

    public static void main(String[] args) throws MPIException {
      MPI.Init(args);
      int peer = 1 - MPI.COMM_WORLD.getRank();
      byte[] memory = new byte[2 * BLOCKS];
      byte[] ones = new byte[2 * BLOCKS];
      Arrays.fill(ones, (byte) 1);
      Win window = new Win(memory, memory.length, 1, MPI.INFO_NULL, MPI.COMM_WORLD);
      window.fence(0);
      Datatype column = committed(Datatype.createVector(BLOCKS, 1, 2, MPI.BYTE));
      window.put(ones, BLOCKS, MPI.BYTE, peer, 0, 1, column);
      for (int i = 0; i < ACCESSES; i++) {
        window.accumulate(ones, 1, MPI.BYTE, peer, 2 * i + 1, 1, MPI.BYTE, MPI.SUM);
      }
      window.fence(0);
      assertThat(IntStream.range(0, memory.length).map(i -> memory[i]).sum())
          .isEqualTo(BLOCKS + ACCESSES);
      window.fence(0);
      // Each of these is packed into a temporary buffer of its own.
      Datatype halves = committed(Datatype.createVector(2, BLOCKS / 2, BLOCKS, MPI.BYTE));
      for (int i = 0; i < 200; i++) {
        window.put(ones, 1, halves, peer, 0, BLOCKS, MPI.BYTE);
      }
      window.free();
      MPI.Finalize();
    }
  }

  @Test
  void aBusyTargetHoldsUpOnlyTheAccessesBeyondItsShare() throws Exception {
    run(
        3,
        (world, rank) -> {
          double[] memory = new double[1];
          Win window = new Win(memory, 1, 1, MPI.INFO_NULL, world);
          window.lockAll(MPI.MODE_NOCHECK);
          double[] one = {1};
          if (rank == 0) {
            window.accumulate(one, 1, MPI.DOUBLE, 1, 0, 1, MPI.DOUBLE, MPI.SUM);
            window.flush(1);
          }
          world.barrier();
          double start = MPI.wtime();
          if (rank == 1) {
            Job.current().sleep(Duration.ofSeconds(1));
          }
          for (int i = 0; rank == 0 && i < 5000; i++) {
            window.accumulate(one, 1, MPI.DOUBLE, 1, 0, 1, MPI.DOUBLE, MPI.SUM);
            assertThat(i > 500 || MPI.wtime() - start < 0.5).as("the first go ahead").isTrue();
          }
          assertThat(rank == 2 || MPI.wtime() - start > 0.5).as("the last wait").isTrue();
          window.unlockAll();
          window.free();
          assertThat(memory).containsExactly(rank == 1 ? 5001 : 0);
        });
  }

  @Test
  void accumulatesThatCannotConflictDoNotWaitForEachOther() throws Exception {
    run(
        2,
        (world, rank) -> {
          Win window = new Win(new double[200], 200, 1, MPI.INFO_NULL, world);
          window.lockAll(0);
          if (rank == 0) {
            window.get(new double[1], 1, MPI.DOUBLE, 1, 0, 1, MPI.DOUBLE);
            window.flush(1);
            double oneByOne = secondsOf(window, MPI.SUM, 0, true);
            assertThat(secondsOf(window, MPI.SUM, 0, false)).isLessThan(oneByOne / 2);
            assertThat(secondsOf(window, MPI.MAX, 0, false)).isLessThan(oneByOne / 2);
            assertThat(secondsOf(window, MPI.REPLACE, 1, false)).isLessThan(oneByOne / 4);
          }
          window.unlockAll();
          window.free();
        });
  }

  private static double secondsOf(Win window, Op op, long step, boolean flushes)
      throws MPIException {
    double start = MPI.wtime();
    for (int i = 0; i < 200; i++) {
      window.accumulate(new double[] {i}, 1, MPI.DOUBLE, 1, i * step, 1, MPI.DOUBLE, op);
      if (flushes) {
        window.flush(1);
      }
    }
    window.flush(1);
    return MPI.wtime() - start;
  }

  @Test
  void pipelinedSumsRoundAsIfInOrder() throws Exception {
    run(
        2,
        (world, rank) -> {
          double[] memory = new double[2000];
          double[] expected = new double[memory.length];
          Win window = new Win(memory, memory.length, 1, MPI.INFO_NULL, world);
          window.fence(0);
          SplittableRandom random = new SplittableRandom(7);
          for (int i = 0; i < 100; i++) {
            int count = ints(1, 3, 700, 2000)[random.nextInt(4)];
            int at = memory.length - count;
            double[] values =
                random.doubles(count).map(x -> Math.scalb(x, (int) (60 * x))).toArray();
            window.accumulate(values, count, MPI.DOUBLE, 1 - rank, at, count, MPI.DOUBLE, MPI.SUM);
            for (int k = 0; k < count; k++) {
              expected[at + k] += values[k];
            }
          }
          window.free();
          assertThat(memory).isEqualTo(expected);
        });
  }
}
