import java.nio.DoubleBuffer;
import java.util.Arrays;
import mpi.*;

/**
 * Two ranks swap the first columns of a matrix of 1,024 rows in a direct buffer. It is the loop of
 * {@code strided_halo.c}. The argument is the number of columns, up to 64.
 */
public class StridedHalo {
  private static final int ROWS = 1024;
  private static final int ROW_LENGTH = 67;
  private static final int ROUNDS = 401;
  private static final int SWAPS = 200;

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    int other = 1 - rank;
    int width = Integer.parseInt(args[0]);
    DoubleBuffer sent = MPI.newDoubleBuffer(ROWS * ROW_LENGTH);
    DoubleBuffer received = MPI.newDoubleBuffer(ROWS * ROW_LENGTH);
    for (int i = 0; i < ROWS * ROW_LENGTH; i++) {
      sent.put(i, i + rank);
    }
    Datatype columns = Datatype.createVector(ROWS, width, ROW_LENGTH, MPI.DOUBLE);
    columns.commit();
    double[] seconds = new double[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      double start = MPI.wtime();
      for (int swap = 0; swap < SWAPS; swap++) {
        world.sendRecv(sent, 1, columns, other, 0, received, 1, columns, other, 0);
      }
      seconds[round] = MPI.wtime() - start;
    }
    for (int i = 0; i < ROWS * ROW_LENGTH; i++) {
      if (received.get(i) != (i % ROW_LENGTH < width ? i + other : 0)) {
        throw new AssertionError("rank " + rank + " has a wrong element at " + i);
      }
    }
    Arrays.sort(seconds);
    if (rank == 0) {
      System.out.printf("%.1f us%n", 1e6 * seconds[ROUNDS / 2] / SWAPS);
    }
    MPI.Finalize();
  }
}
