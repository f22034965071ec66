import java.nio.IntBuffer;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;

/**
 * A barrier stands where a fence should, so a rank may read before its neighbour's put has landed.
 *
 * <pre>./fabric sim -n 4 --hostile --seeds 100 examples/bugs/MissingFence.java</pre>
 */
public final class MissingFence {
  private MissingFence() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Comm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    int left = (rank + world.getSize() - 1) % world.getSize();
    int right = (rank + 1) % world.getSize();
    IntBuffer inbox = MPI.newIntBuffer(1).put(0, -1);
    IntBuffer mine = MPI.newIntBuffer(1).put(0, rank);
    Win window = new Win(inbox, 1, 1, MPI.INFO_NULL, world);

    window.fence(0);
    window.put(mine, 1, MPI.INT, right, 0, 1, MPI.INT); // BUG: only a fence completes this
    world.barrier();
    if (inbox.get(0) != left) {
      throw new AssertionError("the inbox holds " + inbox.get(0));
    }
    window.fence(0);
    window.free();
    MPI.Finalize();
  }
}
