package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.assertFails;
import static io.jfabric.mpi.Ranks.committed;
import static io.jfabric.mpi.Ranks.ints;
import static io.jfabric.mpi.Ranks.run;
import static io.jfabric.mpi.Ranks.runReturningErrors;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Status;
import org.junit.jupiter.api.Test;

class DatatypeTest {
  private static int[] bounds(Datatype type) throws MPIException {
    return ints(
        type.getSize(), type.getLb(), type.getExtent(), type.getTrueLb(), type.getTrueExtent());
  }

  @Test
  void boundsFollowTheStandardAndCountElementsOfTheBaseType() throws Exception {
    run(
        1,
        (world, rank) -> {
          assertThat(bounds(MPI.DOUBLE)).containsExactly(1, 0, 1, 0, 1);
          assertThat(bounds(MPI.DOUBLE_COMPLEX)).containsExactly(2, 0, 2, 0, 2);
          assertThat(bounds(MPI.DOUBLE_INT)).containsExactly(12, 0, 16, 0, 12);
          assertThat(bounds(MPI.SHORT_INT)).containsExactly(6, 0, 8, 0, 8);
          assertThat(bounds(Datatype.createContiguous(0, MPI.INT))).containsOnly(0);
          assertThat(bounds(Datatype.createVector(3, 2, 4, MPI.INT)))
              .containsExactly(6, 0, 10, 0, 10);
          assertThat(bounds(Datatype.createHVector(3, 1, -8, MPI.INT)))
              .containsExactly(3, -4, 5, -4, 5);
          assertThat(bounds(Datatype.createIndexed(ints(1, 0, 2), ints(5, 99, 1), MPI.INT)))
              .containsExactly(3, 1, 5, 1, 5);
          assertThat(bounds(Datatype.createHIndexed(ints(1, 2), ints(20, 4), MPI.INT)))
              .containsExactly(3, 1, 5, 1, 5);
          assertThat(
                  bounds(
                      Datatype.createStruct(
                          ints(1, 1), ints(0, 8), new Datatype[] {MPI.DOUBLE, MPI.BYTE})))
              .containsExactly(9, 0, 16, 0, 9);
          Datatype resized = Datatype.createResized(MPI.INT, -4, 12);
          assertThat(bounds(Datatype.createContiguous(2, resized))).containsExactly(2, -1, 6, 0, 4);
          assertThat(
                  bounds(
                      Datatype.createStruct(
                          ints(1, 1), ints(0, 40), new Datatype[] {resized, MPI.INT})))
              .containsExactly(8, -4, 12, 0, 44);
        });
  }

  /** A datatype on ints with its model: the index of each element, and the extent. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Modelled(Datatype type, int[] indices, int extent) {
    int[] indicesOf(int... starts) {
      return Arrays.stream(starts)
          .flatMap(start -> Arrays.stream(indices).map(index -> start * extent + index))
          .toArray();
    }

    Modelled wrap(SplittableRandom random) throws MPIException {
      int count = 1 + random.nextInt(3);
      int length = 1 + random.nextInt(2);
      int stride = length + random.nextInt(2);
      int[] starts =
          IntStream.range(0, count * length).map(i -> i / length * stride + i % length).toArray();
      int span = ((count - 1) * stride + length) * extent;
      return switch (random.nextInt(4)) {
        case 0 ->
            new Modelled(
                Datatype.createContiguous(count, type),
                indicesOf(IntStream.range(0, count).toArray()),
                count * extent);
        case 1 ->
            new Modelled(
                Datatype.createVector(count, length, stride, type), indicesOf(starts), span);
        case 2 ->
            new Modelled(
                Datatype.createIndexed(ints(1, 1), ints(count, 0), type),
                indicesOf(count, 0),
                (count + 1) * extent);
        default ->
            new Modelled(
                Datatype.createResized(type, 0, 4 * (extent + count)), indices, extent + count);
      };
    }
  }

  @Test
  void nestedTypesMoveTheElementsThatTheirModelNames() throws Exception {
    run(
        1,
        (world, rank) -> {
          SplittableRandom random = new SplittableRandom(1);
          for (int round = 0; round < 200; round++) {
            Modelled model =
                new Modelled(MPI.INT, ints(0), 1).wrap(random).wrap(random).wrap(random);
            Datatype type = committed(model.type);
            int[] indices = model.indicesOf(0, 1);
            int[] packed = new int[indices.length];
            world.sendRecv(
                IntStream.range(0, 2 * model.extent).toArray(),
                2,
                type,
                0,
                0,
                packed,
                packed.length,
                MPI.INT,
                0,
                0);
            assertThat(packed).isEqualTo(indices);

            int sent = random.nextInt(packed.length + 1);
            int[] spread = new int[2 * model.extent];
            int[] expected = new int[spread.length];
            Arrays.stream(indices, 0, sent).forEach(index -> expected[index] = index);
            Status status = world.sendRecv(packed, sent, MPI.INT, 0, 0, spread, 2, type, 0, 0);
            assertThat(spread).isEqualTo(expected);
            assertThat(status.getElements(type)).isEqualTo(sent);
            assertThat(status.getCount(type))
                .isEqualTo(sent % type.getSize() == 0 ? sent / type.getSize() : MPI.UNDEFINED);
          }
        });
  }

  @Test
  void scatteringColumnsTransposesAMatrix() throws Exception {
    run(
        3,
        (world, rank) -> {
          Datatype strided = Datatype.createVector(3, 1, 3, MPI.INT);
          Datatype column = committed(Datatype.createResized(strided, 0, 4));
          strided.free();
          int[] row = new int[3];
          Request scatter =
              world.iScatter(IntStream.range(0, 9).toArray(), 1, column, row, 3, MPI.INT, 1);
          column.free();
          scatter.waitFor();
          assertThat(column.isNull()).isTrue();
          assertThat(row).containsExactly(rank, 3 + rank, 6 + rank);
        });
  }

  @Test
  void packedDataIsWhatAMessageCarries() throws Exception {
    runReturningErrors(
        1,
        (world, rank) -> {
          Datatype evens = committed(Datatype.createVector(2, 1, 2, MPI.INT));
          byte[] packed = new byte[world.packSize(1, evens) + world.packSize(1, MPI.BOOLEAN)];
          int middle = world.pack(ints(1, 2, 3), 1, evens, packed, 0);
          assertThat(world.pack(new boolean[] {true}, 1, MPI.BOOLEAN, packed, middle)).isEqualTo(9);
          int[] values = new int[3];
          world.sendRecv(packed, middle, MPI.PACKED, 0, 0, values, 2, MPI.INT, 0, 0);
          assertThat(values).containsExactly(1, 3, 0);
          boolean[] flag = new boolean[1];
          assertThat(
                  world.unpack(
                      packed, world.unpack(packed, 0, values, 1, evens), flag, 1, MPI.BOOLEAN))
              .isEqualTo(9);
          assertThat(values).containsExactly(1, 3, 3);
          assertThat(flag[0]).isTrue();
          assertFails(MPI.ERR_TRUNCATE, () -> world.pack(values, 3, MPI.INT, packed, 0));
        });
  }

  @Test
  void namesAndAttributesOfPredefinedTypesBelongToOneRank() throws Exception {
    run(
        2,
        (world, rank) -> {
          assertThat(MPI.INT.getName()).isEqualTo("MPI_INT");
          int key = Datatype.createKeyval();
          MPI.INT.setName("int of " + rank);
          MPI.INT.setAttr(key, rank);
          world.barrier();
          assertThat(MPI.INT.getName()).isEqualTo("int of " + rank);
          Datatype copy = MPI.INT.dup().clone();
          MPI.INT.deleteAttr(key);
          assertThat(MPI.INT.getAttr(key)).isNull();
          assertThat(copy.getAttr(key)).isEqualTo(rank);
          assertThat(copy.getName()).isEmpty();
          Datatype.freeKeyval(key);
        });
  }

  @Test
  void slicesShareMemoryAndLeaveTheirSourceAlone() throws Exception {
    ByteBuffer bytes = MPI.newByteBuffer(3);
    MPI.slice(bytes, 2).put(0, (byte) 1);
    assertThat(ints(bytes.get(2), bytes.position())).containsExactly(1, 0);
    assertThat(MPI.slice(new byte[4], 1).order()).isEqualTo(ByteOrder.nativeOrder());
    assertThat(MPI.slice(MPI.newCharBuffer(2).put(1, 'a'), 1).get(0))
        .isEqualTo(MPI.slice(new char[] {0, 'a'}, 1).get(0))
        .isEqualTo('a');
    assertThat(MPI.slice(MPI.newShortBuffer(2).put(1, (short) 2), 1).get(0))
        .isEqualTo(MPI.slice(new short[] {0, 2}, 1).get(0))
        .isEqualTo((short) 2);
    assertThat(MPI.slice(MPI.newIntBuffer(2).put(1, 3).limit(0), 1).get(0)).isEqualTo(3);
    assertThat(MPI.slice(MPI.newLongBuffer(2).put(1, 4), 1).get(0))
        .isEqualTo(MPI.slice(new long[] {0, 4}, 1).get(0))
        .isEqualTo(4);
    assertThat(MPI.slice(MPI.newFloatBuffer(2).put(1, 5), 1).get(0))
        .isEqualTo(MPI.slice(new float[] {0, 5}, 1).get(0))
        .isEqualTo(5);
    assertThat(MPI.slice(MPI.newDoubleBuffer(2).put(1, 6), 1).get(0))
        .isEqualTo(MPI.slice(new double[] {0, 6}, 1).get(0))
        .isEqualTo(6);
  }
}
