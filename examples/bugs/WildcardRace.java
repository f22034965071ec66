import io.jfabric.Job;
import java.time.Duration;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Rank 0 takes results from any source, and assumes that they come in the order of the ranks.
 *
 * <pre>./fabric sim -n 4 --hostile --seeds 100 examples/bugs/WildcardRace.java</pre>
 */
public final class WildcardRace {
  private WildcardRace() {}

  public static void main(String[] args) throws MPIException, InterruptedException {
    MPI.Init(args);
    Comm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    if (rank == 0) {
      int[] squares = new int[world.getSize()];
      int[] result = new int[1];
      for (int worker = 1; worker < squares.length; worker++) {
        world.recv(result, 1, MPI.INT, MPI.ANY_SOURCE, 0);
        squares[worker] = result[0];
        if (squares[worker] != worker * worker) {
          throw new AssertionError("wrong square for " + worker); // BUG: it is another worker's
        }
      }
    } else {
      Job.current().sleep(Duration.ofNanos(rank * 200_000L)); // Higher ranks have more to do.
      world.send(new int[] {rank * rank}, 1, MPI.INT, 0, 0);
    }
    MPI.Finalize();
  }
}
