import io.jfabric.sim.Simulation;
import java.time.Duration;
import java.util.Locale;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Heat spreads round a ring of ranks, one of which is slow. The page shows who waits for it.
 *
 * <pre>./fabric sim -n 32 --machine edison --report run.html examples/Stencil.java</pre>
 */
public final class Stencil {
  private static final int CELLS = 2048;
  private static final int STEPS = 12;
  private static final int STEPS_PER_SUM = 6;

  private Stencil() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Comm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    int size = world.getSize();
    int left = (rank + size - 1) % size;
    int right = (rank + 1) % size;
    double[] mine = new double[CELLS];
    double[] fromLeft = new double[CELLS];
    double[] fromRight = new double[CELLS];
    mine[0] = rank == 0 ? 100 : 0;
    Duration work = Duration.ofNanos(rank == size / 3 ? 60_000 : 25_000);

    for (int step = 1; step <= STEPS; step++) {
      world.sendRecv(mine, CELLS, MPI.DOUBLE, right, 0, fromLeft, CELLS, MPI.DOUBLE, left, 0);
      world.sendRecv(mine, CELLS, MPI.DOUBLE, left, 1, fromRight, CELLS, MPI.DOUBLE, right, 1);
      for (int cell = 0; cell < CELLS; cell++) {
        mine[cell] = (fromLeft[cell] + 2 * mine[cell] + fromRight[cell]) / 4;
      }
      // In a simulation, computing is free unless it is charged.
      Simulation.current().ifPresent(simulation -> simulation.compute(work));
      if (step % STEPS_PER_SUM == 0) {
        double[] heat = {mine[0]};
        world.allReduce(heat, 1, MPI.DOUBLE, MPI.SUM);
        if (rank == 0) {
          System.out.printf(
              Locale.ROOT, "step %d: %.1f in all, %.1f here%n", step, heat[0], mine[0]);
        }
      }
    }
    MPI.Finalize();
  }
}
