import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Rank 0 calls a reduction that differs from the one that the others call.
 *
 * <pre>./fabric sim -n 4 examples/bugs/MismatchedCollectives.java</pre>
 */
public final class MismatchedCollectives {
  private MismatchedCollectives() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Comm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    long[] count = {rank};
    long[] total = {0};
    if (rank == 0) {
      world.reduce(count, total, 1, MPI.LONG, MPI.SUM, 0);
      System.out.println("total " + total[0]);
    } else {
      world.allReduce(count, total, 1, MPI.LONG, MPI.SUM); // BUG: rank 0 calls reduce
    }
    MPI.Finalize();
  }
}
