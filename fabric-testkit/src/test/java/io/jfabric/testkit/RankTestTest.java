package io.jfabric.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Job;
import io.jfabric.sim.Fault;
import io.jfabric.sim.Simulation;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Win;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

/** Correct tests, which must pass. */
class RankTestTest {
  /** One copy for all ranks, where a test shares it. */
  public static final class Tally {
    public static final AtomicInteger NEXT = new AtomicInteger();
    public static final Set<String> SEEN = ConcurrentHashMap.newKeySet();

    private Tally() {}
  }

  private static final List<String> CALLS = new ArrayList<>();
  private int tests;

  @BeforeAll
  static void first() {
    CALLS.add("all");
  }

  @BeforeEach
  void each() {
    CALLS.add("each");
  }

  @RankTest(
      ranks = 3,
      providers = {"gni-sim", "tcp", "local"})
  void everyRankAndSeedStartsAfresh(Job job, @TempDir Path folder) {
    CALLS.add("rank " + job.rank());
    assertThat(CALLS).containsExactly("all", "each", "rank " + job.rank());
    assertThat(++tests).isEqualTo(1);
    assertThat(job.size()).isEqualTo(3);
    assertThat(folder).isDirectory();
  }

  @RankTest(ranks = 3, seeds = 4, machine = "gemini", share = Tally.class)
  void aSharedClassSeesEveryRankAndSeed(Job job, Simulation simulation)
      throws InterruptedException {
    Tally.SEEN.add(simulation.seed() + "/" + job.rank());
    job.barrier();
    assertThat(Tally.SEEN).contains("0/0", "0/2", simulation.seed() + "/1");
    assertThat(simulation.machine().name()).isEqualTo("gemini");
  }

  @RankTest(virtualClocks = true, seeds = 1, twice = true)
  void theJdksClocksCanBeVirtual(Job job) {
    long start = System.nanoTime();
    job.charge(Duration.ofHours(2));
    assertThat(System.nanoTime() - start).isEqualTo(Duration.ofHours(2).toNanos());
  }

  @RankTest(ranks = 3, seeds = 1)
  void aParallelStreamBelongsToItsRank(Job job) {
    assertThat(IntStream.range(0, 5_000).parallel().map(_ -> Job.current().rank()).distinct())
        .containsExactly(job.rank());
  }

  @RankTest(jitter = false)
  void sleepAndFaultsTakeVirtualTime(Job job, Simulation simulation) throws Exception {
    Thread.sleep(Duration.ofHours(1));
    MPI.Init(new String[0]);
    if (job.rank() == 0) {
      simulation.inject(Fault.delay(0, 1, Duration.ofMinutes(1)));
    }
    MPI.COMM_WORLD.barrier();
    MPI.Finalize();
    assertThat(simulation.now()).isGreaterThan(Duration.ofMinutes(61));
  }

  @Nested
  class UnderHostility {
    @RankTest(ranks = 7, seeds = 20, hostile = true, twice = true)
    void aCorrectMpiProgramRaisesNoAlarm() throws MPIException {
      MPI.Init(new String[0]);
      Comm world = MPI.COMM_WORLD;
      int rank = world.getRank();
      int size = world.getSize();
      for (int count : new int[] {1, 20_000}) {
        int[] mine = IntStream.generate(() -> rank).limit((long) count * size).toArray();
        int[] all = new int[mine.length];
        world.allToAll(mine, count, MPI.INT, all, count, MPI.INT);
        world.allGather(mine, count, MPI.INT, all, count, MPI.INT);
        world.allReduce(all, all.length, MPI.INT, MPI.SUM);
        Request broadcast = world.iBcast(all, all.length, MPI.INT, 3);
        world.sendRecvReplace(mine, count, MPI.INT, (rank + 1) % size, 0, MPI.ANY_SOURCE, 0);
        broadcast.waitFor();
        assertThat(all[all.length - 1]).isEqualTo(size * (size - 1));
        assertThat(mine[0]).isEqualTo((rank + size - 1) % size);
      }
      IntBuffer sum = MPI.newIntBuffer(1);
      Win window = new Win(sum, 1, 1, MPI.INFO_NULL, world);
      window.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
      window.accumulate(MPI.newIntBuffer(1).put(0, 1), 1, MPI.INT, 0, 0, 1, MPI.INT, MPI.SUM);
      window.unlock(0);
      window.free();
      assertThat(sum.get(0)).isEqualTo(rank == 0 ? size : 0);
      MPI.Finalize();
    }
  }
}
