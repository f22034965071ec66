package io.jfabric.cli.launch;

import java.nio.DoubleBuffer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Win;

/**
 * The simulated ranks whose classes and method profiles go into the cache of {@code fabric sim}.
 */
public final class TrainingSimulation {
  private static final int[] COUNTS = {1, 1, 100, 1, 4000};

  private TrainingSimulation() {}

  public static void main(String[] args) throws MPIException {
    long startNanos = System.nanoTime();
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    int size = world.getSize();
    int left = (rank + size - 1) % size;
    int right = (rank + 1) % size;
    for (int count : COUNTS) {
      double[] out = new double[count];
      double[] in = new double[count];
      DoubleBuffer direct = MPI.newDoubleBuffer(count);
      world.sendRecv(out, count, MPI.DOUBLE, right, 0, in, count, MPI.DOUBLE, left, 0);
      Request receive = world.iRecv(direct, count, MPI.DOUBLE, MPI.ANY_SOURCE, 1);
      world.send(out, count, MPI.DOUBLE, left, 1);
      Request send = world.iSend(out, count, MPI.DOUBLE, right, 2);
      world.recv(in, count, MPI.DOUBLE, left, 2);
      Request.waitAll(new Request[] {receive, send});
      world.allReduce(out, in, count, MPI.DOUBLE, MPI.SUM);
      world.allReduce(new int[1], 1, MPI.INT, MPI.MAX);
      world.bcast(new byte[count], count, MPI.BYTE, 0);
      world.reduce(new long[1], new long[1], 1, MPI.LONG, MPI.SUM, 0);
      world.barrier();
    }
    Intracomm row = world.split(rank / 4, rank);
    int[] all = new int[4];
    row.gather(new int[1], 1, MPI.INT, all, 1, MPI.INT, 0);
    row.scatter(all, 1, MPI.INT, new int[1], 1, MPI.INT, 0);
    row.allGather(all, 1, MPI.INT);
    row.allToAll(new int[4], 1, MPI.INT, all, 1, MPI.INT);
    row.createCart(new int[] {2, 2}, new boolean[2], false).free();
    Win window = new Win(all, 4, 1, MPI.INFO_NULL, row);
    window.fence(0);
    window.put(new int[1], 1, MPI.INT, (rank + 1) % 4, 0, 1, MPI.INT);
    window.fence(0);
    window.free();
    row.free();
    MPI.Finalize();
    if (rank == 0) {
      System.out.printf("%d ranks in %.3f s%n", size, (System.nanoTime() - startNanos) / 1e9);
    }
  }
}
