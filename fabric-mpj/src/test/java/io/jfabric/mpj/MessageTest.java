package io.jfabric.mpj;

import static io.jfabric.mpj.Ranks.*;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.sim.Fault;
import io.jfabric.sim.Simulation;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import mpi.*;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class MessageTest {
  /** The same calls take primitives and objects. */
  enum Kind {
    INTS(MPI.INT),
    OBJECTS(MPI.OBJECT);

    @SuppressWarnings("ImmutableEnumChecker") // A predefined type never changes.
    final Datatype type;

    Kind(Datatype type) {
      this.type = type;
    }

    Object array(int... values) {
      return this == INTS ? values : Arrays.stream(values).boxed().toArray(Integer[]::new);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 1000, 20_000})
  void aSendThatHasStartedIsNotChangedByItsArray(int count) throws Exception {
    int sends = 300;
    run(
        2,
        (world, rank) -> {
          int[] data = new int[1 + count];
          if (rank == 1) {
            world.Barrier();
            for (int i = 0; i < sends; i++) {
              world.Recv(data, 0, count, MPI.INT, 0, 0);
              assertThat(ints(data[0], data[count - 1])).containsOnly(i);
            }
            return;
          }
          Request[] requests = new Request[sends];
          for (int i = 0; i < sends; i++) {
            Arrays.fill(data, 1, data.length, i);
            requests[i] =
                switch (i % 5) {
                  case 0 -> world.Isend(data, 1, count, MPI.INT, 1, 0);
                  case 1 -> world.Issend(data, 1, count, MPI.INT, 1, 0);
                  case 2 -> world.Irsend(data, 1, count, MPI.INT, 1, 0);
                  case 3 -> world.Send_init(data, 1, count, MPI.INT, 1, 0);
                  default -> world.Ssend_init(data, 1, count, MPI.INT, 1, 0);
                };
            if (requests[i] instanceof Prequest persistent) {
              persistent.Start();
            }
          }
          Arrays.fill(data, -1);
          world.Barrier();
          Request.Waitall(requests);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 1000, 20_000})
  void aReceiveLeavesItsArrayAloneUntilItIsCompleted(int count) throws Exception {
    run(
        2,
        (world, rank) -> {
          int[] data = new int[count + 2];
          Prequest persistent = world.Recv_init(data, 1, count + 1, MPI.INT, 1 - rank, 0);
          for (int round = 0; round < 4; round++) {
            Arrays.fill(data, rank);
            Request receive = persistent;
            if (round % 2 == 0) {
              receive = world.Irecv(data, 1, count + 1, MPI.INT, 1 - rank, 0);
            } else {
              persistent.Start();
            }
            world.Ssend(data, 0, count, MPI.INT, 1 - rank, 0);
            world.Barrier();
            assertThat(data).containsOnly(rank);
            assertThat(receive.Wait().count).isEqualTo(count);
            assertThat(ints(data[0], data[1], data[count], data[count + 1]))
                .containsExactly(rank, 1 - rank, 1 - rank, rank);
          }
        });
  }

  @ParameterizedTest
  @EnumSource
  void everyModeSendsFromAnOffsetToAnOffset(Kind kind) throws Exception {
    run(
        2,
        (world, rank) -> {
          Datatype type = kind.type;
          if (rank == 1) {
            for (int tag = 0; tag < 12; tag++) {
              Object got = kind.array(0, 0, 0, 0, 0);
              Status status = world.Recv(got, 2, 3, type, MPI.ANY_SOURCE, MPI.ANY_TAG);
              assertThat(got).isEqualTo(kind.array(0, 0, 2, 3, 0));
              assertThat(
                      ints(
                          status.source,
                          status.tag,
                          status.count,
                          status.numEls,
                          status.Get_count(type)))
                  .containsExactly(0, tag, 2, 2, 2);
            }
            return;
          }
          Object sent = kind.array(1, 2, 3);
          MPI.Buffer_attach(ByteBuffer.allocate(100));
          world.Send(sent, 1, 2, type, 1, 0);
          world.Ssend(sent, 1, 2, type, 1, 1);
          world.Bsend(sent, 1, 2, type, 1, 2);
          world.Rsend(sent, 1, 2, type, 1, 3);
          Request[] started = {
            world.Isend(sent, 1, 2, type, 1, 4),
            world.Issend(sent, 1, 2, type, 1, 5),
            world.Ibsend(sent, 1, 2, type, 1, 6),
            world.Irsend(sent, 1, 2, type, 1, 7)
          };
          Prequest[] persistent = {
            world.Send_init(sent, 1, 2, type, 1, 8),
            world.Ssend_init(sent, 1, 2, type, 1, 9),
            world.Bsend_init(sent, 1, 2, type, 1, 10),
            world.Rsend_init(sent, 1, 2, type, 1, 11)
          };
          Prequest.Startall(persistent);
          Request.Waitall(started);
          Request.Waitall(persistent);
          MPI.Buffer_detach();
          assertThat(started).allMatch(Request::Is_null);
          assertThat(persistent).noneMatch(Request::Is_null);
        });
  }

  @ParameterizedTest
  @EnumSource
  void aProbeCountsItemsAndANegativeTagIsATag(Kind kind) throws Exception {
    run(
        2,
        (world, rank) -> {
          assertThat(world.Iprobe(1 - rank, 5)).isNull();
          world.Send(kind.array(1, 2, 3), 0, 3, kind.type, 1 - rank, -1);
          Status status = world.Probe(MPI.ANY_SOURCE, MPI.ANY_TAG);
          Datatype two = Datatype.Contiguous(2, kind.type);
          assertThat(
                  ints(
                      status.tag,
                      status.Get_count(kind.type),
                      status.Get_count(two),
                      status.Get_elements(two)))
              .containsExactly(-1, 3, MPI.UNDEFINED, 3);
          assertThat(world.Recv(kind.array(0, 0, 0), 0, 1000, kind.type, 1 - rank, -1).count)
              .as("a count beyond the array")
              .isEqualTo(3);

          int limit = (Integer) world.Attr_get(MPI.TAG_UB);
          assertFails(
              () -> world.Send(kind.array(), 0, 0, kind.type, 0, limit + 1),
              "MPI_ERR_TAG",
              "" + limit);
          assertFails(() -> world.Send(kind.array(), 0, 0, kind.type, -1, 0), "no rank -1");
          assertFails(
              () -> world.Send(kind.array(), 0, 0, kind.type, 0, MPI.ANY_TAG),
              "MPI_ERR_TAG",
              "ANY_TAG");
          assertFails(() -> world.Send(kind.array(1, 2), 1, 2, kind.type, 0, 0), "MPI_ERR_COUNT");
          assertThat(
                  world.Sendrecv(
                          null,
                          0,
                          1,
                          kind.type,
                          MPI.PROC_NULL,
                          0,
                          null,
                          0,
                          1,
                          kind.type,
                          MPI.PROC_NULL,
                          0)
                      .source)
              .isEqualTo(MPI.PROC_NULL);

          Object both = kind.array(rank, rank, 9);
          world.Sendrecv_replace(both, 1, 1, kind.type, 1 - rank, limit, 1 - rank, limit);
          assertThat(both).isEqualTo(kind.array(rank, 1 - rank, 9));
          assertFails(
              () ->
                  world.Sendrecv(
                      both, 0, 2, kind.type, 1 - rank, 0, both, 0, 1, kind.type, 1 - rank, 0),
              "MPI_ERR_TRUNCATE");
        });
  }

  @ParameterizedTest
  @EnumSource
  void requestsAreTestedWaitedForAndCancelled(Kind kind) throws Exception {
    run(
        1,
        (world, _) -> {
          Object got = kind.array(0, 0, 0, 0);
          Prequest again = world.Recv_init(got, 2, 2, kind.type, 0, 2);
          Request[] requests = {
            null,
            world.Irecv(got, 0, 1, kind.type, 0, 0),
            world.Irecv(got, 1, 1, kind.type, 0, 1),
            again
          };
          again.Start();
          assertThat(
                  new Object[] {again.Test(), Request.Testany(requests), Request.Testall(requests)})
              .containsOnlyNulls();
          assertThat(Request.Testsome(requests)).isEmpty();

          world.Send(kind.array(7, 8), 0, 2, kind.type, 0, 2);
          Status any = Request.Waitany(requests);
          world.Send(kind.array(6), 0, 1, kind.type, 0, 1);
          Status some = Request.Waitsome(requests)[0];
          assertThat(ints(any.index, any.count, some.index, some.count))
              .containsExactly(3, 2, 2, 1);
          requests[1].Cancel();
          assertThat(Request.Waitall(requests)[1].Test_cancelled()).isTrue();
          assertThat(got).isEqualTo(kind.array(0, 6, 7, 8));
          assertThat(Request.Waitany(requests).index).isEqualTo(MPI.UNDEFINED);
          assertThat(again.Wait().source).isEqualTo(MPI.ANY_SOURCE);
        });
  }

  @ParameterizedTest
  @EnumSource
  void derivedTypesCountElements(Kind kind) throws Exception {
    run(
        1,
        (world, _) -> {
          Datatype two = Datatype.Contiguous(2, kind.type);
          Datatype marked =
              Datatype.Struct(
                  ints(1, 1, 1), ints(-1, 0, 2), new Datatype[] {MPI.LB, kind.type, MPI.UB});
          assertThat(ints(marked.Lb(), marked.Ub(), marked.Extent(), marked.Size()))
              .containsExactly(-1, 2, 3, 1);
          Map<Datatype, int[]> picks =
              Map.of(
                  Datatype.Vector(2, 1, 2, two), ints(2, 3, 6, 7),
                  Datatype.Hvector(2, 1, 3, two), ints(2, 3, 5, 6),
                  Datatype.Vector(3, 1, -1, kind.type), ints(2, 1, 0),
                  Datatype.Indexed(ints(1, 1), ints(2, 0), two), ints(6, 7, 2, 3),
                  Datatype.Hindexed(ints(1, 1), ints(3, 0), two), ints(5, 6, 2, 3),
                  Datatype.Struct(ints(1, 2), ints(0, 4), new Datatype[] {two, kind.type}),
                      ints(2, 3, 6, 7),
                  Datatype.Struct(
                          ints(2), ints(0), new Datatype[] {Datatype.Contiguous(1, marked)}),
                      ints(2, 5));
          picks.forEach(
              (type, expected) -> {
                type.Commit();
                Object got = kind.array(new int[expected.length]);
                world.Sendrecv(
                    kind.array(0, 1, 2, 3, 4, 5, 6, 7),
                    2,
                    1,
                    type,
                    0,
                    0,
                    got,
                    0,
                    expected.length,
                    kind.type,
                    0,
                    0);
                assertThat(got).isEqualTo(kind.array(expected));
              });
          assertFails(
              () -> Datatype.Struct(ints(1, 1), ints(0, 1), new Datatype[] {kind.type, MPI.BYTE}),
              "cannot mix");
        });
  }

  @Test
  void packedBytesHoldPrimitivesAndObjects() throws Exception {
    run(
        1,
        (world, _) -> {
          byte[] packed = new byte[200];
          int end = world.Pack(new boolean[] {false, true, true}, 1, 2, MPI.BOOLEAN, packed, 0);
          assertThat(end).isEqualTo(world.Pack_size(2, MPI.BOOLEAN));
          end = world.Pack(new String[] {"a", "b"}, 1, 1, MPI.OBJECT, packed, end);
          world.Sendrecv_replace(packed, 0, end, MPI.PACKED, 0, 0, 0, 0);

          boolean[] flags = new boolean[4];
          String[] texts = new String[1];
          assertThat(
                  world.Unpack(
                      packed,
                      world.Unpack(packed, 0, flags, 2, 2, MPI.BOOLEAN),
                      texts,
                      0,
                      1,
                      MPI.OBJECT))
              .isEqualTo(end);
          assertThat(flags).containsExactly(false, false, true, true);
          assertThat(texts).containsExactly("b");
          assertFails(() -> world.Pack(texts, 0, 1, MPI.OBJECT, packed, 190), "MPI_ERR_TRUNCATE");
        });
  }

  @Test
  void longRowsCrossWhileBothRanksWaitForTheirSends() throws Exception {
    run(
        2,
        (world, rank) -> {
          double[][] rows = new double[4][50_000];
          rows[1][49_999] = rank + 1;
          Request receive = world.Irecv(rows, 2, 2, MPI.OBJECT, 1 - rank, 0);
          world.Send(rows, 0, 2, MPI.OBJECT, 1 - rank, 0);
          receive.Wait();
          assertThat(rows[3][49_999]).isEqualTo(2 - rank);
        });
  }

  @Test
  void aWildcardReceiveOfObjectsFailsWhenARankIsLost() throws Exception {
    run(
        2,
        (world, rank) -> {
          world.Barrier();
          if (rank == 0) {
            Request receive = world.Irecv(new Object[1], 0, 1, MPI.OBJECT, MPI.ANY_SOURCE, 0);
            Simulation.current().orElseThrow().inject(Fault.kill(1));
            assertFails(receive::Wait, "MPI_ERR_PROC_ABORTED", "rank 1");
          } else {
            world.Probe(0, 0);
          }
        });
  }

  @Test
  void anEmptyMessageHasNoType() throws Exception {
    run(
        1,
        (world, _) -> {
          for (Kind sent : Kind.values()) {
            for (Kind received : Kind.values()) {
              Request send = world.Issend(sent.array(), 0, 0, sent.type, 0, 7);
              assertThat(world.Probe(0, 7).Get_count(received.type)).isZero();
              Object got = received.array(9, 9, 9, 9);
              Status status = world.Recv(got, 0, 4, received.type, 0, MPI.ANY_TAG);
              send.Wait();
              assertThat(ints(status.tag, status.count)).containsExactly(7, 0);
              assertThat(got).isEqualTo(received.array(9, 9, 9, 9));
            }
          }
        });
  }

  @ParameterizedTest
  @EnumSource
  void aReceiveOfAnyTypeMayCountBeyondItsArray(Kind kind) throws Exception {
    run(
        1,
        (world, _) -> {
          Datatype type = kind.type;
          Datatype spaced = Datatype.Vector(2, 1, 2, type);
          Object sent = kind.array(1, 2, 3, 4, 5, 6);
          Object got = kind.array(0, 0, 0, 0, 0, 0, 0);
          assertThat(world.Sendrecv(sent, 0, 4, type, 0, 0, got, 1, 99, spaced, 0, 0).count)
              .isEqualTo(2);
          assertThat(got).isEqualTo(kind.array(0, 1, 0, 2, 3, 0, 4));
          assertThat(world.Sendrecv(sent, 0, 0, type, 0, 0, got, 7, 99, type, 0, 0).count).isZero();
          assertFails(
              () -> world.Sendrecv(sent, 0, 6, type, 0, 0, got, 1, 99, spaced, 0, 0),
              "MPI_ERR_TRUNCATE");
          Object part = kind.array(0, 0);
          world.Scatterv(sent, 0, ints(2), ints(3), type, part, 0, 6, type, 0);
          assertThat(part).isEqualTo(kind.array(4, 5));
        });
  }

  @ParameterizedTest
  @EnumSource
  void anOffsetMattersOnlyWhereItsArrayIsUsed(Kind kind) throws Exception {
    run(
        2,
        (world, rank) -> {
          Object own = kind.array(rank);
          int nobody = MPI.PROC_NULL;
          world.Sendrecv(own, -4, 1, kind.type, nobody, 0, own, -4, 1, kind.type, nobody, 0);
          Object all = kind.array(9, 9);
          world.Gather(own, 0, 1, kind.type, all, -rank, 1, kind.type, 0);
          assertThat(all).isEqualTo(rank == 0 ? kind.array(0, 1) : kind.array(9, 9));
          assertFails(() -> world.Send(own, -4, 1, kind.type, 0, 0), "-4");
        });
  }

  @Test
  void aMessageThatEndsInsideAnElementHasNoCount() throws Exception {
    run(
        1,
        (world, _) -> {
          Status status = world.Sendrecv_replace(new byte[6], 0, 6, MPI.BYTE, 0, 0, 0, 0);
          assertThat(ints(status.Get_count(MPI.INT), status.Get_elements(MPI.INT)))
              .containsOnly(MPI.UNDEFINED);
          assertThat(status.Get_count(MPI.SHORT)).isEqualTo(3);
        });
  }

  @Test
  void aStructTakesItsBoundsOnlyFromDataAndMarkers() {
    Datatype empty = Datatype.Contiguous(0, MPI.INT);
    Datatype struct =
        Datatype.Struct(
            ints(1, 2, 1), ints(-9, 3, 50, 0), new Datatype[] {empty, MPI.INT, empty, null});
    assertThat(ints(struct.Lb(), struct.Ub())).containsExactly(3, 5);
  }

  @Test
  void aCompletedRequestMayBeCancelled() throws Exception {
    run(
        1,
        (world, _) -> {
          Request receive = world.Irecv(new int[1], 0, 1, MPI.INT, 0, 0);
          world.Send(ints(1), 0, 1, MPI.INT, 0, 0);
          receive.Wait();
          receive.Cancel();
          assertThat(receive.Wait().Test_cancelled()).isFalse();
        });
  }

  @Test
  void aSecondAttachedBufferAddsItsRoom() throws Exception {
    run(
        1,
        (world, _) -> {
          int[] data = new int[20_000];
          for (int tag = 0; tag < 2; tag++) {
            MPI.Buffer_attach(ByteBuffer.allocate(world.Pack_size(data.length, MPI.INT)));
            world.Bsend(data, 0, data.length, MPI.INT, 0, tag);
          }
          for (int tag = 0; tag < 2; tag++) {
            assertThat(world.Recv(data, 0, data.length, MPI.INT, 0, tag).count)
                .isEqualTo(data.length);
          }
          MPI.Buffer_detach();
          assertFails(() -> world.Bsend(data, 0, data.length, MPI.INT, 0, 0), "MPI_ERR_BUFFER");
        });
  }

  @Test
  void packSizeSizesABufferForBufferedObjects() throws Exception {
    run(
        1,
        (world, _) -> {
          int bytes = world.Pack_size(1, MPI.OBJECT) + MPI.BSEND_OVERHEAD;
          MPI.Buffer_attach(ByteBuffer.allocate(bytes));
          double[][] rows = {new double[20_000], null};
          world.Bsend(rows, 0, 1, MPI.OBJECT, 0, 0);
          world.Recv(rows, 1, 1, MPI.OBJECT, 0, 0);
          assertThat(rows[1]).hasSize(20_000);
          assertFails(
              () -> world.Pack(rows, 0, 1, MPI.OBJECT, new byte[bytes], 0),
              "MPI_ERR_TRUNCATE",
              "depends on the objects");
        });
  }
}
