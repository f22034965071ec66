package io.jfabric.cli.perf;

import io.jfabric.Job;
import io.jfabric.Threading;
import mpi.MPI;
import mpi.MPIException;

/** The tests through MPI. */
final class MpiTeam implements Team {
  private final Plan plan;
  private final Job job;

  MpiTeam(Plan plan, Job job) {
    this.plan = plan;
    this.job = job;
    try {
      MPI.InitThread(
          new String[0],
          plan.threading() == Threading.SAFE ? MPI.THREAD_MULTIPLE : MPI.THREAD_SINGLE);
    } catch (MPIException e) {
      throw failed(e);
    }
  }

  static IllegalStateException failed(MPIException e) {
    return new IllegalStateException(e.getMessage(), e);
  }

  @Override
  public Workload workload(long bytes) {
    return new MpiWorkload(plan, job, bytes);
  }

  @Override
  public long max(long value) {
    long[] values = {value};
    try {
      MPI.COMM_WORLD.allReduce(values, 1, MPI.LONG, MPI.MAX);
    } catch (MPIException e) {
      throw failed(e);
    }
    return values[0];
  }

  @Override
  public void leave() {
    try {
      MPI.Finalize();
    } catch (MPIException e) {
      throw failed(e);
    }
  }
}
