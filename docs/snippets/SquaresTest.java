import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.jfabric.Job;
import io.jfabric.testkit.RankTest;
import mpi.MPI;
import mpi.Status;

class SquaresTest {
  @RankTest(ranks = 3, seeds = 100)
  void collectsTheSquares(Job job) throws Exception {
    MPI.Init(new String[0]);
    int[] value = {job.rank() * job.rank()};
    if (job.rank() == 0) {
      int[] squares = new int[3];
      for (int worker = 1; worker < 3; worker++) {
        Status status = MPI.COMM_WORLD.recv(value, 1, MPI.INT, MPI.ANY_SOURCE, 0);
        squares[worker] = value[0];
      }
      assertArrayEquals(new int[] {0, 1, 4}, squares);
    } else {
      Thread.sleep(0, 100_000 * job.rank()); // The work. Rank 2 has more of it.
      MPI.COMM_WORLD.send(value, 1, MPI.INT, 0, 0);
    }
    MPI.Finalize();
  }
}
