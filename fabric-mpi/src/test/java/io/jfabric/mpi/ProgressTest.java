package io.jfabric.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Job;
import io.jfabric.mpi.engine.TagLayout;
import io.jfabric.sim.Simulation;
import java.time.Duration;
import mpi.MPI;
import mpi.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What must not wait for a busy rank, or for other requests. */
class ProgressTest {
  /** More than the endpoint's slots of either kind, and than its default of unmatched requests. */
  private static final int MANY = 70_000;

  private static void run(int ranks, Ranks.Program program) throws InterruptedException {
    Ranks.run(
        Simulation.builder().ranks(ranks), TagLayout.SOURCE_IN_DATA, MPI.THREAD_SINGLE, program);
  }

  /** The larger number is more than the link holds, so the cancel itself has to wait for room. */
  @ParameterizedTest
  @ValueSource(ints = {1, 200})
  void theWaitForACancelledSendIsLocal(int sends) throws InterruptedException {
    run(
        2,
        (world, rank) -> {
          world.barrier();
          if (rank == 1) {
            Job.current().sleep(Duration.ofSeconds(10));
            assertThat(world.iProbe(0, 0)).isNull();
            return;
          }
          Request[] requests = new Request[sends];
          for (int i = 0; i < sends; i++) {
            requests[i] = world.isSend(new int[1], 1, MPI.INT, 1, 0);
          }
          double start = MPI.wtime();
          for (Request request : requests) {
            request.cancel();
          }
          for (Request request : requests) {
            assertThat(request.waitStatus().isCancelled()).isTrue();
          }
          assertThat(MPI.wtime() - start).isLessThan(1);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 8193, 16_000})
  void theFirstSendUpToTheEagerLimitIsBuffered(int bytes) throws InterruptedException {
    run(
        2,
        (world, rank) -> {
          world.barrier();
          double start = MPI.wtime();
          if (rank == 0) {
            world.send(new byte[bytes], bytes, MPI.BYTE, 1, 0);
            assertThat(MPI.wtime() - start).isLessThan(1);
          } else {
            Job.current().sleep(Duration.ofSeconds(10));
            world.recv(new byte[bytes], bytes, MPI.BYTE, 0, 0);
          }
        });
  }

  @Test
  void pendingRequestsTowardOnePeerBlockNothingElse() throws InterruptedException {
    run(
        3,
        (world, rank) -> {
          Request[] requests = new Request[rank == 0 ? 2 * MANY : 0];
          int[] word = {0};
          for (int i = 0; i < requests.length; i++) {
            requests[i] =
                i < MANY
                    ? world.isSend(new int[] {i}, 1, MPI.INT, 1, 0)
                    : world.iRecv(word, 1, MPI.INT, 1, 1);
          }
          int[] sum = {1};
          world.dup().allReduce(sum, 1, MPI.INT, MPI.SUM);
          assertThat(sum).containsExactly(3);
          for (int i = 0; i < MANY && rank == 1; i++) {
            world.recv(word, 1, MPI.INT, 0, 0);
            assertThat(word[0]).isEqualTo(i);
            world.send(word, 1, MPI.INT, 0, 1);
          }
          Request.waitAll(requests);
        });
  }
}
