package mpi;

/** A grid, and one rank's place in it. */
public class CartParms {
  /** The ranks along each dimension. */
  public int[] dims;

  /** Whether each dimension wraps round. */
  public boolean[] periods;

  /** The calling rank's coordinates. */
  public int[] coords;

  CartParms(int[] dims, boolean[] periods, int[] coords) {
    this.dims = dims;
    this.periods = periods;
    this.coords = coords;
  }
}
