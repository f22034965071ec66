package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.assertFails;
import static io.jfabric.mpi.Ranks.direct;
import static io.jfabric.mpi.Ranks.ints;
import static io.jfabric.mpi.Ranks.run;
import static io.jfabric.mpi.Ranks.runReturningErrors;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Job;
import java.nio.IntBuffer;
import java.time.Duration;
import mpi.Comm;
import mpi.Count;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequestTest {
  /** Receives of tags 0 to 2 from this rank, which the test then satisfies one at a time. */
  private static Request[] threeReceives(Comm world) throws MPIException {
    Request[] requests = {MPI.REQUEST_NULL, null, null, null};
    for (int tag = 0; tag < 3; tag++) {
      requests[tag + 1] = world.iRecv(direct(0), 1, MPI.INT, 0, tag);
    }
    return requests;
  }

  private static void satisfy(Comm world, Request[] requests, int tag) throws MPIException {
    world.send(ints(tag), 1, MPI.INT, 0, tag);
    while (requests[tag + 1].getStatus() == null) {
      assertThat(requests[tag + 1].isNull()).isFalse();
    }
    assertThat(requests[tag + 1].getStatus().getTag()).isEqualTo(tag);
  }

  @Test
  void testsTellPendingFromDoneFromInactive() throws Exception {
    run(
        1,
        (world, rank) -> {
          Request[] requests = threeReceives(world);
          assertThat(requests[1].test()).isFalse();
          assertThat(requests[1].testStatus()).isNull();
          assertThat(Request.testAny(requests)).isEqualTo(MPI.UNDEFINED);
          assertThat(Request.testAnyStatus(requests)).isNull();
          assertThat(Request.testSome(requests)).isEmpty();
          satisfy(world, requests, 1);
          assertThat(Request.testAll(requests)).isFalse();
          assertThat(Request.testAllStatus(requests)).isNull();
          assertThat(Request.testAny(requests)).isEqualTo(2);
          satisfy(world, requests, 0);
          assertThat(Request.testSomeStatus(requests))
              .extracting(Status::getIndex)
              .containsExactly(1);
          satisfy(world, requests, 2);
          assertThat(Request.testAllStatus(requests))
              .extracting(Status::getTag)
              .containsExactly(MPI.ANY_TAG, MPI.ANY_TAG, MPI.ANY_TAG, 2);
          assertThat(Request.testAll(requests) && requests[1].test()).isTrue();
          assertThat(Request.testAnyStatus(requests).getIndex()).isEqualTo(MPI.UNDEFINED);
          assertThat(Request.testSome(requests)).isNull();
        });
  }

  @Test
  void waitsGiveIndicesUntilNothingIsActive() throws Exception {
    run(
        1,
        (world, rank) -> {
          Request[] requests = threeReceives(world);
          world.send(ints(2), 1, MPI.INT, 0, 2);
          Status status = Request.waitAnyStatus(requests);
          assertThat(ints(status.getIndex(), status.getTag())).containsExactly(3, 2);
          satisfy(world, requests, 0);
          satisfy(world, requests, 1);
          assertThat(Request.waitSome(requests)).containsExactly(1, 2);
          assertThat(Request.waitSomeStatus(requests)).isNull();
          assertThat(Request.waitAny(requests)).isEqualTo(MPI.UNDEFINED);
          assertThat(MPI.REQUEST_NULL.waitStatus().getSource()).isEqualTo(MPI.ANY_SOURCE);
        });
  }

  @Test
  void persistentRequestsReadTheirBufferAtEachStartAndOutliveTheirCommunicator() throws Exception {
    runReturningErrors(
        2,
        (world, rank) -> {
          Intracomm twin = world.dup();
          IntBuffer value = direct(0);
          Prequest request =
              rank == 0
                  ? twin.sendInit(value, 1, MPI.INT, 1, 0)
                  : twin.recvInit(value, 1, MPI.INT, 0, 0);
          twin.free();
          assertThat(request.test()).isTrue();
          for (int round = 1; round <= 3; round++) {
            value.put(0, rank == 0 ? round : 0);
            request.start();
            assertFails(MPI.ERR_REQUEST, request::start);
            request.waitFor();
            assertThat(value.get(0)).isEqualTo(round);
          }
          request.free();
          assertThat(request.isNull()).isTrue();
          assertFails(MPI.ERR_REQUEST, request::start);
        });
  }

  @Test
  void aFreedRequestStillDoesItsWork() throws Exception {
    run(
        2,
        (world, rank) -> {
          boolean[] flags = new boolean[30_000];
          flags[29_999] = rank == 0;
          Request request =
              rank == 0
                  ? world.iSend(flags, flags.length, MPI.BOOLEAN, 1, 0)
                  : world.iRecv(flags, flags.length, MPI.BOOLEAN, 0, 0);
          request.free();
          assertThat(request.isNull()).isTrue();
          while (!flags[29_999]) {
            world.iProbe(0, 1);
          }
        });
  }

  @Test
  void collectivesInFlightTogetherCompleteInAnyOrder() throws Exception {
    run(
        5,
        (world, rank) -> {
          int[] sum = {rank};
          int[] news = {rank == 3 ? 7 : 0};
          Request[] requests = {
            world.iAllReduce(sum, 1, MPI.INT, MPI.SUM),
            world.iBarrier(),
            world.iBcast(news, 1, MPI.INT, 3)
          };
          for (int i = 0; i < 3; i++) {
            requests[(i + rank) % 3].waitFor();
          }
          assertThat(ints(sum[0], news[0])).containsExactly(10, 7);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 7})
  void nobodyLeavesABarrierBeforeTheLastHasEntered(int size) throws Exception {
    run(
        size,
        (world, rank) -> {
          for (int late = 0; late < size; late++) {
            double start = MPI.wtime();
            Job.current().sleep(Duration.ofSeconds(rank == late ? 1 : 0));
            world.barrier();
            assertThat(MPI.wtime() - start).isGreaterThan(0.99);
          }
        });
  }

  @Test
  void aStatusCanBeRewritten() throws Exception {
    run(
        1,
        (world, rank) -> {
          Status status = MPI.REQUEST_NULL.waitStatus();
          status.setElements(MPI.DOUBLE_INT, 3);
          assertThat(
                  ints(
                      status.getElements(MPI.DOUBLE_INT),
                      status.getCount(MPI.DOUBLE_INT),
                      status.getCount(MPI.BYTE)))
              .containsExactly(3, MPI.UNDEFINED, 20);
          Count many = new Count(0);
          many.setCount(5L << 30);
          status.setElementsX(MPI.LONG, many);
          Count found = status.getElementsX(MPI.LONG);
          assertThat(
                  found.equals(many)
                      && found.hashCode() == many.hashCode()
                      && found.getCount() == 5L << 30)
              .isTrue();
          assertThat(found.compareTo(new Count(1))).isPositive();
          assertThat(status.getCount(MPI.LONG)).isEqualTo(MPI.UNDEFINED);
          status.setCancelled(true);
          assertThat(status.isCancelled()).isTrue();
        });
  }
}
