package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.assertFails;
import static io.jfabric.mpi.Ranks.committed;
import static io.jfabric.mpi.Ranks.contentOf;
import static io.jfabric.mpi.Ranks.ints;
import static io.jfabric.mpi.Ranks.run;
import static io.jfabric.mpi.Ranks.runReturningErrors;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Datatype;
import mpi.DoubleComplex;
import mpi.FloatComplex;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.UserFunction;
import mpi.Win;
import org.junit.jupiter.api.Test;

/** What programs lean on in Open MPI's bindings, beyond the standard. */
class OpenMpiHabitsTest {
  @Test
  void anyArrayGoesWithAnyDatatypeAsRawBytes() throws Exception {
    run(
        2,
        (world, rank) -> {
          for (int count : ints(2, 50_000)) {
            int[] sent = IntStream.range(0, count).map(i -> 0x01020304 * i + rank).toArray();
            byte[] raw = new byte[4 * count + 1];
            world.sendRecv(
                sent,
                4 * count,
                MPI.BYTE,
                1 - rank,
                0,
                MPI.slice(raw, 1),
                count,
                MPI.INT,
                1 - rank,
                0);
            assertThat(MPI.slice(raw, 1).getInt(4)).isEqualTo(0x01020304 + 1 - rank);

            long[] sums = new long[count / 2];
            world.allReduce(MPI.slice(raw, 1), sums, count, MPI.INT, MPI.SUM);
            assertThat(MemorySegment.ofArray(sums).get(ValueLayout.JAVA_INT, 4))
                .isEqualTo(2 * 0x01020304 + 1);
          }
          long[] memory = {40};
          Win window = new Win(memory, 1, 1, MPI.INFO_NULL, world);
          window.fence(0);
          window.accumulate(
              MPI.slice(new byte[8], 0).putLong(0, 2).array(),
              1,
              MPI.LONG,
              1 - rank,
              0,
              1,
              MPI.LONG,
              MPI.SUM);
          window.fence(0);
          assertThat(memory).containsExactly(42);
          window.free();
        });
  }

  @Test
  void aSmallBufferedSendNeedsNoBuffer() throws Exception {
    run(
        2,
        (world, rank) -> {
          int[] data = new int[1024];
          data[1023] = rank;
          world.bSend(data, data.length, MPI.INT, 1 - rank, 0);
          world.recv(data, data.length, MPI.INT, 1 - rank, 0);
          assertThat(data[1023]).isEqualTo(1 - rank);
        });
  }

  @Test
  void aNegativeStrideReachesBackIntoASlicesParentAndNoFurther() throws Exception {
    runReturningErrors(
        2,
        (world, rank) -> {
          Datatype backwards = committed(Datatype.createVector(3, 1, -2, MPI.INT));
          IntBuffer own =
              ByteBuffer.allocateDirect(24).order(ByteOrder.nativeOrder()).asIntBuffer();
          for (IntBuffer parent : List.of(IntBuffer.allocate(6), MPI.newIntBuffer(6), own)) {
            parent.put(0, ints(0, 1, 2, 3, 4, 5));
            IntBuffer slice = MPI.slice(MPI.slice(parent, 3), 1);
            int[] got = new int[3];
            world.sendRecv(slice, 1, backwards, 1 - rank, 0, got, 3, MPI.INT, 1 - rank, 0);
            assertThat(got).containsExactly(4, 2, 0);

            world.bcast(
                rank == 0 ? ints(7, 8, 9) : slice,
                rank == 0 ? 3 : 1,
                rank == 0 ? MPI.INT : backwards,
                0);
            assertThat(contentOf(parent))
                .isEqualTo(rank == 0 ? ints(0, 1, 2, 3, 4, 5) : ints(9, 1, 8, 3, 7, 5));
            assertFails(MPI.ERR_COUNT, () -> world.send(MPI.slice(parent, 3), 1, backwards, 0, 0));
          }
        });
  }

  @Test
  void bytesAreComparedWithoutASign() throws Exception {
    run(
        2,
        (world, rank) -> {
          byte[] own = {(byte) (rank == 0 ? 200 : 100)};
          byte[] result = new byte[1];
          world.allReduce(own, result, 1, MPI.BYTE, MPI.MAX);
          assertThat(result).containsExactly(200);

          byte[] memory = own.clone();
          Win window = new Win(memory, 1, 1, MPI.INFO_NULL, world);
          window.fence(0);
          window.accumulate(own, 1, MPI.BYTE, 1 - rank, 0, 1, MPI.BYTE, MPI.MIN);
          window.fence(0);
          assertThat(memory).containsExactly(100);
          window.free();
        });
  }

  @Test
  void aNullDatatypeMayBeFreedAndTheClocksAttributeIsABoolean() throws Exception {
    run(
        1,
        (world, rank) -> {
          Datatype type = MPI.INT.dup();
          type.free();
          type.free();
          MPI.DATATYPE_NULL.free();
          assertThat(type.isNull()).isTrue();
          assertThat(world.getAttr(MPI.WTIME_IS_GLOBAL)).isEqualTo(false);
        });
  }

  @Test
  void complexNumbersStartAtAByteBuffersPosition() {
    ByteBuffer doubles = MPI.newByteBuffer(48).putDouble(16, 1).putDouble(40, 2).position(16);
    assertThat(DoubleComplex.get(doubles).getReal()).isEqualTo(1);
    assertThat(DoubleComplex.get(doubles, 1).getImag()).isEqualTo(2);
    ByteBuffer floats = MPI.newByteBuffer(16).putFloat(12, 3).position(8);
    assertThat(FloatComplex.get(floats).getImag()).isEqualTo(3);
  }

  @Test
  void anOperatorMayPassItsDirectBuffersOn() throws Exception {
    run(
        3,
        (world, rank) -> {
          Op sum =
              new Op(
                  new UserFunction() {
                    @Override
                    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype)
                        throws MPIException {
                      assertThat(List.of(in, inOut))
                          .allMatch(buffer -> buffer.isDirect() && buffer.capacity() == 4 * count);
                      Comm.reduceLocal(in, inOut, count, datatype, MPI.SUM);
                    }
                  },
                  true);
          for (int count : ints(3, 1)) {
            int[] data = {rank, 1, 2};
            world.allReduce(data, count, MPI.INT, sum);
            assertThat(data).isEqualTo(count == 3 ? ints(3, 3, 6) : ints(3, 1, 2));
          }
        });
  }
}
