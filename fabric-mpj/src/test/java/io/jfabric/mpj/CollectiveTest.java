package io.jfabric.mpj;

import static io.jfabric.mpj.Ranks.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.jfabric.mpj.MessageTest.Kind;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import mpi.*;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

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

  private interface Function {
    void call(Object in, int inAt, Object inOut, int inOutAt, int count);
  }

  private static Op opOf(Function function) {
    return new Op(
        new User_function() {
          @Override
          public void Call(
              Object in, int inAt, Object inOut, int inOutAt, int count, Datatype type) {
            function.call(in, inAt, inOut, inOutAt, count);
          }
        },
        true);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 5, 8})
  void aUsersFunctionGetsWholeOperands(int ranks) throws Exception {
    Op lowest =
        opOf(
            (in, inAt, inOut, inOutAt, count) -> {
              int[] merged =
                  IntStream.concat(
                          Arrays.stream((int[]) in, inAt, inAt + count),
                          Arrays.stream((int[]) inOut, inOutAt, inOutAt + count))
                      .sorted()
                      .toArray();
              System.arraycopy(merged, 0, inOut, inOutAt, count);
            });
    int count = 50_000;
    run(
        ranks,
        (world, rank) -> {
          int[] own = IntStream.range(0, count).toArray();
          int[] got = new int[count];
          world.Allreduce(own, 0, got, 0, count, MPI.INT, lowest);
          assertThat(IntStream.range(0, count).allMatch(i -> got[i] == i / ranks)).isTrue();
          world.Scan(own, 0, got, 0, count, MPI.INT, lowest);
          assertThat(IntStream.range(0, count).allMatch(i -> got[i] == i / (rank + 1))).isTrue();
          for (int root = 0; root < ranks; root++) {
            Arrays.fill(got, -1);
            world.Reduce(own, 0, got, 0, count, MPI.INT, lowest, root);
            if (rank == root) {
              assertThat(IntStream.range(0, count).allMatch(i -> got[i] == i / ranks)).isTrue();
            }
          }
        });
  }

  @Test
  void operandsMayReachBackFromTheirOffset() throws Exception {
    Op sum =
        opOf(
            (in, inAt, inOut, inOutAt, _) -> {
              for (int place : ints(0, -2)) {
                ((int[]) inOut)[inOutAt + place] += ((int[]) in)[inAt + place];
              }
            });
    run(
        3,
        (world, rank) -> {
          int[] got = new int[3];
          world.Allreduce(ints(1, 5, 2), 2, got, 2, 1, Datatype.Vector(2, 1, -2, MPI.INT), sum);
          assertThat(got).containsExactly(3, 0, 6);
          byte[] bytes = {(byte) rank, 9, (byte) -rank};
          world.Allreduce(bytes, 2, bytes, 2, 1, Datatype.Vector(2, 1, -2, MPI.BYTE), MPI.MAX);
          assertThat(bytes).containsExactly(2, 9, 0);
          int[] pairs = {rank, rank, -rank, rank};
          Datatype backwards = Datatype.Vector(2, 1, -1, MPI.INT2);
          world.Allreduce(pairs, 2, pairs, 2, 1, backwards, MPI.MINLOC);
          assertThat(pairs).containsExactly(0, 0, -2, 2);
        });
  }

  @ParameterizedTest
  @EnumSource
  void aReductionOfNothingCallsNoFunction(Kind kind) throws Exception {
    Op never = opOf((_, _, _, _, _) -> fail("the function was called"));
    run(
        3,
        (world, _) -> {
          Object got = kind.array(9);
          world.Allreduce(kind.array(1), 0, got, 0, 0, kind.type, never);
          world.Reduce_scatter(kind.array(1), 0, got, 0, new int[3], kind.type, never);
          assertThat(got).isEqualTo(kind.array(9));
        });
  }

  @ParameterizedTest
  @EnumSource
  void aMissingArrayOrCountIsAnError(Kind kind) throws Exception {
    Op any = opOf((_, _, _, _, _) -> {});
    run(
        1,
        (world, _) -> {
          Object one = kind.array(1);
          Datatype type = kind.type;
          assertFails(() -> world.Allreduce(null, 0, one, 0, 1, type, any), "MPI_ERR_BUFFER");
          assertFails(() -> world.Gather(null, 0, 1, type, one, 0, 1, type, 0), "MPI_ERR_BUFFER");
          assertFails(() -> world.Scatter(one, 0, 1, type, null, 0, 1, type, 0), "MPI_ERR_BUFFER");
          assertFails(
              () -> world.Gatherv(one, 0, 1, type, one, 0, ints(1), null, type, 0), "MPI_ERR_ARG");
          assertFails(
              () -> world.Scatterv(one, 0, ints(), ints(0), type, one, 0, 1, type, 0),
              "MPI_ERR_ARG");
          assertFails(() -> world.Reduce_scatter(one, 0, one, 0, ints(), type, any), "MPI_ERR_ARG");
        });
  }
}
