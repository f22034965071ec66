import java.nio.IntBuffer;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/**
 * Rank 0 waits for each send before it refills the buffer.
 *
 * <pre>./fabric sim -n 4 --hostile --seeds 100 examples/bugs/BufferReuseFixed.java</pre>
 */
public final class BufferReuseFixed {
  private BufferReuseFixed() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Comm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    IntBuffer buffer = MPI.newIntBuffer(1);
    if (rank == 0) {
      for (int worker = 1; worker < world.getSize(); worker++) {
        buffer.put(0, worker);
        Request send = world.iSend(buffer, 1, MPI.INT, worker, 0);
        send.waitFor();
      }
    } else {
      world.recv(buffer, 1, MPI.INT, 0, 0);
    }
    MPI.Finalize();
  }
}
