import java.nio.IntBuffer;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/**
 * Rank 0 refills its buffer while the send of its last contents is still under way.
 *
 * <pre>./fabric sim -n 4 --hostile --seeds 100 examples/bugs/BufferReuse.java</pre>
 */
public final class BufferReuse {
  private BufferReuse() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Comm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    IntBuffer buffer = MPI.newIntBuffer(1);
    if (rank == 0) {
      Request[] sends = new Request[world.getSize() - 1];
      for (int worker = 1; worker < world.getSize(); worker++) {
        buffer.put(0, worker);
        sends[worker - 1] = world.iSend(buffer, 1, MPI.INT, worker, 0); // BUG: refilled too soon
      }
      Request.waitAll(sends);
    } else {
      world.recv(buffer, 1, MPI.INT, 0, 0);
    }
    MPI.Finalize();
  }
}
