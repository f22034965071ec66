import java.nio.IntBuffer;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/**
 * Both requests are kept, and both are completed.
 *
 * <pre>./fabric sim -n 4 examples/bugs/LostRequestFixed.java</pre>
 */
public final class LostRequestFixed {
  private LostRequestFixed() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Comm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    int left = (rank + world.getSize() - 1) % world.getSize();
    int right = (rank + 1) % world.getSize();
    IntBuffer fromLeft = MPI.newIntBuffer(1);
    IntBuffer fromRight = MPI.newIntBuffer(1);
    Request[] requests = {
      world.iRecv(fromLeft, 1, MPI.INT, left, 0), world.iRecv(fromRight, 1, MPI.INT, right, 1)
    };
    world.send(new int[] {rank}, 1, MPI.INT, right, 0);
    world.send(new int[] {rank}, 1, MPI.INT, left, 1);
    Request.waitAll(requests);
    MPI.Finalize();
  }
}
