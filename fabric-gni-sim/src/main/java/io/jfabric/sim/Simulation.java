package io.jfabric.sim;

import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.Job;
import io.jfabric.sim.run.CurrentRank;
import io.jfabric.sim.run.SimulationBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One machine with its ranks, in virtual time. Either {@link #run} code on every rank, or {@link
 * #openFabric open fabrics} and {@link #step} by hand. Thread-safe; simulations do not affect each
 * other.
 *
 * <p>The seed fixes all that happens, as long as ranks take their time, sleep and threads from
 * their {@link Job}. Any other thread that uses the fabric during a run inherits its rank and
 * works, but the run no longer replays.
 */
public interface Simulation extends AutoCloseable {
  /** A builder for two ranks on an Aries machine, with seed 0 and no faults. */
  static Builder builder() {
    return new SimulationBuilder(Fault::isDrawn);
  }

  /** The simulation that the calling thread is a rank of. */
  static Optional<Simulation> current() {
    return CurrentRank.simulation();
  }

  /**
   * Runs the code on every rank, where {@link Job#current()} and {@link Fabric#open()} give that
   * rank's own, and returns when all have ended. A simulation runs once.
   *
   * <p>When a rank is killed or the run fails, its threads are unwound by an {@link Error} from the
   * call that they are blocked in.
   *
   * @throws SimulationException if a rank throws or aborts, or the ranks can never end
   */
  void run(RankMain main) throws InterruptedException;

  /**
   * Runs the code on every rank as {@link #run} does, and collects the results.
   *
   * @return each rank's result, by rank; null for a rank that was killed
   * @throws SimulationException if a rank throws or aborts, or the ranks can never end
   */
  <T> List<@Nullable T> call(RankFunction<T> function) throws InterruptedException;

  /**
   * Opens a fabric on a rank's NIC, from any thread. It stays open when that rank's code returns.
   * Outside a run, the machine advances when it is stepped, when a read finds nothing, and while
   * any thread waits.
   */
  Fabric openFabric(int rank, Hints hints);

  /**
   * Advances to the next event. Not during a run.
   *
   * @return false if there is none
   */
  boolean step();

  /** Steps until nothing is under way. Endpoints see the outcome when they are next polled. */
  void runUntilIdle();

  /** Steps through a span of time. */
  void runFor(Duration time);

  /** The virtual time since the start; in a rank, by the calling thread's clock. */
  Duration now();

  /** Charges the calling rank for computing, which otherwise takes no virtual time. */
  void compute(Duration time);

  /**
   * Makes a fault strike now.
   *
   * @throws IllegalArgumentException if it names a rank or link that is not there
   */
  void inject(Fault fault);

  /** A hash of every event so far and its time. It is equal across runs and JVMs for one seed. */
  long digest();

  /** The number of events so far. */
  long events();

  /** The seed that replays this simulation. */
  long seed();

  /** The number of ranks. */
  int ranks();

  /** The machine, in the shape that was chosen for the job. */
  Machine machine();

  /** The node that a rank runs on, by the machine's numbers. */
  int nodeOf(int rank);

  /** How often a rank has been restarted. */
  int restarts(int rank);

  /** The counters of the NIC on a rank's node. */
  NicStatistics nicStatistics(int rank);

  /** The counters of every link that has been used, the busiest first. */
  List<LinkStatistics> linkStatistics();

  /** Kills every rank, so that nothing waits for it any more. The counters can still be read. */
  @Override
  void close();

  /** What each rank runs. One instance is called on each rank's own thread, one rank at a time. */
  @FunctionalInterface
  interface RankMain {
    /**
     * Runs one rank's code.
     *
     * @param job that rank's view of the job
     * @throws Throwable anything, which fails the run with a {@link SimulationException}
     */
    void run(Job job) throws Throwable;
  }

  /**
   * What each rank runs, with a result. One instance is called on each rank's own thread, one rank
   * at a time.
   */
  @FunctionalInterface
  interface RankFunction<T> {
    /**
     * Runs one rank's code, and returns its entry in the result of {@link Simulation#call}.
     *
     * @param job that rank's view of the job
     * @throws Throwable anything, which fails the run with a {@link SimulationException}
     */
    @Nullable T call(Job job) throws Throwable;
  }

  /** Describes a simulation. Not thread-safe; it may build many. */
  interface Builder {
    /** The machine to simulate; {@link Machine#aries()} by default. */
    Builder machine(Machine machine);

    /** The number of ranks; by default as many as fill the nodes that are named, or else 2. */
    Builder ranks(int ranks);

    /** How many consecutive ranks share a node and its NIC; 1 by default. */
    Builder ranksPerNode(int ranks);

    /** The nodes to fill, by the machine's numbers; 0, 1, 2 and so on by default. */
    Builder nodes(int... nodes);

    /** Uses the two nodes with the longest route between them. */
    Builder farthestNodes();

    /**
     * Takes nodes that the seed draws from the whole machine, as on one that is busy. A machine of
     * no fixed size is made about four times as large as the job.
     */
    default Builder scatteredNodes() {
      throw new UnsupportedOperationException("use the builder of Simulation.builder()");
    }

    /** The seed from which every random choice is drawn; 0 by default. */
    Builder seed(long seed);

    /**
     * Delays and reorders transfers, and makes some of them retry, all drawn from the seed. No
     * operation fails of it, so a correct program gives the same results.
     */
    Builder recoverableFaults(boolean on);

    /** Faults to strike at set times. {@link #build} refuses those that {@link #inject} would. */
    Builder faults(FaultScript script);

    /**
     * Promises that only one thread steps the simulation by hand. A timed wait then jumps to its
     * time-out when nothing is under way. Otherwise it lets that much real time pass, since another
     * thread may yet send.
     */
    Builder singleThreaded(boolean promised);

    /**
     * Makes the simulation.
     *
     * @throws IllegalArgumentException if the ranks do not fit the machine or the nodes
     */
    Simulation build();
  }
}
