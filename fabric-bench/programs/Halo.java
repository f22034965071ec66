import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * The workload on which the simulator's wall time is measured. In each of 20 steps a rank passes 1
 * KiB round a ring in both directions, and then all sum one number.
 *
 * <pre>./fabric sim -n 4096 --machine edison --shared-statics fabric-bench/programs/Halo.java</pre>
 */
public class Halo {
  private static final int STEPS = 20;
  private static final int DOUBLES = 1024 / Double.BYTES;

  public static void main(String[] arguments) throws MPIException {
    MPI.Init(arguments);
    Intracomm all = MPI.COMM_WORLD;
    int me = all.getRank();
    int[] neighbours = {(me + 1) % all.getSize(), Math.floorMod(me - 1, all.getSize())};
    double[] edge = new double[DOUBLES];
    double[] halo = new double[DOUBLES];
    double[] total = {0};
    for (int step = 0; step < STEPS; step++) {
      edge[0] = me + step;
      for (int way = 0; way < 2; way++) {
        int to = neighbours[way];
        int from = neighbours[1 - way];
        all.sendRecv(edge, DOUBLES, MPI.DOUBLE, to, way, halo, DOUBLES, MPI.DOUBLE, from, way);
      }
      all.allReduce(halo, total, 1, MPI.DOUBLE, MPI.SUM);
    }
    if (me == 0) {
      System.out.println((long) total[0]);
    }
    MPI.Finalize();
  }
}
