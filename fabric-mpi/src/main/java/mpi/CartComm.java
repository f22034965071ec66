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

  /**
   * Returns the grid's dimensions and periods, and this rank's coordinates ({@code MPI_Cart_get}).
   */
  public CartParms getTopo() throws MPIException {
    return new CartParms(grid().dims(), grid().periods(), grid().coordinates(getRank()));
  }

  /**
   * Returns the rank at some coordinates ({@code MPI_Cart_rank}). They wrap round in periodic
   * dimensions.
   *
   * @throws MPIException with {@link MPI#ERR_ARG} if one is outside a dimension that is not
   *     periodic
   */
  public int getRank(int[] coords) throws MPIException {
    return grid().rankAt(state(), coords);
  }

  /** Returns a rank's coordinates, one for each dimension ({@code MPI_Cart_coords}). */
  public int[] getCoords(int rank) throws MPIException {
    state().checkRank(rank, getSize(), MPI.ERR_RANK);
    return grid().coordinates(rank);
  }

  /**
   * Finds the ranks to receive from and send to in a shift along one dimension ({@code
   * MPI_Cart_shift}).
   *
   * @param direction the dimension, from 0
   * @param disp the steps toward higher coordinates; may be negative
   * @return the two ranks; {@link MPI#PROC_NULL} for one beyond an edge that is not periodic
   */
  public ShiftParms shift(int direction, int disp) throws MPIException {
    return new ShiftParms(
        grid().shift(state(), direction, -(long) disp), grid().shift(state(), direction, disp));
  }

  /**
   * Divides the grid into grids of fewer dimensions ({@code MPI_Cart_sub}). Collective.
   *
   * @param remainDims whether each dimension is kept
   * @return the grid that holds this rank
   */
  public CartComm sub(boolean[] remainDims) throws MPIException {
    return new CartComm(grid().sub(state(), remainDims));
  }

  /**
   * Returns the rank that this process would have in a new grid ({@code MPI_Cart_map}).
   *
   * @return its present rank, or {@link MPI#UNDEFINED} if the grid is too small to include it
   */
  public int map(int[] dims, boolean[] periods) throws MPIException {
    return getRank() < CartesianTopology.checkedSize(state(), dims, periods)
        ? getRank()
        : MPI.UNDEFINED;
  }

  /**
   * Chooses the dimensions of a grid, as nearly equal as they can be ({@code MPI_Dims_create}).
   *
   * @param nnodes the number of ranks in the grid
   * @param dims positive entries stay, and zeros are replaced, the largest first
   * @throws MPIException with {@link MPI#ERR_DIMS} if no such grid exists
   */
  public static void createDims(int nnodes, int[] dims) throws MPIException {
    CartesianTopology.balance(nnodes, dims);
  }

  private CartesianTopology grid() throws MPIException {
    return state().topology(CartesianTopology.class, "Cartesian");
  }
}
