import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Every rank of a ring receives before it sends, so none ever sends.
 *
 * <pre>./fabric sim -n 4 examples/bugs/ReceiveCycle.java</pre>
 */
public final class ReceiveCycle {
  private ReceiveCycle() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Comm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    int left = (rank + world.getSize() - 1) % world.getSize();
    int right = (rank + 1) % world.getSize();
    int[] mine = {rank};
    int[] theirs = {-1};
    world.recv(theirs, 1, MPI.INT, left, 0); // BUG: the left neighbour is waiting too
    world.send(mine, 1, MPI.INT, right, 0);
    if (theirs[0] != left) {
      throw new IllegalStateException("got " + theirs[0] + " from rank " + left);
    }
    MPI.Finalize();
  }
}
