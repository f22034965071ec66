import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Every rank calls the same reduction.
 *
 * <pre>./fabric sim -n 4 examples/bugs/MismatchedCollectivesFixed.java</pre>
 */
public final class MismatchedCollectivesFixed {
  private MismatchedCollectivesFixed() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Comm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    long[] count = {rank};
    long[] total = {0};
    world.reduce(count, total, 1, MPI.LONG, MPI.SUM, 0);
    if (rank == 0) {
      System.out.println("total " + total[0]);
    }
    MPI.Finalize();
  }
}
