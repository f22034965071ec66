import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/**
 * Partners post their receives before they send, and so need no buffering.
 *
 * <pre>./fabric sim -n 4 --hostile --seeds 100 examples/bugs/SendSendFixed.java</pre>
 */
public final class SendSendFixed {
  private SendSendFixed() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Comm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    int partner = rank ^ 1;
    if (partner < world.getSize()) {
      double[] mine = {rank};
      double[] theirs = {-1};
      Request receive = world.iRecv(theirs, 1, MPI.DOUBLE, partner, 0);
      world.send(mine, 1, MPI.DOUBLE, partner, 0);
      receive.waitFor();
      if (theirs[0] != partner) {
        throw new IllegalStateException("got " + theirs[0] + " from rank " + partner);
      }
    }
    MPI.Finalize();
  }
}
