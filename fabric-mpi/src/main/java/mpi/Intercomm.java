package mpi;

import io.jfabric.mpi.call.Derivations;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.LocalRank;
import io.jfabric.mpi.dynamic.DynamicProcesses;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A communicator between two groups, in which ranks in calls refer to the other group. Threads and
 * buffers are as for any {@link Comm}.
 */
public final class Intercomm extends Comm {
  Intercomm(@Nullable Communicator state) {
    super(state);
  }

  @Override
  public Intercomm dup() throws MPIException {
    return new Intercomm(Derivations.dup(state(), "MPI_Comm_dup", Map.of()));
  }

  @Override
  public Intercomm dupWithInfo(Info info) throws MPIException {
    return new Intercomm(Derivations.dup(state(), "MPI_Comm_dup_with_info", Info.entriesOf(info)));
  }

  @Override
  public Intercomm iDup() throws MPIException {
    return duplicateInto(new Intercomm(null));
  }

  @Override
  public Intercomm clone() {
    return MPIException.unchecked(this::dup);
  }

  /** Returns the number of ranks in the other group ({@code MPI_Comm_remote_size}). */
  public int getRemoteSize() throws MPIException {
    return state().remote.size();
  }

  /** Returns the other group ({@code MPI_Comm_remote_group}). */
  public Group getRemoteGroup() throws MPIException {
    return new Group(state().channel.remote());
  }

  /**
   * Joins both groups in one intracommunicator ({@code MPI_Intercomm_merge}). All ranks of both
   * groups call.
   *
   * @param high the same within a group; a group that gives true follows one that gives false
   */
  public Intracomm merge(boolean high) throws MPIException {
    return new Intracomm(Derivations.merge(state(), high));
  }

  /**
   * Returns the intercommunicator to the ranks that spawned this one ({@code MPI_Comm_get_parent}).
   *
   * @return one that {@link #isNull()} if this job was not spawned, and once it has been freed or
   *     disconnected
   */
  public static Intercomm getParent() throws MPIException {
    LocalRank rank = LocalRank.current();
    return rank.isSpawned()
        ? rank.engine
            .job()
            .local(Intercomm.class, () -> new Intercomm(DynamicProcesses.connectToParent(rank)))
        : new Intercomm(null);
  }
}
