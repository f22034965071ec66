package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.assertFails;
import static io.jfabric.mpi.Ranks.committed;
import static io.jfabric.mpi.Ranks.contentOf;
import static io.jfabric.mpi.Ranks.direct;
import static io.jfabric.mpi.Ranks.ints;
import static io.jfabric.mpi.Ranks.run;
import static io.jfabric.mpi.Ranks.runReturningErrors;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Job;
import io.jfabric.sim.Simulation;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Message;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import mpi.Win;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PointToPointTest {
  @Test
  void aSmallSendDoesNotKeepItsLargeArrayAlive() throws Exception {
    run(
        2,
        (world, rank) -> {
          if (rank == 1) {
            world.recv(new int[1], 1, MPI.INT, 0, 0);
            world.recv(new int[1], 1, MPI.INT, 0, 0);
            return;
          }
          world.send(new int[1], 1, MPI.INT, 1, 0);
          WeakReference<int[]> sent = sendStartOfLargeArray(world);
          System.gc();
          assertThat(sent.get()).isNull();
        });
  }

  private static WeakReference<int[]> sendStartOfLargeArray(Intracomm world) throws Exception {
    int[] large = new int[100_000];
    world.send(large, 1, MPI.INT, 1, 0);
    return new WeakReference<>(large);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 64, 65, 4096, 100_000})
  void everySendModeDeliversInOrder(int count) throws Exception {
    run(
        2,
        (world, rank) -> {
          int[] data = IntStream.range(0, count).toArray();
          Buffer sent = direct(data);
          if (rank == 1) {
            int[][] received = new int[12][count + 1];
            Request[] receives = new Request[12];
            for (int i = 0; i < 12; i++) {
              receives[i] = world.iRecv(received[i], count + 1, MPI.INT, 0, MPI.ANY_TAG);
            }
            world.barrier();
            Status[] statuses = Request.waitAllStatus(receives);
            for (int i = 0; i < 12; i++) {
              assertThat(statuses[i].getTag()).isEqualTo(i);
              assertThat(statuses[i].getCount(MPI.INT)).isEqualTo(count);
              assertThat(Arrays.equals(received[i], 0, count, data, 0, count)).isTrue();
            }
            return;
          }
          byte[] room = new byte[3 * (4 * count + MPI.BSEND_OVERHEAD)];
          MPI.attachBuffer(room);
          world.barrier();
          world.send(data, count, MPI.INT, 1, 0);
          world.sSend(data, count, MPI.INT, 1, 1);
          world.bSend(data, count, MPI.INT, 1, 2);
          world.rSend(data, count, MPI.INT, 1, 3);
          Request[] sends = {
            world.iSend(sent, count, MPI.INT, 1, 4),
            world.isSend(sent, count, MPI.INT, 1, 5),
            world.ibSend(sent, count, MPI.INT, 1, 6),
            world.irSend(sent, count, MPI.INT, 1, 7)
          };
          Prequest[] persistent = {
            world.sendInit(sent, count, MPI.INT, 1, 8),
            world.sSendInit(sent, count, MPI.INT, 1, 9),
            world.bSendInit(sent, count, MPI.INT, 1, 10),
            world.rSendInit(sent, count, MPI.INT, 1, 11)
          };
          Prequest.startAll(persistent);
          Request.waitAll(sends);
          Request.waitAll(persistent);
          assertThat(sends).allMatch(Request::isNull);
          assertThat(persistent).noneMatch(Request::isNull);
          assertThat(MPI.detachBuffer()).isSameAs(room);
        });
  }

  @Test
  void synchronousSendWaitsForItsReceiveAndBufferedSendDoesNot() throws Exception {
    run(
        2,
        (world, rank) -> {
          int[] large = new int[50_000];
          if (rank == 1) {
            Job.current().sleep(Duration.ofSeconds(1));
            world.recv(large, large.length, MPI.INT, 0, 0);
            world.recv(null, 0, MPI.INT, 0, 1);
            assertThat(large[7]).isEqualTo(42);
            return;
          }
          MPI.attachBuffer(new byte[200_000 + MPI.BSEND_OVERHEAD]);
          large[7] = 42;
          double start = MPI.wtime();
          world.bSend(large, large.length, MPI.INT, 1, 0);
          large[7] = 0;
          assertThat(MPI.wtime() - start).isLessThan(0.01);
          world.sSend(null, 0, MPI.INT, 1, 1);
          assertThat(MPI.wtime() - start).isBetween(0.99, 1.01);
        });
  }

  @Test
  void wildcardsReportTheSourceAndTheLargestTag() throws Exception {
    run(
        5,
        (world, rank) -> {
          int tag = (Integer) world.getAttr(MPI.TAG_UB);
          Intracomm reversed = world.split(0, -rank);
          if (rank > 0) {
            reversed.send(ints(reversed.getRank()), 1, MPI.INT, 4, tag - reversed.getRank());
            return;
          }
          Set<Integer> sources = new HashSet<>();
          for (int i = 0; i < 4; i++) {
            int[] value = new int[1];
            Status status = reversed.recv(value, 1, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
            assertThat(ints(status.getSource(), status.getTag(), status.getError()))
                .containsExactly(value[0], tag - value[0], MPI.SUCCESS);
            sources.add(status.getSource());
          }
          assertThat(sources).containsExactlyInAnyOrder(0, 1, 2, 3);
        });
  }

  @Test
  void wildcardReceiveSeesNeitherCollectivesNorOtherCommunicators() throws Exception {
    run(
        2,
        (world, rank) -> {
          Intracomm twin = world.dup();
          int[] value = {-1};
          Request any = world.iRecv(value, 1, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
          twin.sendRecvReplace(ints(1), 1, MPI.INT, 1 - rank, 0, 1 - rank, 0);
          world.allReduce(ints(2), 1, MPI.INT, MPI.SUM);
          world.send(ints(3), 1, MPI.INT, 1 - rank, 0);
          any.waitFor();
          assertThat(value).containsExactly(3);
        });
  }

  @Test
  void procNullCompletesAtOnceAndTouchesNothing() throws Exception {
    run(
        1,
        (world, rank) -> {
          int[] value = {5};
          world.send(value, 1, MPI.INT, MPI.PROC_NULL, 0);
          Message message = new Message();
          List<Status> statuses =
              List.of(
                  world.recv(value, 1, MPI.INT, MPI.PROC_NULL, 3),
                  world.iRecv(value, 1, MPI.INT, MPI.PROC_NULL, 3).testStatus(),
                  world.sendRecvReplace(value, 1, MPI.INT, MPI.PROC_NULL, 0, MPI.PROC_NULL, 0),
                  world.probe(MPI.PROC_NULL, 0),
                  world.iProbe(MPI.PROC_NULL, 0),
                  message.mProbe(MPI.PROC_NULL, 0, world));
          assertThat(message.isNoProc()).isTrue();
          assertThat(message.mRecv(value, 1, MPI.INT).getSource()).isEqualTo(MPI.PROC_NULL);
          for (Status status : statuses) {
            assertThat(ints(status.getSource(), status.getTag(), status.getCount(MPI.INT)))
                .containsExactly(MPI.PROC_NULL, MPI.ANY_TAG, 0);
          }
          assertThat(value).containsExactly(5);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 30_000})
  void sendReceiveShiftsRoundARingEvenWithinOneArray(int count) throws Exception {
    run(
        3,
        (world, rank) -> {
          int left = (rank + 2) % 3;
          int[] data = IntStream.rangeClosed(0, count).map(i -> 3 * i + rank).toArray();
          world.sendRecvReplace(data, count + 1, MPI.INT, (rank + 1) % 3, 0, left, 0);
          Status status =
              world.sendRecv(
                  data,
                  count,
                  MPI.INT,
                  left,
                  1,
                  MPI.slice(data, 1),
                  count,
                  MPI.INT,
                  MPI.ANY_SOURCE,
                  1);
          assertThat(status.getSource()).isEqualTo((rank + 1) % 3);
          assertThat(data)
              .isEqualTo(
                  IntStream.rangeClosed(0, count)
                      .map(i -> i == 0 ? left : 3 * (i - 1) + rank)
                      .toArray());
          world.sendRecvReplace(data, count, MPI.INT, rank, 2, rank, 2);
          assertThat(data[1]).isEqualTo(rank);
        });
  }

  @Test
  void probeLeavesTheMessageAndMatchedProbeTakesIt() throws Exception {
    run(
        2,
        (world, rank) -> {
          Message first = new Message();
          assertThat(world.iProbe(MPI.ANY_SOURCE, 9)).isNull();
          assertThat(first.imProbe(MPI.ANY_SOURCE, 9, world)).isNull();
          world.barrier();
          if (rank == 1) {
            Job.current().sleep(Duration.ofMillis(5));
            Request.waitAll(
                new Request[] {
                  world.iSend(new int[20_000], 20_000, MPI.INT, 0, 9),
                  world.iSend(ints(2, 2), 2, MPI.INT, 0, 9),
                  world.iSend(ints(3), 1, MPI.INT, 0, 9)
                });
            return;
          }
          assertThat(world.probe(MPI.ANY_SOURCE, MPI.ANY_TAG).getCount(MPI.INT)).isEqualTo(20_000);
          assertThat(world.iProbe(1, 9).getSource()).isEqualTo(1);
          assertThat(first.mProbe(1, 9, world).getCount(MPI.INT)).isEqualTo(20_000);
          Message second = new Message();
          while (second.imProbe(1, MPI.ANY_TAG, world) == null) {
            assertThat(second.isNull()).isTrue();
          }
          IntBuffer into = direct(0, 0);
          assertThat(world.recv(into, 2, MPI.INT, 1, 9).getCount(MPI.INT)).isEqualTo(1);
          assertThat(second.imRecv(into, 2, MPI.INT).waitStatus().getTag()).isEqualTo(9);
          assertThat(contentOf(into)).containsExactly(2, 2);
          assertThat(first.mRecv(new int[20_000], 20_000, MPI.INT).getSource()).isEqualTo(1);
          assertThat(first.isNull() && second.isNull()).isTrue();
        });
  }

  @Test
  void cancelWorksUntilTheMatch() throws Exception {
    run(
        2,
        (world, rank) -> {
          int[] value = {0};
          Request unmatched = world.iRecv(value, 1, MPI.INT, MPI.ANY_SOURCE, 1);
          unmatched.cancel();
          assertThat(unmatched.waitStatus().isCancelled()).isTrue();
          Request unwanted = world.isSend(value, 1, MPI.INT, 1 - rank, 7);
          unwanted.cancel();
          assertThat(unwanted.waitStatus().isCancelled()).isTrue();
          world.barrier();
          assertThat(world.iProbe(1 - rank, 7)).isNull();
          Request matched = world.iRecv(value, 1, MPI.INT, 1 - rank, 1);
          world.sSend(ints(8), 1, MPI.INT, 1 - rank, 1);
          world.barrier();
          matched.cancel();
          assertThat(matched.waitStatus().isCancelled()).isFalse();
          assertThat(value).containsExactly(8);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 40_000})
  void truncationFailsTheReceiverAlone(int count) throws Exception {
    runReturningErrors(
        2,
        (world, rank) -> {
          int[] data = new int[count];
          if (rank == 0) {
            Arrays.fill(data, 6);
            world.sSend(data, count, MPI.INT, 1, 0);
            world.send(data, count, MPI.INT, 1, 0);
            return;
          }
          assertFails(MPI.ERR_TRUNCATE, () -> world.recv(data, 2, MPI.INT, 0, 0));
          assertThat(data).startsWith(6, 6, 0);
          Request[] requests = {world.iRecv(data, 1, MPI.INT, 0, 0)};
          assertFails(MPI.ERR_IN_STATUS, () -> Request.waitAll(requests));
          assertThat(requests[0].isNull()).isTrue();
        });
  }

  @Test
  void postsBeyondTheEndpointsRoomQueueInOrder() throws Exception {
    int messages = 70_000;
    Ranks.run(
        Simulation.builder(),
        io.jfabric.mpi.engine.TagLayout.SOURCE_IN_DATA,
        MPI.THREAD_SINGLE,
        (world, rank) -> {
          int[] values = rank == 0 ? IntStream.range(0, messages).toArray() : new int[messages];
          Request[] requests = new Request[messages];
          for (int i = 0; i < messages; i++) {
            requests[i] =
                rank == 0
                    ? world.iSend(MPI.slice(values, i), 1, MPI.INT, 1, 0)
                    : world.iRecv(MPI.slice(values, i), 1, MPI.INT, 0, 0);
          }
          Request queued = world.iRecv(new int[1], 1, MPI.INT, 0, 1);
          queued.cancel();
          assertThat(queued.waitStatus().isCancelled()).isTrue();
          Request.waitAll(requests);
          assertThat(Arrays.equals(values, IntStream.range(0, messages).toArray())).isTrue();
        });
  }

  @Test
  void buffersOfEveryKindCountFromTheirStart() throws Exception {
    run(
        1,
        (world, rank) -> {
          try (Arena confined = Arena.ofConfined()) {
            MemorySegment segment = confined.allocate(12);
            IntBuffer moved = direct(1, 2, 3).position(2).limit(2);
            int[] array = new int[4];
            world.sendRecv(moved, 3, MPI.INT, 0, 0, segment, 3, MPI.INT, 0, 0);
            Request receive = world.iRecv(MPI.slice(array, 1), 3, MPI.INT, 0, 0);
            world.send(segment, 3, MPI.INT, 0, 0);
            receive.waitFor();
            assertThat(array).containsExactly(0, 1, 2, 3);
            world.allReduce(IntBuffer.wrap(array).asReadOnlyBuffer(), segment, 3, MPI.INT, MPI.SUM);
            assertThat(segment.toArray(JAVA_INT)).containsExactly(0, 1, 2);
          }
          boolean[] flags = new boolean[3];
          world.sendRecv(
              new boolean[] {true, false}, 2, MPI.BOOLEAN, 0, 0, flags, 3, MPI.BOOLEAN, 0, 0);
          assertThat(flags).containsExactly(true, false, false);
        });
  }

  @Test
  void offsetsReachPastTwoGibibytes() throws Exception {
    Path file = Files.createTempFile("sparse", ".bin");
    try (FileChannel channel =
            FileChannel.open(
                file,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        Arena arena = Arena.ofShared()) {
      MemorySegment huge = channel.map(FileChannel.MapMode.READ_WRITE, 0, (3L << 30) + 8, arena);
      run(
          1,
          (world, rank) -> {
            Datatype farApart = committed(Datatype.createVector(4, 1, 1 << 27, MPI.LONG));
            world.sendRecv(new long[] {1, 2, 3, 4}, 4, MPI.LONG, 0, 0, huge, 1, farApart, 0, 0);
            Win window = new Win(huge, huge.byteSize(), 1, MPI.INFO_NULL, world);
            long[] last = new long[1];
            window.fence(0);
            window.get(last, 1, MPI.LONG, 0, 3L << 30, 1, MPI.LONG);
            window.fence(0);
            assertThat(last).containsExactly(4);
            assertThat(window.getAttr(MPI.WIN_SIZE)).isEqualTo(huge.byteSize());
            window.free();
          });
    }
  }
}
