import mpi.MPI;
import mpi.MPIException;

/** Adds up the ranks' numbers. Run it with {@code ./fabric run -n 4 examples/mpi/Sum.java}. */
public final class Sum {
  private Sum() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    int[] sum = {MPI.COMM_WORLD.getRank()};
    MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
    if (MPI.COMM_WORLD.getRank() == 0) {
      System.out.println("the sum is " + sum[0]);
    }
    MPI.Finalize();
  }
}
