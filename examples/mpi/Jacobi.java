import java.util.Locale;
import mpi.*;

/**
 * Solves Laplace's equation on the unit square by Jacobi iteration, on a 2D grid of ranks that
 * exchange halos. The boundary holds x*y, so the exact solution is x*y too.
 *
 * <p>{@code ./fabric run -n 4 examples/mpi/Jacobi.java [POINTS_PER_SIDE]}
 */
public class Jacobi {
  private static final int SWEEPS_PER_CHECK = 20;
  private static final double TOLERANCE = 1e-9;

  private final CartComm grid;
  private final int side;
  private final int firstRow;
  private final int firstColumn;
  private final int rows;
  private final int columns;
  private final int width;
  private final Datatype column;

  // This rank's points, row by row, within a halo that is one point wide.
  private double[] values;
  private double[] next;

  Jacobi(int side) throws MPIException {
    this.side = side;
    int[] dims = new int[2];
    CartComm.createDims(MPI.COMM_WORLD.getSize(), dims);
    if (dims[0] > side) {
      throw new IllegalArgumentException(
          "these ranks need " + dims[0] + " points a side, not " + side);
    }
    grid = MPI.COMM_WORLD.createCart(dims, new boolean[2], false);
    int[] place = grid.getCoords(grid.getRank());
    firstRow = side * place[0] / dims[0];
    firstColumn = side * place[1] / dims[1];
    rows = side * (place[0] + 1) / dims[0] - firstRow;
    columns = side * (place[1] + 1) / dims[1] - firstColumn;
    width = columns + 2;
    column = Datatype.createVector(rows, 1, width, MPI.DOUBLE);
    column.commit();

    values = new double[(rows + 2) * width];
    for (int i = 0; i < rows + 2; i++) {
      for (int j = 0; j < width; j++) {
        boolean onBoundary =
            (firstRow + i) % (side + 1) == 0 || (firstColumn + j) % (side + 1) == 0;
        values[i * width + j] = onBoundary ? exact(i, j) : 0;
      }
    }
    next = values.clone();
  }

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    new Jacobi(args.length > 0 ? Integer.parseInt(args[0]) : 16).solve();
    MPI.Finalize();
  }

  void solve() throws MPIException {
    int sweeps = 0;
    double change;
    do {
      for (int i = 1; i < SWEEPS_PER_CHECK; i++) {
        sweep();
      }
      change = maxOverRanks(sweep());
      sweeps += SWEEPS_PER_CHECK;
    } while (change > TOLERANCE);

    double error = 0;
    for (int i = 1; i <= rows; i++) {
      for (int j = 1; j <= columns; j++) {
        error = Math.max(error, Math.abs(values[i * width + j] - exact(i, j)));
      }
    }
    error = maxOverRanks(error);
    if (!(error < TOLERANCE * (side + 1) * (side + 1))) {
      throw new AssertionError("the solution is off by " + error);
    }
    if (grid.getRank() == 0) {
      System.out.printf(Locale.ROOT, "converged in %d sweeps, largest error %.6e%n", sweeps, error);
    }
    column.free();
    grid.free();
  }

  /** Replaces each point by the mean of its neighbours, and returns the largest change. */
  private double sweep() throws MPIException {
    exchange(0, columns, MPI.DOUBLE, width, rows);
    exchange(1, 1, column, 1, columns);
    double change = 0;
    for (int i = 1; i <= rows; i++) {
      for (int at = i * width + 1; at <= i * width + columns; at++) {
        next[at] = (values[at - width] + values[at + width] + values[at - 1] + values[at + 1]) / 4;
        change = Math.max(change, Math.abs(next[at] - values[at]));
      }
    }
    double[] old = values;
    values = next;
    next = old;
    return change;
  }

  /** Swaps the first and last of so many lines with the neighbours along one dimension. */
  private void exchange(int dimension, int count, Datatype type, int step, int lines)
      throws MPIException {
    ShiftParms shift = grid.shift(dimension, 1);
    int before = shift.getRankSource();
    int after = shift.getRankDest();
    int first = width + 1;
    int last = first + (lines - 1) * step;
    Request.waitAll(
        new Request[] {
          grid.iRecv(MPI.slice(values, first - step), count, type, before, 0),
          grid.iRecv(MPI.slice(values, last + step), count, type, after, 0),
          grid.iSend(MPI.slice(values, first), count, type, before, 0),
          grid.iSend(MPI.slice(values, last), count, type, after, 0)
        });
  }

  private double exact(int i, int j) {
    return (firstRow + i) / (side + 1.0) * ((firstColumn + j) / (side + 1.0));
  }

  private double maxOverRanks(double own) throws MPIException {
    double[] value = {own};
    grid.allReduce(value, 1, MPI.DOUBLE, MPI.MAX);
    return value[0];
  }
}
