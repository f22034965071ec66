import java.nio.IntBuffer;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/**
 * One variable holds two requests in turn, so the first is never completed.
 *
 * <pre>./fabric sim -n 4 examples/bugs/LostRequest.java</pre>
 */
public final class LostRequest {
  private LostRequest() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Comm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    int left = (rank + world.getSize() - 1) % world.getSize();
    int right = (rank + 1) % world.getSize();
    IntBuffer fromLeft = MPI.newIntBuffer(1);
    IntBuffer fromRight = MPI.newIntBuffer(1);
    Request request = world.iRecv(fromLeft, 1, MPI.INT, left, 0); // BUG: overwritten below
    request = world.iRecv(fromRight, 1, MPI.INT, right, 1);
    world.send(new int[] {rank}, 1, MPI.INT, right, 0);
    world.send(new int[] {rank}, 1, MPI.INT, left, 1);
    request.waitFor();
    MPI.Finalize();
  }
}
