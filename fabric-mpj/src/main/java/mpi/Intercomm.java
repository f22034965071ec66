package mpi;

import io.jfabric.mpi.call.Derivations;
import io.jfabric.mpi.comm.Communicator;
import java.util.function.Supplier;

/** A communicator between two groups, in which ranks in calls refer to the other group. */
public class Intercomm extends Comm {
  Intercomm(Supplier<Communicator> state) {
    super(state);
  }

  @Override
  public Object clone() {
    return new Intercomm(duplicate());
  }

  /** Returns the number of ranks in the other group ({@code MPI_Comm_remote_size}). */
  public int Remote_size() {
    return state().remote.size();
  }

  /** Returns the other group ({@code MPI_Comm_remote_group}). */
  public Group Remote_group() {
    return new Group(state().channel.remote());
  }

  /**
   * Joins both groups in one intracommunicator ({@code MPI_Intercomm_merge}). All ranks of both
   * groups call.
   *
   * @param high the same within a group; a group that gives true follows one that gives false
   */
  public Intracomm Merge(boolean high) {
    return new Intracomm(holding(Derivations.merge(state(), high)));
  }
}
