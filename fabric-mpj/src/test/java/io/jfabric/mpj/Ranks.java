package io.jfabric.mpj;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.sim.Simulation;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Runs MPI programs on the simulator. */
final class Ranks {
  interface Program {
    void run(Intracomm world, int rank) throws Exception;
  }

  private Ranks() {}

  static void run(int ranks, Program program) throws InterruptedException {
    try (Simulation simulation =
        Simulation.builder().ranks(ranks).recoverableFaults(true).build()) {
      simulation.run(
          job -> {
            MPI.Init(new String[0]);
            program.run(MPI.COMM_WORLD, job.rank());
            MPI.Finalize();
          });
    }
  }

  static void assertFails(ThrowingCallable call, String... said) {
    assertThatThrownBy(call).isInstanceOf(MPIException.class).hasMessageContainingAll(said);
  }

  static int[] ints(int... values) {
    return values;
  }
}
