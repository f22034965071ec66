package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.assertFails;
import static io.jfabric.mpi.Ranks.ints;
import static io.jfabric.mpi.Ranks.run;
import static io.jfabric.mpi.Ranks.runReturningErrors;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongBinaryOperator;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Datatype;
import mpi.LongInt;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.UserFunction;
import org.junit.jupiter.api.Test;

class OperatorTest {
  private static final Map<Op, LongBinaryOperator> ARITHMETIC =
      Map.of(MPI.SUM, Long::sum, MPI.PROD, (a, b) -> a * b, MPI.MAX, Math::max, MPI.MIN, Math::min);
  private static final Map<Op, LongBinaryOperator> LOGIC =
      Map.of(
          MPI.BAND,
          (a, b) -> a & b,
          MPI.BOR,
          (a, b) -> a | b,
          MPI.BXOR,
          (a, b) -> a ^ b,
          MPI.LAND,
          (a, b) -> a != 0 && b != 0 ? 1 : 0,
          MPI.LOR,
          (a, b) -> a != 0 || b != 0 ? 1 : 0,
          MPI.LXOR,
          (a, b) -> (a != 0) != (b != 0) ? 1 : 0);

  @Test
  void everyPredefinedOperatorDoesWhatJavaDoesOnEveryPrimitive() throws Exception {
    run(
        1,
        (world, rank) -> {
          for (Map<Op, LongBinaryOperator> operators : List.of(ARITHMETIC, LOGIC)) {
            check(operators, MPI.BYTE, byte.class, value -> (byte) value);
            check(operators, MPI.CHAR, char.class, value -> (char) value);
            check(operators, MPI.SHORT, short.class, value -> (short) value);
            check(operators, MPI.INT, int.class, value -> (int) value);
            check(operators, MPI.LONG, long.class, value -> value);
          }
          check(ARITHMETIC, MPI.FLOAT, float.class, value -> (float) value);
          check(ARITHMETIC, MPI.DOUBLE, double.class, value -> (double) value);
          boolean[] flags = {true, true, false, false};
          Comm.reduceLocal(
              new boolean[] {true, false, true, false}, flags, 4, MPI.BOOLEAN, MPI.LXOR);
          assertThat(flags).containsExactly(false, true, true, false);
        });
  }

  /** MPI's bytes have no sign. */
  private static long operand(Object array, int index) {
    return array instanceof byte[] bytes
        ? Byte.toUnsignedLong(bytes[index])
        : (long) Array.getDouble(array, index);
  }

  private static void check(
      Map<Op, LongBinaryOperator> operators,
      Datatype type,
      Class<?> primitive,
      LongFunction<Object> narrow)
      throws MPIException {
    for (var operator : operators.entrySet()) {
      for (int count : ints(1, 4100)) {
        SplittableRandom random = new SplittableRandom(count);
        Object in = Array.newInstance(primitive, count);
        Object inOut = Array.newInstance(primitive, count);
        for (int i = 0; i < count; i++) {
          Array.set(in, i, narrow.apply(random.nextInt(-3, 4) * 41L));
          Array.set(inOut, i, narrow.apply(random.nextInt(-3, 4) * 37L));
        }
        double[] expected = new double[count];
        Object one = Array.newInstance(primitive, 1);
        for (int i = 0; i < count; i++) {
          Array.set(
              one,
              0,
              narrow.apply(operator.getValue().applyAsLong(operand(in, i), operand(inOut, i))));
          expected[i] = Array.getDouble(one, 0);
        }
        Comm.reduceLocal(in, inOut, count, type, operator.getKey());
        assertThat(
                IntStream.range(0, count)
                    .filter(i -> Array.getDouble(inOut, i) != expected[i])
                    .findFirst())
            .as("%s on %s", operator.getKey(), primitive)
            .isEmpty();
      }
    }
  }

  @Test
  void aFloatingPointSumIsTheSameOnEveryRankForEverySizeAndSchedule() throws Exception {
    Set<Double> results = ConcurrentHashMap.newKeySet();
    run(
        11,
        (world, rank) -> {
          for (int count : ints(1, 5000)) {
            double[] values = new double[count];
            Arrays.fill(values, Math.pow(-7.3, rank) / 3);
            double[] atRoot = new double[count];
            world.reduce(values, atRoot, count, MPI.DOUBLE, MPI.SUM, 2);
            world.allReduce(values, count, MPI.DOUBLE, MPI.SUM);
            Arrays.stream(rank == 2 ? atRoot : values).forEach(results::add);
          }
        });
    assertThat(results).hasSize(1);
  }

  @Test
  void aUserFunctionSeesItsDatatypesLayoutAndTakesOperandsInRankOrder() throws Exception {
    run(
        6,
        (world, rank) -> {
          UserFunction appendDigits =
              new UserFunction() {
                @Override
                public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype)
                    throws MPIException {
                  for (int i = 0; i < count; i++) {
                    LongInt.Data left = MPI.longInt.getData(in, i);
                    LongInt.Data right = MPI.longInt.getData(inOut, i);
                    right.putValue(
                        left.getValue() * Math.powExact(10L, right.getIndex()) + right.getValue());
                    right.putIndex(left.getIndex() + right.getIndex());
                  }
                }
              };
          Op op = new Op(appendDigits, false);
          byte[] pairs = new byte[32];
          LongInt.Data second = MPI.longInt.getData(pairs, 1);
          second.putValue(rank + 1);
          second.putIndex(1);
          world.allReduce(pairs, 2, MPI.LONG_INT, op);
          assertThat(second.getValue()).isEqualTo(123_456);
          assertThat(op.isCommutative()).isFalse();
          assertThat(MPI.SUM.isCommutative()).isTrue();
          op.free();
          assertThat(op.isNull()).isTrue();
        });
  }

  @Test
  void aUserFunctionThatThrowsFailsTheReduction() throws Exception {
    runReturningErrors(
        2,
        (world, rank) -> {
          UserFunction unwritten = new UserFunction() {};
          assertFails(
              MPI.ERR_OP, () -> world.allReduce(ints(1), 1, MPI.INT, new Op(unwritten, true)));
          assertThatThrownBy(() -> unwritten.call(ints(1), ints(1), 1, MPI.INT))
              .hasMessageContaining("must override");
          assertThatThrownBy(
                  () -> unwritten.call(MPI.newByteBuffer(4), MPI.newByteBuffer(4), 1, MPI.INT))
              .hasMessageContaining("must override");
        });
  }
}
