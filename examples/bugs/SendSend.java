import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Partners both send and then receive, which works only for as long as sends are buffered.
 *
 * <pre>./fabric sim -n 4 --hostile --seeds 100 examples/bugs/SendSend.java</pre>
 */
public final class SendSend {
  private SendSend() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Comm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    int partner = rank ^ 1;
    if (partner < world.getSize()) {
      double[] mine = {rank};
      double[] theirs = {-1};
      world.send(mine, 1, MPI.DOUBLE, partner, 0); // BUG: may wait for the receive
      world.recv(theirs, 1, MPI.DOUBLE, partner, 0);
      if (theirs[0] != partner) {
        throw new IllegalStateException("got " + theirs[0] + " from rank " + partner);
      }
    }
    MPI.Finalize();
  }
}
