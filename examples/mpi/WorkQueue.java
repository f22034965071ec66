import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.stream.IntStream;
import mpi.*;

/**
 * Counts the primes below a million with no master: each rank takes the next task by a
 * fetch-and-add on a window, and adds its result there too.
 *
 * <p>{@code ./fabric run -n 4 examples/mpi/WorkQueue.java}
 */
public class WorkQueue {
  private static final int TASKS = 200;
  private static final int NUMBERS_PER_TASK = 5000;
  private static final int PRIMES_BELOW_A_MILLION = 78_498;

  // The ints in rank 0's window: the next task, the primes so far, and how often each task was
  // done.
  private static final int NEXT_TASK = 0;
  private static final int PRIMES = 1;
  private static final int DONE = 2;

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    int bytes = world.getRank() == 0 ? (DONE + TASKS) * Integer.BYTES : 0;
    // With no buffer the window allocates, and ranks on one host then need no help from rank 0.
    Win window = new Win(bytes, Integer.BYTES, MPI.INFO_NULL, world, null, Win.FLAVOR_PRIVATE);

    int[] one = {1};
    int[] task = new int[1];
    window.lockAll(0);
    while (true) {
      window.fetchAndOp(one, task, MPI.INT, 0, NEXT_TASK, MPI.SUM);
      window.flush(0);
      if (task[0] >= TASKS) {
        break;
      }
      int[] primes = {countPrimes(task[0] * NUMBERS_PER_TASK)};
      window.accumulate(primes, 1, MPI.INT, 0, PRIMES, 1, MPI.INT, MPI.SUM);
      window.accumulate(one, 1, MPI.INT, 0, DONE + task[0], 1, MPI.INT, MPI.SUM);
    }
    window.unlockAll();
    world.barrier();

    if (world.getRank() == 0) {
      window.lock(MPI.LOCK_SHARED, 0, 0);
      int[] results = window.getSegment().toArray(ValueLayout.JAVA_INT);
      window.unlock(0);
      if (results[PRIMES] != PRIMES_BELOW_A_MILLION
          || Arrays.stream(results).skip(DONE).anyMatch(times -> times != 1)) {
        throw new AssertionError("tasks were lost or repeated: " + Arrays.toString(results));
      }
      System.out.println(results[PRIMES] + " primes in " + TASKS + " tasks");
    }
    window.free();
    MPI.Finalize();
  }

  private static int countPrimes(int first) {
    return (int)
        IntStream.range(first, first + NUMBERS_PER_TASK).filter(WorkQueue::isPrime).count();
  }

  private static boolean isPrime(int number) {
    for (int divisor = 2; divisor * divisor <= number; divisor++) {
      if (number % divisor == 0) {
        return false;
      }
    }
    return number > 1;
  }
}
