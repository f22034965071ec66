package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.assertFails;
import static io.jfabric.mpi.Ranks.committed;
import static io.jfabric.mpi.Ranks.direct;
import static io.jfabric.mpi.Ranks.ints;
import static io.jfabric.mpi.Ranks.run;
import static io.jfabric.mpi.Ranks.runReturningErrors;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.sim.Fault;
import io.jfabric.sim.Simulation;
import io.jfabric.sim.SimulationException;
import mpi.Comm;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Test;

class ErrorTest {
  private static SimulationException failureOf(int ranks, Ranks.Program program) {
    return org.assertj.core.api.Assertions.catchThrowableOfType(
        SimulationException.class, () -> run(ranks, program));
  }

  @Test
  void badArgumentsHaveTheirOwnClassesAndChangeNothing() throws Exception {
    runReturningErrors(
        2,
        (world, rank) -> {
          int[] two = new int[2];
          assertFails(MPI.ERR_COUNT, () -> world.send(two, 3, MPI.INT, 0, 0));
          assertFails(MPI.ERR_COUNT, () -> world.recv(MPI.slice(two, 1), 2, MPI.INT, 0, 0));
          assertFails(MPI.ERR_COUNT, () -> world.iRecv(two, -1, MPI.INT, 0, 0));
          assertFails(
              MPI.ERR_COUNT,
              () -> world.send(two, 1, committed(Datatype.createVector(2, 1, -1, MPI.INT)), 0, 0));
          assertFails(MPI.ERR_COUNT, () -> world.allGather(two, 2, MPI.INT));
          assertFails(MPI.ERR_COUNT, () -> world.allGatherv(two, ints(1, 1), ints(0, 2), MPI.INT));
          assertFails(MPI.ERR_TYPE, () -> world.send(two, 2, MPI.DOUBLE, 0, 0));
          assertFails(MPI.ERR_TYPE, () -> world.send(new byte[3], 1, MPI.INT, 0, 0));
          assertFails(
              MPI.ERR_TYPE, () -> world.send(two, 1, Datatype.createContiguous(1, MPI.INT), 0, 0));
          assertFails(MPI.ERR_TYPE, () -> world.bcast(two, 1, MPI.DATATYPE_NULL, 0));
          assertFails(MPI.ERR_TYPE, MPI.INT::free);
          assertFails(MPI.ERR_BUFFER, () -> world.send(null, 1, MPI.INT, 0, 0));
          assertFails(MPI.ERR_BUFFER, () -> world.send("text", 1, MPI.CHAR, 0, 0));
          assertFails(
              MPI.ERR_BUFFER, () -> world.recv(direct(1).asReadOnlyBuffer(), 1, MPI.INT, 0, 0));
          assertFails(MPI.ERR_BUFFER, () -> world.bSend(new int[1025], 1025, MPI.INT, 0, 0));
          assertFails(MPI.ERR_RANK, () -> world.send(two, 1, MPI.INT, 2, 0));
          assertFails(MPI.ERR_RANK, () -> world.send(two, 1, MPI.INT, MPI.ANY_SOURCE, 0));
          assertFails(MPI.ERR_RANK, () -> world.probe(-5, 0));
          assertFails(MPI.ERR_TAG, () -> world.send(two, 1, MPI.INT, 0, MPI.ANY_TAG));
          assertFails(MPI.ERR_TAG, () -> world.recv(two, 1, MPI.INT, 0, -2));
          assertFails(MPI.ERR_ROOT, () -> world.bcast(two, 1, MPI.INT, 2));
          assertFails(MPI.ERR_OP, () -> world.allReduce(new double[1], 1, MPI.DOUBLE, MPI.BAND));
          assertFails(MPI.ERR_OP, () -> world.allReduce(two, 1, MPI.INT, MPI.REPLACE));
          assertFails(MPI.ERR_ARG, () -> world.allGatherv(two, ints(1), ints(0), MPI.INT));
          assertFails(MPI.ERR_COMM, world::free);
          assertFails(MPI.ERR_COMM, world.split(MPI.UNDEFINED, 0)::barrier);
          assertFails(MPI.ERR_REQUEST, MPI.REQUEST_NULL::cancel);
          world.callErrhandler(MPI.ERR_OTHER);
          world.allGather(ints(rank), 1, MPI.INT, two, 1, MPI.INT);
          assertThat(two).containsExactly(0, 1);
        });
  }

  @Test
  void aReductionOfUnequalCountsFailsOnBothSides() throws Exception {
    runReturningErrors(
        2,
        (world, rank) ->
            assertFails(
                MPI.ERR_TRUNCATE, () -> world.allReduce(new int[2], 1 + rank, MPI.INT, MPI.SUM)));
  }

  @Test
  void aTruncationNamesTheSender() throws Exception {
    runReturningErrors(
        2,
        (world, rank) -> {
          Intracomm reversed = world.split(0, -rank);
          if (rank == 1) {
            reversed.send(ints(1, 2), 2, MPI.INT, 1, 0);
          } else {
            assertThatThrownBy(() -> reversed.recv(ints(0), 1, MPI.INT, MPI.ANY_SOURCE, 0))
                .hasMessageContaining("8 bytes from rank 1 of MPI_COMM_WORLD");
          }
        });
  }

  @Test
  void byDefaultAnErrorAbortsTheJobAndShowsTheCall() throws Exception {
    SimulationException failure =
        failureOf(
            2,
            (world, rank) -> world.recv(new int[1], 1, MPI.INT, rank == 0 ? MPI.ANY_SOURCE : 7, 0));
    assertThat(failure.kind()).isEqualTo(SimulationException.Kind.ABORTED);
    assertThat(failure.exitCode()).isEqualTo(MPI.ERR_RANK);
    assertThat(failure)
        .hasMessageContainingAll(
            "MPI_ERR_RANK: there is no rank 7", "mpi.Comm.recv", "ErrorTest.java");
    assertThat(failureOf(1, (world, rank) -> world.callErrhandler(MPI.ERR_IO)).exitCode())
        .isEqualTo(MPI.ERR_IO);
  }

  @Test
  void abortEndsEveryRankWithItsCode() throws Exception {
    SimulationException failure =
        failureOf(
            3,
            (world, rank) -> {
              if (rank == 2) {
                world.abort(42);
              }
              world.barrier();
            });
    assertThat(failure.exitCode()).isEqualTo(42);
    assertThat(failure).hasMessageContainingAll("mpi.Comm.abort", "ErrorTest.java");
  }

  @Test
  void aRankThatEndsWithoutFinalizeEndsTheJob() throws Exception {
    try (Simulation simulation = Simulation.builder().build()) {
      assertThatThrownBy(
              () ->
                  simulation.run(
                      job -> {
                        MPI.Init(new String[0]);
                        if (job.rank() == 0) {
                          MPI.COMM_WORLD.recv(null, 0, MPI.INT, MPI.ANY_SOURCE, 0);
                        }
                      }))
          .hasMessageContaining("without calling MPI.Finalize");
    }
  }

  @Test
  void aDeadPeerFailsTheCallsThatNeedIt() throws Exception {
    SimulationException end =
        failureOf(
            2,
            (world, rank) -> {
              world.setErrhandler(MPI.ERRORS_RETURN);
              world.barrier();
              if (rank == 0) {
                Simulation.current().orElseThrow().inject(Fault.kill(1));
                assertFails(MPI.ERR_PROC_ABORTED, () -> world.sSend(ints(1), 1, MPI.INT, 1, 0));
                assertFails(
                    MPI.ERR_PROC_ABORTED, () -> world.allReduce(ints(1), 1, MPI.INT, MPI.SUM));
                world.abort(42);
              }
              world.probe(0, 1);
            });
    assertThat(end.exitCode()).isEqualTo(42);
  }

  @Test
  void callsOutsideInitAndFinalizeThrow() throws Exception {
    try (Simulation simulation = Simulation.builder().build()) {
      simulation.run(
          _ -> {
            assertThat(MPI.isInitialized() || MPI.isFinalized()).isFalse();
            assertThatThrownBy(MPI.COMM_WORLD::getRank).hasMessage("MPI is not initialized.");
            assertThat(MPI.Init(new String[] {"a"})).containsExactly("a");
            assertThatThrownBy(() -> MPI.Init(new String[0]))
                .hasMessage("MPI is already initialized.");
            MPI.pControl(1, null);
            Comm copy = MPI.COMM_WORLD.dup();
            assertThat(MPI.getProcessorName()).isEqualTo(MPI.INFO_ENV.get("host")).isNotBlank();
            assertThat(MPI.wtick()).isEqualTo(1e-9);
            MPI.Finalize();
            assertThat(MPI.isInitialized() && MPI.isFinalized()).isTrue();
            assertThatThrownBy(copy::barrier).hasMessage("MPI is finalized.");
          });
    }
    assertThat(MPI.getLibVersion())
        .endsWith(MPI.getVersion().getVersion() + "." + MPI.getVersion().getSubVersion())
        .endsWith("3.1");
    assertThat(new MPIException("mine").getErrorCode())
        .isEqualTo(new MPIException(new Error()).getErrorClass())
        .isEqualTo(MPI.ERR_OTHER);
  }
}
