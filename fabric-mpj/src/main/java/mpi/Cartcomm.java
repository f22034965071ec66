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

  /** The grid, and this rank's place in it. */
  public CartParms Get() {
    return new CartParms(grid().dims().clone(), grid().periods().clone(), Coords(Rank()));
  }

  /** The rank at some coordinates, which wrap round in periodic dimensions. */
  public int Rank(int[] coords) {
    return grid().rankAt(state(), coords);
  }

  /** The coordinates of a rank. */
  public int[] Coords(int rank) {
    state().checkRank(rank, Size(), ErrorClass.ERR_RANK);
    return grid().coordinates(rank);
  }

  /** The ranks so far behind and ahead along a dimension. */
  public ShiftParms Shift(int direction, int disp) {
    return new ShiftParms(
        Codes.programRank(grid().shift(state(), direction, -(long) disp)),
        Codes.programRank(grid().shift(state(), direction, disp)));
  }

  /** The slice through this rank along the dimensions that remain. */
  public Cartcomm Sub(boolean[] remain_dims) {
    return new Cartcomm(holding(grid().sub(state(), remain_dims)));
  }

  /** The rank that this process would have in another grid, or {@link MPI#UNDEFINED}. */
  public int Map(int[] dims, boolean[] periods) {
    return Rank() < CartesianTopology.checkedSize(state(), dims, periods) ? Rank() : MPI.UNDEFINED;
  }

  /**
   * Fills the zeros of {@code dims} so that the grid has so many ranks and is as even as can be.
   */
  public static void Dims_create(int nnodes, int[] dims) {
    CartesianTopology.balance(nnodes, dims);
  }

  private CartesianTopology grid() {
    return state().topology(CartesianTopology.class, "Cartesian");
  }
}
