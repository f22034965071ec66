import java.util.Locale;
import mpi.*;

/**
 * Solves Ax = b by conjugate gradients, with the rows of a sparse matrix spread over the ranks. The
 * right-hand side is made from a known solution, which the result must match.
 *
 * <p>{@code ./fabric run -n 4 examples/mpi/ConjugateGradients.java [UNKNOWNS]}
 */
public class ConjugateGradients {
  /**
   * A row has 6.5 on the diagonal and -1 this far to each side: symmetric and positive definite.
   */
  private static final int[] BANDS = {1, 7, 113};

  private final Intracomm world = MPI.COMM_WORLD;
  private final int[] counts;
  private final int[] starts;
  private final int first;
  private final int rows;
  private final double[] whole;

  ConjugateGradients(int unknowns) throws MPIException {
    int size = world.getSize();
    counts = new int[size];
    starts = new int[size];
    for (int rank = 0; rank < size; rank++) {
      starts[rank] = (int) ((long) unknowns * rank / size);
      counts[rank] = (int) ((long) unknowns * (rank + 1) / size) - starts[rank];
    }
    first = starts[world.getRank()];
    rows = counts[world.getRank()];
    whole = new double[unknowns];
  }

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    new ConjugateGradients(args.length > 0 ? Integer.parseInt(args[0]) : 5000).solve();
    MPI.Finalize();
  }

  void solve() throws MPIException {
    double[] solution = new double[rows];
    for (int i = 0; i < rows; i++) {
      solution[i] = StrictMath.sin((first + i) * (first + i + 1.0));
    }
    double[] x = new double[rows];
    double[] residual = multiply(solution);
    double[] direction = residual.clone();
    double norm = dot(residual, residual);
    int iterations = 0;
    for (; norm > 1e-20 && iterations < 1000; iterations++) {
      double[] product = multiply(direction);
      double step = norm / dot(direction, product);
      for (int i = 0; i < rows; i++) {
        x[i] += step * direction[i];
        residual[i] -= step * product[i];
      }
      double previous = norm;
      norm = dot(residual, residual);
      for (int i = 0; i < rows; i++) {
        direction[i] = residual[i] + norm / previous * direction[i];
      }
    }

    for (int i = 0; i < rows; i++) {
      x[i] -= solution[i];
    }
    double error = Math.sqrt(dot(x, x));
    if (!(error < 1e-9)) {
      throw new AssertionError("the solution is off by " + error);
    }
    if (world.getRank() == 0) {
      System.out.printf(
          Locale.ROOT, "converged in %d iterations, error %.12e%n", iterations, error);
    }
  }

  /** This rank's rows of the matrix times a vector that is spread over the ranks. */
  private double[] multiply(double[] part) throws MPIException {
    world.allGatherv(part, rows, MPI.DOUBLE, whole, counts, starts, MPI.DOUBLE);
    double[] product = new double[rows];
    for (int i = 0; i < rows; i++) {
      int row = first + i;
      product[i] = 6.5 * whole[row];
      for (int band : BANDS) {
        product[i] -=
            (row >= band ? whole[row - band] : 0)
                + (row + band < whole.length ? whole[row + band] : 0);
      }
    }
    return product;
  }

  private double dot(double[] left, double[] right) throws MPIException {
    double[] sum = {0};
    for (int i = 0; i < rows; i++) {
      sum[0] += left[i] * right[i];
    }
    world.allReduce(sum, 1, MPI.DOUBLE, MPI.SUM);
    return sum[0];
  }
}
