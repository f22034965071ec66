package io.jfabric.mpj;

import static io.jfabric.mpj.Ranks.*;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.mpj.MessageTest.Kind;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import mpi.*;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CollectiveTest {
  @ParameterizedTest
  @EnumSource
  void blocksMoveFromOffsetsToOffsets(Kind kind) throws Exception {
    run(
        3,
        (world, rank) -> {
          Datatype type = kind.type;
          Object own = kind.array(-1, 10 * rank, 10 * rank + 1, 10 * rank + 2);
          int[] counts = {1, 0, 2};
          int[] places = {2, 0, 0};
          Object got = kind.array(0, rank, rank);
          world.Bcast(got, 2, 1, type, 1);
          assertThat(got).isEqualTo(kind.array(0, rank, 1));

          got = kind.array(9, 9, 9, 9);
          world.Gather(own, 2, 1, type, rank == 1 ? got : null, 1, 1, type, 1);
          assertThat(got).isEqualTo(rank == 1 ? kind.array(9, 1, 11, 21) : kind.array(9, 9, 9, 9));
          world.Gatherv(own, 1, counts[rank], type, got, 1, counts, places, type, 2);
          if (rank == 2) {
            assertThat(got).isEqualTo(kind.array(9, 20, 21, 0));
          }
          world.Allgather(own, 3, 1, type, got, 1, 1, type);
          assertThat(got).isEqualTo(kind.array(9, 2, 12, 22));
          world.Allgatherv(own, 2, counts[rank], type, got, 1, counts, places, type);
          assertThat(got).isEqualTo(kind.array(9, 21, 22, 1));
          world.Alltoall(own, 1, 1, type, got, 1, 1, type);
          assertThat(got).isEqualTo(kind.array(9, rank, 10 + rank, 20 + rank));
          world.Alltoallv(
              own,
              1,
              ints(1, 1, 1),
              ints(2, 1, 0),
              type,
              got,
              1,
              ints(1, 1, 1),
              ints(2, 1, 0),
              type);
          assertThat(got).isEqualTo(kind.array(9, 22 - rank, 12 - rank, 2 - rank));

          got = kind.array(9, 9, 9);
          world.Scatter(rank == 1 ? own : null, 1, 1, type, got, 1, 1, type, 1);
          assertThat(got).isEqualTo(kind.array(9, 10 + rank, 9));
          world.Scatterv(own, 1, counts, places, type, got, 1, counts[rank], type, 2);
          assertThat(got)
              .isEqualTo(
                  List.of(kind.array(9, 22, 9), kind.array(9, 11, 9), kind.array(9, 20, 21))
                      .get(rank));
        });
  }

  @ParameterizedTest
  @EnumSource
  void aUsersOperatorTakesItsOperandsInRankOrder(Kind kind) throws Exception {
    Op digits =
        new Op(
            new User_function() {
              @Override
              public void Call(
                  Object in, int inAt, Object inOut, int inOutAt, int count, Datatype type) {
                assertThat(type).isSameAs(kind.type);
                for (int i = 0; i < count; i++) {
                  Array.set(
                      inOut,
                      inOutAt + i,
                      Integer.valueOf(
                          Array.get(in, inAt + i) + "" + Array.get(inOut, inOutAt + i)));
                }
              }
            },
            false);
    run(
        3,
        (world, rank) -> {
          Object own = kind.array(0, 1 + rank, 4 + rank, 7 + rank);
          Object got = kind.array(0, 0, 0);
          world.Reduce(own, 1, got, 1, 2, kind.type, digits, 2);
          assertThat(got).isEqualTo(rank == 2 ? kind.array(0, 123, 456) : kind.array(0, 0, 0));
          world.Allreduce(own, 2, got, 1, 2, kind.type, digits);
          assertThat(got).isEqualTo(kind.array(0, 456, 789));
          world.Scan(own, 1, got, 2, 1, kind.type, digits);
          assertThat(got).isEqualTo(kind.array(0, 456, ints(1, 12, 123)[rank]));
          world.Reduce_scatter(own, 1, got, 2, ints(1, 1, 1), kind.type, digits);
          assertThat(got).isEqualTo(kind.array(0, 456, ints(123, 456, 789)[rank]));
        });
  }

  @Test
  void bytesHaveASignAndPairsLieInPlainArrays() throws Exception {
    run(
        3,
        (world, rank) -> {
          byte[] bytes = {(byte) (100 * rank - 100), 0, 0};
          world.Allreduce(bytes, 0, bytes, 1, 1, MPI.BYTE, MPI.MAX);
          world.Allreduce(bytes, 0, bytes, 2, 1, MPI.BYTE, MPI.MIN);
          assertThat(bytes).endsWith(100, -100);

          Map<Datatype, Class<?>> pairs =
              Map.of(
                  MPI.SHORT2,
                  short.class,
                  MPI.INT2,
                  int.class,
                  MPI.LONG2,
                  long.class,
                  MPI.FLOAT2,
                  float.class,
                  MPI.DOUBLE2,
                  double.class);
          for (Datatype type : List.of(MPI.SHORT2, MPI.INT2, MPI.LONG2, MPI.FLOAT2, MPI.DOUBLE2)) {
            Object data = Array.newInstance(pairs.get(type), 7);
            Array.setShort(data, 1, (short) (rank == 0 ? -5 : 3));
            Array.setShort(data, 2, (short) (9 - rank));
            world.Allreduce(data, 1, data, 3, 1, type, MPI.MAXLOC);
            world.Allreduce(data, 1, data, 5, 1, type, MPI.MINLOC);
            assertThat(IntStream.range(3, 7).mapToDouble(i -> Array.getDouble(data, i)))
                .containsExactly(3.0, 7.0, -5.0, 9.0);
          }
        });
  }

  @Test
  void oneRanksObjectThatCannotBeSerializedFailsTheCollectiveOnAll() throws Exception {
    run(
        3,
        (world, rank) -> {
          Object[] own = {rank == 1 ? Optional.empty() : "fine"};
          assertFails(
              () -> world.Gather(own, 0, 1, MPI.OBJECT, new Object[3], 0, 1, MPI.OBJECT, 0),
              "java.util.Optional");
          assertFails(
              () -> world.Allreduce(own, 0, own, 0, 1, MPI.OBJECT, MPI.SUM),
              "does not apply to objects");
          world.Barrier();
        });
  }
}
