package io.jfabric.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.mpi.comm.TagLayouts;
import io.jfabric.mpi.engine.TagLayout;
import io.jfabric.sim.Simulation;
import mpi.Datatype;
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

  /** Runs a program once with each tag layout. */
  static void run(int ranks, Program program) throws InterruptedException {
    for (TagLayout layout : TagLayout.values()) {
      run(machine(ranks, layout.ordinal()), layout, MPI.THREAD_SINGLE, program);
    }
  }

  /** Runs a program whose errors return. */
  static void runReturningErrors(int ranks, Program program) throws InterruptedException {
    run(
        ranks,
        (world, rank) -> {
          world.setErrhandler(MPI.ERRORS_RETURN);
          program.run(world, rank);
        });
  }

  static void run(Simulation.Builder machine, TagLayout layout, int threadLevel, Program program)
      throws InterruptedException {
    try (Simulation simulation = machine.build()) {
      simulation.run(
          job -> {
            TagLayouts.use(layout);
            MPI.InitThread(new String[0], threadLevel);
            program.run(MPI.COMM_WORLD, job.rank());
            MPI.Finalize();
          });
    }
  }

  /** A machine that delays and reorders what it may, as the seed says. */
  static Simulation.Builder machine(int ranks, long seed) {
    return Simulation.builder().ranks(ranks).seed(seed).recoverableFaults(true);
  }

  static void assertFails(int errorClass, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            MPIException.class,
            e -> assertThat(e.getErrorClass()).as(e.getMessage()).isEqualTo(errorClass));
  }

  static Datatype committed(Datatype type) throws MPIException {
    type.commit();
    return type;
  }

  static java.nio.IntBuffer direct(int... values) {
    return MPI.newIntBuffer(values.length).put(0, values);
  }

  static int[] contentOf(java.nio.IntBuffer buffer) {
    int[] values = new int[buffer.capacity()];
    buffer.get(0, values);
    return values;
  }

  static int[] ints(int... values) {
    return values;
  }
}
