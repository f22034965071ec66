package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.ints;
import static io.jfabric.mpi.Ranks.run;
import static io.jfabric.mpi.Ranks.runReturningErrors;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.jfabric.Job;
import io.jfabric.sim.Fault;
import io.jfabric.sim.Simulation;
import io.jfabric.sim.SimulationException;
import java.time.Duration;
import java.util.List;
import mpi.Comm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Message;
import mpi.Request;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** A link that is lost before {@code Finalize} fails its pair of ranks for good. */
class LostLinkTest {
  private static final Duration OUTAGE = Duration.ofMillis(20);

  private static void inject(Fault fault) {
    Simulation.current().orElseThrow().inject(fault);
  }

  /** Sends a small message that an outage loses, and returns once the network is repaired. */
  private static void sendIntoAnOutage(Comm on, int destination) throws Exception {
    inject(Fault.partition(Job.current().rank()));
    on.send(ints(1), 1, MPI.INT, destination, 0);
    Job.current().sleep(OUTAGE);
    inject(Fault.repair());
  }

  private static void assertLost(int worldRank, ThrowingCallable call) {
    assertThatThrownBy(call)
        .hasMessageContainingAll(
            "MPI_ERR_PROC_ABORTED", "rank " + worldRank + " of MPI_COMM_WORLD");
  }

  @Test
  void nothingCrossesTheGapInEitherDirection() throws Exception {
    runReturningErrors(
        2,
        (world, rank) -> {
          int[] value = {0};
          if (rank == 1) {
            world.send(ints(7), 1, MPI.INT, 0, 5);
            world.sSend(value, 1, MPI.INT, 0, 0);
            sendIntoAnOutage(world, 0);
            world.iProbe(rank, 0);
            assertLost(0, () -> world.send(ints(2), 1, MPI.INT, 0, 0));
          } else {
            world.recv(value, 1, MPI.INT, MPI.ANY_SOURCE, 0);
            assertLost(1, () -> world.recv(value, 1, MPI.INT, MPI.ANY_SOURCE, 0));
            Job.current().sleep(OUTAGE.multipliedBy(2));
            world.recv(value, 1, MPI.INT, MPI.ANY_SOURCE, 5);
            assertThat(value).as("what had arrived before").containsExactly(7);
          }
          int other = 1 - rank;
          for (int source : ints(other, MPI.ANY_SOURCE)) {
            assertLost(other, () -> world.recv(value, 1, MPI.INT, source, MPI.ANY_TAG));
            assertLost(other, () -> world.probe(source, 0));
            assertLost(other, () -> world.iProbe(source, 0));
            assertLost(other, () -> new Message().mProbe(source, 0, world));
          }
          assertLost(other, () -> world.send(value, 1, MPI.INT, other, 0));
          assertLost(other, () -> world.allReduce(value, 1, MPI.INT, MPI.SUM));
          assertLost(other, world::barrier);
        });
  }

  @Test
  void aLossThatACommunicatorReturnsDoesNotAbortThroughTheWorldsHandler() throws Exception {
    run(
        2,
        (world, rank) -> {
          Intracomm tolerant = world.dup();
          tolerant.setErrhandler(MPI.ERRORS_RETURN);
          if (rank == 1) {
            Job.current().sleep(OUTAGE);
            sendIntoAnOutage(tolerant, 0);
          }
          assertLost(1 - rank, () -> tolerant.probe(1 - rank, 0));
        });
  }

  @Test
  void pendingCallsFailOnlyIfTheyMayNeedTheLostRank() throws Exception {
    runReturningErrors(
        3,
        (world, rank) -> {
          Intracomm survivors = world.split(rank / 2, 0);
          Intracomm reversed = world.split(0, -rank);
          world.allToAll(new int[3], 1, MPI.INT, new int[3], 1, MPI.INT);
          if (rank == 2) {
            Job.current().sleep(OUTAGE);
            sendIntoAnOutage(world, 0);
            assertLost(0, () -> world.probe(0, 0));
          } else if (rank == 1) {
            Job.current().sleep(OUTAGE.multipliedBy(3));
            world.send(ints(1), 1, MPI.INT, 0, 1);
            survivors.send(ints(2), 1, MPI.INT, 0, 1);
          } else {
            int[] first = {0};
            int[] second = {0};
            Request[] spared = {
              world.iRecv(first, 1, MPI.INT, 1, 1),
              survivors.iRecv(second, 1, MPI.INT, MPI.ANY_SOURCE, 1)
            };
            List<Request> doomed =
                List.of(
                    reversed.iRecv(ints(0), 1, MPI.INT, 0, 1),
                    reversed.iRecv(ints(0), 1, MPI.INT, MPI.ANY_SOURCE, 1),
                    world.iBcast(ints(0), 1, MPI.INT, 2));
            doomed.forEach(request -> assertLost(2, request::waitFor));
            Request.waitAll(spared);
            assertThat(ints(first[0], second[0])).containsExactly(1, 2);
          }
        });
  }

  @Test
  void aSendThatNobodyWaitsForAbortsTheJobWhenItFails() {
    List<Ranks.Program> sends =
        List.of(
            (world, _) -> world.isSend(ints(1), 1, MPI.INT, 0, 0).free(),
            (world, _) -> {
              MPI.attachBuffer(new byte[100_000]);
              world.bSend(new int[20_000], 20_000, MPI.INT, 0, 0);
            });
    for (Ranks.Program send : sends) {
      SimulationException end =
          catchThrowableOfType(
              SimulationException.class,
              () ->
                  run(
                      2,
                      (world, rank) -> {
                        world.barrier();
                        if (rank == 1) {
                          inject(Fault.partition(1));
                          send.run(world, rank);
                          Job.current().sleep(OUTAGE);
                        }
                      }));
      assertThat(end).hasMessageContaining("rank 0 of MPI_COMM_WORLD");
      assertThat(end.exitCode()).isEqualTo(MPI.ERR_PROC_ABORTED);
    }
  }

  @Test
  void ifErrorsReturnFinalizeThrowsTheFailureThatNoCallHasReported() throws Exception {
    try (Simulation simulation = Simulation.builder().ranks(2).build()) {
      simulation.run(
          job -> {
            MPI.Init(new String[0]);
            MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
            MPI.COMM_WORLD.barrier();
            if (job.rank() == 1) {
              inject(Fault.partition(1));
              MPI.COMM_WORLD.isSend(ints(1), 1, MPI.INT, 0, 0).free();
              job.sleep(OUTAGE);
              assertLost(0, MPI::Finalize);
            } else {
              MPI.Finalize();
            }
            assertThat(MPI.isFinalized()).isTrue();
          });
    }
  }

  @Test
  void aLongMessageThatAnOutageBreaksOffIsNotTakenForACancelledOne() throws Exception {
    runReturningErrors(
        2,
        (world, rank) -> {
          int[] data = new int[100_000];
          if (rank == 0) {
            assertLost(1, () -> world.send(data, data.length, MPI.INT, 1, 0));
          } else {
            world.probe(0, 0);
            inject(Fault.partition(1));
            assertLost(0, () -> world.recv(data, data.length, MPI.INT, MPI.ANY_SOURCE, 0));
          }
        });
  }

  @Test
  void aSmallSendToARankThatWasKilledAbortsTheJob() {
    SimulationException end =
        catchThrowableOfType(
            SimulationException.class,
            () ->
                run(
                    2,
                    (world, rank) -> {
                      world.sendRecvReplace(ints(0), 1, MPI.INT, 1 - rank, 0, 1 - rank, 0);
                      if (rank == 0) {
                        inject(Fault.kill(1));
                        Job.current().sleep(OUTAGE);
                        while (true) {
                          world.send(ints(1), 1, MPI.INT, 1, 0);
                        }
                      }
                      world.probe(0, 1);
                    }));
    assertThat(end).hasMessageContainingAll("MPI_ERR_PROC_ABORTED", "rank 1 of MPI_COMM_WORLD");
  }
}
