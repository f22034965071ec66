import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;

/**
 * A ring in which every rank sends and receives in one call.
 *
 * <pre>./fabric sim -n 4 examples/bugs/ReceiveCycleFixed.java</pre>
 */
public final class ReceiveCycleFixed {
  private ReceiveCycleFixed() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Comm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    int left = (rank + world.getSize() - 1) % world.getSize();
    int right = (rank + 1) % world.getSize();
    int[] mine = {rank};
    int[] theirs = {-1};
    world.sendRecv(mine, 1, MPI.INT, right, 0, theirs, 1, MPI.INT, left, 0);
    if (theirs[0] != left) {
      throw new IllegalStateException("got " + theirs[0] + " from rank " + left);
    }
    MPI.Finalize();
  }
}
