import java.util.Arrays;
import java.util.SplittableRandom;
import mpi.*;

/**
 * Sorts random keys across the ranks: splitters come from a regular sample, and one alltoallv sends
 * each key to the rank that owns its range.
 *
 * <p>{@code ./fabric run -n 4 examples/mpi/SampleSort.java [KEYS_PER_RANK]}
 */
public class SampleSort {
  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    int count = args.length > 0 ? Integer.parseInt(args[0]) : 50_000;
    long[] keys = new SplittableRandom(world.getRank()).longs(count).toArray();
    long[] before = fingerprint(world, keys);

    long[] sorted = sort(world, keys);

    // Each rank's keys are in order, so none may be less than the largest on the ranks below.
    long[] below = {Long.MIN_VALUE};
    long[] largest = {Arrays.stream(sorted).max().orElse(Long.MIN_VALUE)};
    world.exScan(largest, below, 1, MPI.LONG, MPI.MAX);
    if (world.getRank() > 0 && sorted.length > 0 && sorted[0] < below[0]) {
      throw new AssertionError("the keys of rank " + world.getRank() + " start too low");
    }
    if (!Arrays.equals(fingerprint(world, sorted), before)) {
      throw new AssertionError("keys were lost or changed");
    }
    int[] fullest = {sorted.length, world.getRank()};
    world.reduce(fullest, 1, MPI.INT2, MPI.MAXLOC, 0);
    if (world.getRank() == 0) {
      System.out.println(
          "sorted " + before[0] + " keys; rank " + fullest[1] + " has the most, " + fullest[0]);
    }
    MPI.Finalize();
  }

  private static long[] sort(Intracomm world, long[] keys) throws MPIException {
    int size = world.getSize();
    Arrays.sort(keys);
    long[] sample = new long[size];
    Arrays.setAll(sample, i -> keys[(int) ((long) keys.length * i / size)]);
    long[] samples = new long[size * size];
    world.allGather(sample, size, MPI.LONG, samples, size, MPI.LONG);
    Arrays.sort(samples);

    int[] sentCounts = new int[size];
    int owner = 0;
    for (long key : keys) {
      while (owner < size - 1 && key >= samples[(owner + 1) * size + size / 2]) {
        owner++;
      }
      sentCounts[owner]++;
    }
    int[] counts = new int[size];
    world.allToAll(sentCounts, 1, MPI.INT, counts, 1, MPI.INT);
    long[] own = new long[Arrays.stream(counts).sum()];
    world.allToAllv(
        keys, sentCounts, starts(sentCounts), MPI.LONG, own, counts, starts(counts), MPI.LONG);
    Arrays.sort(own);
    return own;
  }

  private static int[] starts(int[] counts) {
    int[] starts = new int[counts.length];
    for (int i = 1; i < counts.length; i++) {
      starts[i] = starts[i - 1] + counts[i - 1];
    }
    return starts;
  }

  /** The number of all ranks' keys, their sum and the sum of their squares. */
  private static long[] fingerprint(Intracomm world, long[] keys) throws MPIException {
    long[] sums = {
      keys.length, Arrays.stream(keys).sum(), Arrays.stream(keys).map(key -> key * key).sum()
    };
    world.allReduce(sums, sums.length, MPI.LONG, MPI.SUM);
    return sums;
  }
}
