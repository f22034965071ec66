package io.jfabric.cli.launch;

import java.nio.LongBuffer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;

/** The one-sided part of a {@link TrainingJob}. */
final class TrainingWindows {
  private static final int ITEMS = 8192;

  private final Win window;
  private final int other;
  private final long[] longs = new long[ITEMS];
  private final LongBuffer direct = MPI.newLongBuffer(ITEMS);
  private final double[] doubles = new double[ITEMS];

  private TrainingWindows(Win window, int other) {
    this.window = window;
    this.other = other;
  }

  /** On the program's memory, which its owner must serve, and on the library's. */
  static void run(Intracomm world, int rounds) throws MPIException {
    int bytes = Long.BYTES * ITEMS;
    Win[] windows = {
      new Win(MPI.newByteBuffer(bytes), bytes, Long.BYTES, MPI.INFO_NULL, world),
      new Win(bytes, Long.BYTES, MPI.INFO_NULL, world, null, Win.FLAVOR_PRIVATE)
    };
    for (Win window : windows) {
      TrainingWindows training = new TrainingWindows(window, 1 - world.getRank());
      for (int round = 0; round < rounds; round++) {
        training.betweenFences(round % 2 == 0 ? 1 : ITEMS);
        training.underLocks(round % 2 == 0 ? MPI.LOCK_SHARED : MPI.LOCK_EXCLUSIVE);
      }
      window.free();
    }
  }

  private void betweenFences(int count) throws MPIException {
    window.fence(0);
    window.put(direct, count, MPI.LONG, other, 0, count, MPI.LONG);
    window.fence(0);
    window.get(longs, count, MPI.LONG, other, 0, count, MPI.LONG);
    window.fence(MPI.MODE_NOSUCCEED);
  }

  private void underLocks(int lock) throws MPIException {
    window.lock(lock, other, 0);
    window.put(doubles, 4, MPI.DOUBLE, other, 0, 4, MPI.DOUBLE);
    window.accumulate(doubles, 4, MPI.DOUBLE, other, 4, 4, MPI.DOUBLE, MPI.SUM);
    window.get(direct, 4, MPI.LONG, other, 8, 4, MPI.LONG);
    window.unlock(other);

    window.lockAll(0);
    window.fetchAndOp(longs, direct, MPI.LONG, other, 12, MPI.SUM);
    window.flush(other);
    window.compareAndSwap(longs, longs, direct, MPI.LONG, other, 13);
    window.unlockAll();
  }
}
