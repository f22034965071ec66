import io.jfabric.Job;
import java.time.Duration;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Status;

/**
 * Rank 0 takes results from any source, and files each under the rank that sent it.
 *
 * <pre>./fabric sim -n 4 --hostile --seeds 100 examples/bugs/WildcardRaceFixed.java</pre>
 */
public final class WildcardRaceFixed {
  private WildcardRaceFixed() {}

  public static void main(String[] args) throws MPIException, InterruptedException {
    MPI.Init(args);
    Comm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    if (rank == 0) {
      int[] squares = new int[world.getSize()];
      int[] result = new int[1];
      for (int worker = 1; worker < squares.length; worker++) {
        Status status = world.recv(result, 1, MPI.INT, MPI.ANY_SOURCE, 0);
        squares[status.getSource()] = result[0];
      }
      for (int worker = 1; worker < squares.length; worker++) {
        if (squares[worker] != worker * worker) {
          throw new AssertionError("wrong square for " + worker);
        }
      }
    } else {
      Job.current().sleep(Duration.ofNanos(rank * 200_000L)); // Higher ranks have more to do.
      world.send(new int[] {rank * rank}, 1, MPI.INT, 0, 0);
    }
    MPI.Finalize();
  }
}
