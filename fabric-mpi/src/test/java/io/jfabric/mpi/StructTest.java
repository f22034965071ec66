package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.ints;
import static io.jfabric.mpi.Ranks.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.stream.IntStream;
import mpi.DoubleComplex;
import mpi.DoubleInt;
import mpi.FloatComplex;
import mpi.FloatInt;
import mpi.Int2;
import mpi.LongInt;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.ShortInt;
import mpi.Struct;
import org.junit.jupiter.api.Test;

class StructTest {
  private static final class Sample extends Struct {
    final int oneByte = addByte();
    final int bytes = addByte(2);
    final int oneChar = addChar();
    final int chars = addChar(2);
    final int oneShort = addShort();
    final int shorts = addShort(2);
    final int oneInt = setOffset(20).addInt();
    final int ints = addInt(2);
    final int oneLong = addLong();
    final int longs = addLong(2);
    final int oneFloat = addFloat();
    final int floats = addFloat(2);
    final int oneDouble = addDouble();
    final int doubles = addDouble(2);
    final int onePair = addStruct(MPI.int2);
    final int pairs = addStruct(MPI.int2, 2);
    final int oneComplex = addData(MPI.FLOAT_COMPLEX);
    final int complexes = addData(MPI.FLOAT_COMPLEX, 2);

    Sample() throws MPIException {}

    @Override
    protected Fields newData() {
      return new Fields();
    }

    final class Fields extends Struct.Data {
      void fill() throws MPIException {
        putByte(oneByte, (byte) 1);
        putByte(bytes, 1, (byte) 2);
        putChar(oneChar, (char) 3);
        putChar(chars, 1, (char) 4);
        putShort(oneShort, (short) 5);
        putShort(shorts, 1, (short) 6);
        putInt(oneInt, 7);
        putInt(ints, 1, 8);
        putLong(oneLong, 9);
        putLong(longs, 1, 10);
        putFloat(oneFloat, 11);
        putFloat(floats, 1, 12);
        putDouble(oneDouble, 13);
        putDouble(doubles, 1, 14);
        Int2.Data pair = getData(MPI.int2, onePair);
        pair.putIndex(15);
        pair = getData(MPI.int2, pairs, 1);
        pair.putValue(16);
        FloatComplex.get(getBuffer(MPI.FLOAT_COMPLEX, oneComplex)).putImag(17);
        FloatComplex.get(getBuffer(MPI.FLOAT_COMPLEX, complexes, 1)).putReal(18);
      }

      double[] values() {
        return new double[] {
          getByte(oneByte),
          getByte(bytes, 1),
          getChar(oneChar),
          getChar(chars, 1),
          getShort(oneShort),
          getShort(shorts, 1),
          getInt(oneInt),
          getInt(ints, 1),
          (double) getLong(oneLong),
          (double) getLong(longs, 1),
          getFloat(oneFloat),
          getFloat(floats, 1),
          getDouble(oneDouble),
          getDouble(doubles, 1),
          getInt(onePair, 1),
          getInt(pairs, 2),
          getFloat(oneComplex, 1),
          getFloat(complexes, 2)
        };
      }
    }
  }

  @Test
  void everyKindOfFieldTravels() throws Exception {
    run(
        2,
        (world, rank) -> {
          Sample sample = new Sample();
          assertThat(ints(sample.oneChar, sample.oneInt, sample.complexes, sample.getExtent()))
              .containsExactly(3, 20, 124, 144);
          if (rank == 0) {
            Sample.Fields second = sample.getData(new byte[2 * sample.getExtent()], 1);
            second.fill();
            world.send(second.getBuffer(), 1, sample.getType(), 1, 0);
          } else {
            byte[] array = new byte[sample.getExtent()];
            world.recv(array, 1, sample.getType(), 0, 0);
            Sample.Fields first = sample.getData(array);
            assertThat(first.values())
                .isEqualTo(IntStream.rangeClosed(1, 18).asDoubleStream().toArray());
          }
          assertThatThrownBy(sample::addInt).isInstanceOf(IllegalStateException.class);
        });
  }

  @Test
  void locationOperatorsTakeManyPairsOfAnOddSize() throws Exception {
    int count = 1500;
    run(
        2,
        (world, rank) -> {
          ByteBuffer shorts = MPI.newByteBuffer(count * MPI.shortInt.getExtent());
          ByteBuffer doubles = MPI.newByteBuffer(count * MPI.doubleInt.getExtent());
          for (int item = 0; item < count; item++) {
            int value = rank == 0 ? 1 : item % 3;
            ShortInt.Data narrow = MPI.shortInt.getData(shorts, item);
            narrow.putValue((short) value);
            narrow.putIndex(2 * item + rank);
            DoubleInt.Data wide = MPI.doubleInt.getData(doubles, item);
            wide.putValue(value);
            wide.putIndex(2 * item + rank);
          }
          world.allReduce(shorts, count, MPI.SHORT_INT, MPI.MAXLOC);
          world.allReduce(doubles, count, MPI.DOUBLE_INT, MPI.MINLOC);
          for (int item = 0; item < count; item++) {
            ShortInt.Data most = MPI.shortInt.getData(shorts, item);
            DoubleInt.Data least = MPI.doubleInt.getData(doubles, item);
            assertThat(ints(most.getValue(), most.getIndex()))
                .isEqualTo(item % 3 == 2 ? ints(2, 2 * item + 1) : ints(1, 2 * item));
            assertThat(ints((int) least.getValue(), least.getIndex()))
                .isEqualTo(item % 3 == 0 ? ints(0, 2 * item + 1) : ints(1, 2 * item));
          }
        });
  }

  @Test
  void locationOperatorsPickTheLowestIndexAmongEqualValues() throws Exception {
    run(
        5,
        (world, rank) -> {
          ByteBuffer buffer = MPI.newByteBuffer(32);
          int value = ints(3, -9, 8, -9, 8)[rank];
          for (Op op : List.of(MPI.MINLOC, MPI.MAXLOC)) {
            int[] expected = op == MPI.MINLOC ? ints(-9, 1) : ints(8, 2);
            Int2.Data ints = MPI.int2.getData(buffer);
            ints.putValue(value);
            ints.putIndex(rank);
            world.allReduce(buffer, 1, MPI.INT2, op);
            assertThat(ints(ints.getValue(), ints.getIndex())).isEqualTo(expected);
            ShortInt.Data shorts = MPI.shortInt.getData(buffer, 1);
            shorts.putValue((short) value);
            shorts.putIndex(rank);
            world.allReduce(buffer, 2, MPI.shortInt.getType(), op);
            assertThat(ints(shorts.getValue(), shorts.getIndex())).isEqualTo(expected);
            LongInt.Data longs = MPI.longInt.getData(buffer, 1);
            longs.putValue(value);
            longs.putIndex(rank);
            world.allReduce(buffer, 2, MPI.LONG_INT, op);
            assertThat(ints((int) longs.getValue(), longs.getIndex())).isEqualTo(expected);
            FloatInt.Data floats = MPI.floatInt.getData(buffer, 1);
            floats.putValue(value);
            floats.putIndex(rank);
            world.allReduce(buffer, 2, MPI.FLOAT_INT, op);
            assertThat(ints((int) floats.getValue(), floats.getIndex())).isEqualTo(expected);
            DoubleInt.Data doubles = MPI.doubleInt.getData(buffer, 1);
            doubles.putValue(value);
            doubles.putIndex(rank);
            world.allReduce(buffer, 2, MPI.DOUBLE_INT, op);
            assertThat(ints((int) doubles.getValue(), doubles.getIndex())).isEqualTo(expected);
            int[] plain = {value, rank};
            world.allReduce(plain, 1, MPI.INT2, op);
            assertThat(plain).isEqualTo(expected);
          }
        });
  }

  @Test
  void complexNumbersMultiplyAndAdd() throws Exception {
    run(
        2,
        (world, rank) -> {
          double[] wide = new double[4];
          DoubleComplex.get(wide, 1).putReal(1 + rank);
          DoubleComplex.get(wide, 1).putImag(3);
          ByteBuffer product = MPI.newByteBuffer(32);
          world.allReduce(wide, product, 2, MPI.DOUBLE_COMPLEX, MPI.PROD);
          world.allReduce(
              DoubleComplex.get(DoubleBuffer.wrap(wide), 1).getBuffer(),
              wide,
              1,
              MPI.DOUBLE_COMPLEX,
              MPI.SUM);
          assertThat(
                  new double[] {
                    DoubleComplex.get(product, 1).getReal(),
                    DoubleComplex.get(MPI.slice(product, 16)).getImag(),
                    DoubleComplex.get(wide).getReal(),
                    DoubleComplex.get(DoubleBuffer.wrap(wide)).getImag()
                  })
              .containsExactly(-7, 9, 3, 6);

          float[] narrow = {0, 0, 1 + rank, 3};
          world.allReduce(narrow, product, 2, MPI.FLOAT_COMPLEX, MPI.PROD);
          world.allReduce(
              FloatComplex.get(FloatBuffer.wrap(narrow), 1).getBuffer(),
              narrow,
              1,
              MPI.FLOAT_COMPLEX,
              MPI.SUM);
          assertThat(
                  new float[] {
                    FloatComplex.get(product, 1).getReal(),
                    FloatComplex.get(narrow, 1).getImag(),
                    FloatComplex.get(narrow).getReal(),
                    FloatComplex.get(FloatBuffer.wrap(narrow)).getImag()
                  })
              .containsExactly(-7, 3, 3, 6);
        });
  }
}
