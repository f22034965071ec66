package mpi;

import io.jfabric.mpi.call.Derivations;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.topology.CartesianTopology;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A communicator whose ranks form a grid, numbered with the last dimension fastest. Threads and
 * buffers are as for any {@link Comm}.
 */
public final class CartComm extends Intracomm {
  CartComm(@Nullable Communicator state) {
    super(state);
  }

  @Override
  public CartComm dup() throws MPIException {
    return new CartComm(Derivations.dup(state(), "MPI_Comm_dup", Map.of()));
  }

  @Override
  public CartComm dupWithInfo(Info info) throws MPIException {
    return new CartComm(Derivations.dup(state(), "MPI_Comm_dup_with_info", Info.entriesOf(info)));
  }

  @Override
  public CartComm iDup() throws MPIException {
    return duplicateInto(new CartComm(null));
  }

  @Override
  public CartComm clone() {
    return MPIException.unchecked(this::dup);
  }

  /** The grid, and this rank's place in it. */
  public CartParms getTopo() throws MPIException {
    return new CartParms(grid().dims(), grid().periods(), grid().coordinates(getRank()));
  }

  /** The rank at some coordinates, which wrap round in periodic dimensions. */
  public int getRank(int[] coords) throws MPIException {
    return grid().rankAt(state(), coords);
  }

  public int[] getCoords(int rank) throws MPIException {
    state().checkRank(rank, getSize(), MPI.ERR_RANK);
    return grid().coordinates(rank);
  }

  /** The ranks so far behind and ahead along a dimension; {@link MPI#PROC_NULL} beyond an edge. */
  public ShiftParms shift(int direction, int disp) throws MPIException {
    return new ShiftParms(
        grid().shift(state(), direction, -(long) disp), grid().shift(state(), direction, disp));
  }

  /** The slice through this rank along the dimensions that remain. */
  public CartComm sub(boolean[] remainDims) throws MPIException {
    return new CartComm(grid().sub(state(), remainDims));
  }

  /** The rank that this process would have in another grid, or {@link MPI#UNDEFINED}. */
  public int map(int[] dims, boolean[] periods) throws MPIException {
    return getRank() < CartesianTopology.checkedSize(state(), dims, periods)
        ? getRank()
        : MPI.UNDEFINED;
  }

  /**
   * Fills the zeros of {@code dims} so that the grid has so many ranks and is as even as can be.
   */
  public static void createDims(int nnodes, int[] dims) throws MPIException {
    CartesianTopology.balance(nnodes, dims);
  }

  private CartesianTopology grid() throws MPIException {
    return state().topology(CartesianTopology.class, "Cartesian");
  }
}
