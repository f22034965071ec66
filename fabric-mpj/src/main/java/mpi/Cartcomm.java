package mpi;

import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.ErrorClass;
import io.jfabric.mpi.topology.CartesianTopology;
import io.jfabric.mpj.Codes;
import java.util.function.Supplier;

/** A communicator whose ranks form a grid, numbered with the last dimension fastest. */
public class Cartcomm extends Intracomm {
  Cartcomm(Supplier<Communicator> state) {
    super(state);
  }

  @Override
  public Object clone() {
    return new Cartcomm(duplicate());
  }

  @Override
  public int Topo_test() {
    return MPI.CART;
  }

  /**
   * Returns the grid's dimensions and periods, and this rank's coordinates ({@code MPI_Cart_get}).
   */
  public CartParms Get() {
    return new CartParms(grid().dims().clone(), grid().periods().clone(), Coords(Rank()));
  }

  /**
   * Returns the rank at some coordinates ({@code MPI_Cart_rank}). They wrap round in periodic
   * dimensions.
   *
   * @throws MPIException with {@code ERR_ARG} if one is outside a dimension that is not periodic
   */
  public int Rank(int[] coords) {
    return grid().rankAt(state(), coords);
  }

  /** Returns a rank's coordinates, one for each dimension ({@code MPI_Cart_coords}). */
  public int[] Coords(int rank) {
    state().checkRank(rank, Size(), ErrorClass.ERR_RANK);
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
  public ShiftParms Shift(int direction, int disp) {
    return new ShiftParms(
        Codes.programRank(grid().shift(state(), direction, -(long) disp)),
        Codes.programRank(grid().shift(state(), direction, disp)));
  }

  /**
   * Divides the grid into grids of fewer dimensions ({@code MPI_Cart_sub}). Collective.
   *
   * @param remain_dims whether each dimension is kept
   * @return the grid that holds this rank
   */
  public Cartcomm Sub(boolean[] remain_dims) {
    return new Cartcomm(holding(grid().sub(state(), remain_dims)));
  }

  /**
   * Returns the rank that this process would have in a new grid ({@code MPI_Cart_map}).
   *
   * @return its present rank, or {@link MPI#UNDEFINED} if the grid is too small to include it
   */
  public int Map(int[] dims, boolean[] periods) {
    return Rank() < CartesianTopology.checkedSize(state(), dims, periods) ? Rank() : MPI.UNDEFINED;
  }

  /**
   * Chooses the dimensions of a grid, as nearly equal as they can be ({@code MPI_Dims_create}).
   *
   * @param nnodes the number of ranks in the grid
   * @param dims positive entries stay, and zeros are replaced, the largest first
   * @throws MPIException with {@code ERR_DIMS} if no such grid exists
   */
  public static void Dims_create(int nnodes, int[] dims) {
    CartesianTopology.balance(nnodes, dims);
  }

  private CartesianTopology grid() {
    return state().topology(CartesianTopology.class, "Cartesian");
  }
}
