package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.committed;
import static io.jfabric.mpi.Ranks.ints;
import static io.jfabric.mpi.Ranks.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.MPI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls whose send and receive buffers share memory. */
class OverlapTest {
  private static int[] filled(int length, int rank) {
    return IntStream.range(0, length).map(i -> 10_000_000 * rank + i).toArray();
  }

  private static List<Function<int[], Object>> readOnlyViews() {
    return List.of(
        array -> IntBuffer.wrap(array).asReadOnlyBuffer(),
        array -> MemorySegment.ofArray(array).asReadOnly());
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 1000, 100_000})
  void anExchangeSendsWhatAReadOnlyViewOfItsResultHeld(int length) throws Exception {
    run(
        2,
        (world, rank) -> {
          for (var view : readOnlyViews()) {
            int[] data = filled(2 * length, rank);
            world.allToAll(view.apply(data), length, MPI.INT, data, length, MPI.INT);
            int[] expected = new int[2 * length];
            Arrays.setAll(expected, i -> 10_000_000 * (i / length) + rank * length + i % length);
            assertThat(Arrays.mismatch(data, expected)).isNegative();

            data = filled(length, rank);
            world.sendRecv(
                view.apply(data), length, MPI.INT, 1 - rank, 0, data, length, MPI.INT, 1 - rank, 0);
            assertThat(Arrays.mismatch(data, filled(length, 1 - rank))).isNegative();
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 100_000})
  void aReductionMayWriteJustAheadOfTheViewThatItReads(int length) throws Exception {
    run(
        2,
        (world, rank) -> {
          for (var view : readOnlyViews()) {
            int[] data = filled(length + 1, rank);
            world.allReduce(view.apply(data), MPI.slice(data, 1), length, MPI.INT, MPI.MAX);
            assertThat(Arrays.mismatch(data, 1, length + 1, filled(length, 1), 0, length))
                .isNegative();
          }
        });
  }

  @Test
  void aReceiveWithGapsLeavesALongSendFromItsArrayAlone() throws Exception {
    int length = 100_000;
    run(
        2,
        (world, rank) -> {
          int[] data = filled(length, rank);
          if (rank == 0) {
            Datatype alternate = committed(Datatype.createVector(2, 1, 2, MPI.INT));
            world.sendRecv(data, length, MPI.INT, 1, 0, data, 1, alternate, 1, 0);
            assertThat(Arrays.copyOf(data, 3)).containsExactly(-1, 1, -2);
          } else {
            world.sSend(ints(-1, -2), 2, MPI.INT, 0, 0);
            world.recv(data, length, MPI.INT, 0, 0);
            assertThat(Arrays.mismatch(data, filled(length, 0))).isNegative();
          }
        });
  }
}
