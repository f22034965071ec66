package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.assertFails;
import static io.jfabric.mpi.Ranks.committed;
import static io.jfabric.mpi.Ranks.ints;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Job;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.List;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Results whose buffer cannot be reached when they arrive. */
class BufferLifetimeTest {
  /** How a request's buffer goes out of reach. */
  enum Loss {
    SHARED_ARENA_CLOSED,
    CONFINED_ARENA_CLOSED,
    CLOSED_UNDER_A_TYPE_WITH_GAPS,
    WAITED_FOR_BY_ANOTHER_THREAD
  }

  interface Starter {
    Request start(MemorySegment buffer, Datatype type) throws MPIException;
  }

  /** Rank 1 starts a request and loses its buffer; only then does rank 0 play its part. */
  @SuppressWarnings("MustBeClosedChecker") // When the arena closes is the subject.
  private static void assertBufferError(Loss loss, int count, Starter receiver, Starter sender)
      throws InterruptedException {
    Ranks.run(
        Ranks.machine(2, 0),
        null,
        MPI.THREAD_SERIALIZED,
        (world, rank) -> {
          world.setErrhandler(MPI.ERRORS_RETURN);
          boolean gaps = loss == Loss.CLOSED_UNDER_A_TYPE_WITH_GAPS;
          Datatype type = gaps ? committed(Datatype.createResized(MPI.INT, 0, 8)) : MPI.INT;
          if (rank == 0) {
            world.recv(null, 0, MPI.INT, 1, 1);
            sender.start(Arena.ofAuto().allocate(8L * count, 8), type).free();
            Job.current().sleep(Duration.ofMillis(1));
            return;
          }
          Arena arena =
              gaps || loss == Loss.SHARED_ARENA_CLOSED ? Arena.ofShared() : Arena.ofConfined();
          Request request = receiver.start(arena.allocate(8L * count, 8), type);
          ThreadTest.Work finish =
              _ -> {
                world.send(null, 0, MPI.INT, 0, 1);
                assertFails(MPI.ERR_BUFFER, request::waitFor);
              };
          if (loss == Loss.WAITED_FOR_BY_ANOTHER_THREAD) {
            ThreadTest.inThreads(1, finish);
            arena.close();
          } else {
            arena.close();
            finish.run(0);
          }
        });
  }

  @ParameterizedTest
  @EnumSource
  void aReceiveFails(Loss loss) throws Exception {
    for (int count : ints(4, 50_000)) {
      assertBufferError(
          loss,
          count,
          (buffer, type) -> MPI.COMM_WORLD.iRecv(buffer, count, type, 0, 0),
          (buffer, type) -> MPI.COMM_WORLD.iSend(buffer, count, type, 1, 0));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aCollectiveFails(Loss loss) throws Exception {
    List<Starter> collectives =
        List.of(
            (buffer, type) -> MPI.COMM_WORLD.iBcast(buffer, 4, type, 0),
            (buffer, type) -> MPI.COMM_WORLD.iAllGather(buffer, 2, type),
            (buffer, type) -> MPI.COMM_WORLD.iScan(buffer, 4, type, MPI.SUM),
            (buffer, type) -> MPI.COMM_WORLD.iAllReduce(buffer, 4, type, MPI.SUM));
    for (Starter collective : collectives) {
      assertBufferError(loss, 4, collective, collective);
    }
  }

  @Test
  void theOwnerOfAConfinedBufferGetsWhatAnotherThreadReceivedForIt() throws Exception {
    Ranks.run(
        Ranks.machine(1, 0),
        null,
        MPI.THREAD_SERIALIZED,
        (world, _) -> {
          try (Arena arena = Arena.ofConfined()) {
            MemorySegment buffer = arena.allocate(ValueLayout.JAVA_INT);
            Request receive = world.iRecv(buffer, 1, MPI.INT, 0, 0);
            ThreadTest.inThreads(
                1,
                _ -> {
                  world.sSend(ints(7), 1, MPI.INT, 0, 0);
                  world.iProbe(0, 1);
                });
            assertThat(receive.getStatus().getError()).isEqualTo(MPI.SUCCESS);
            assertThat(buffer.get(ValueLayout.JAVA_INT, 0)).isEqualTo(7);
            receive.waitFor();
          }
        });
  }
}
