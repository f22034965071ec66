package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.ints;
import static io.jfabric.mpi.Ranks.run;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.Job;
import io.jfabric.launch.LocalLauncher;
import io.jfabric.launch.Program;
import io.jfabric.mpi.engine.TagLayout;
import io.jfabric.sim.Fault;
import io.jfabric.sim.Simulation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicIntegerArray;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WindowLockTest {
  private static Win windowOf(Intracomm world, int[] memory) throws MPIException {
    return new Win(memory, memory.length, 1, MPI.INFO_NULL, world);
  }

  private static void sleepMicros(long micros) throws InterruptedException {
    Job.current().sleep(Duration.ofNanos(1000 * micros));
  }

  @ParameterizedTest
  @ValueSource(strings = {"shared", "exclusive", "all"})
  void pollersDoNotStarveAWriter(String lock) throws Exception {
    run(
        6,
        (world, rank) -> {
          Win window = windowOf(world, new int[1]);
          int[] flag = {0};
          if (rank == 5) {
            sleepMicros(100);
            window.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
            window.put(ints(1), 1, MPI.INT, 0, 0, 1, MPI.INT);
            window.unlock(0);
          }
          for (double start = MPI.wtime(); rank < 5 && flag[0] == 0; ) {
            assertThat(MPI.wtime() - start)
                .as("virtual seconds without the write")
                .isLessThan(0.0005);
            if (lock.equals("all")) {
              window.lockAll(0);
              window.get(flag, 1, MPI.INT, 0, 0, 1, MPI.INT);
              window.unlockAll();
            } else {
              window.lock(lock.equals("shared") ? MPI.LOCK_SHARED : MPI.LOCK_EXCLUSIVE, 0, 0);
              window.get(flag, 1, MPI.INT, 0, 0, 1, MPI.INT);
              window.unlock(0);
            }
          }
          window.free();
        });
  }

  @Test
  void writersTakeTurnsInTheOrderOfTheirRequests() throws Exception {
    List<Integer> turns = new CopyOnWriteArrayList<>();
    Ranks.run(
        Ranks.machine(5, 1),
        TagLayout.SOURCE_IN_DATA,
        MPI.THREAD_SINGLE,
        (world, rank) -> {
          Win window = windowOf(world, new int[1]);
          sleepMicros(ints(0, 0, 3000, 1000, 2000)[rank]);
          for (int round = 0; round < 3 && rank > 0; round++) {
            window.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
            turns.add(rank);
            sleepMicros(5000);
            window.unlock(0);
          }
          window.free();
        });
    assertThat(turns).containsExactly(1, 3, 4, 2, 1, 3, 4, 2, 1, 3, 4, 2);
  }

  @Test
  void aReaderThatComesAfterAWaitingWriterSeesItsWrite() throws Exception {
    run(
        4,
        (world, rank) -> {
          Win window = windowOf(world, new int[1]);
          int[] seen = {-1};
          if (rank > 0) {
            sleepMicros(10_000L * rank);
            window.lock(rank == 2 ? MPI.LOCK_EXCLUSIVE : MPI.LOCK_SHARED, 0, 0);
            window.getAccumulate(
                ints(rank), 1, MPI.INT, seen, 1, MPI.INT, 0, 0, 1, MPI.INT, MPI.MAX);
            sleepMicros(100_000);
            window.unlock(0);
            assertThat(seen).containsExactly(rank - 1);
          }
          window.free();
        });
  }

  @Test
  void aWaitingWriterAdmitsAReaderThatAnotherReaderWaitsFor() throws Exception {
    run(
        4,
        (world, rank) -> {
          Win window = windowOf(world, new int[1]);
          if (rank > 0) {
            sleepMicros(1000L * rank);
            window.lock(rank == 2 ? MPI.LOCK_EXCLUSIVE : MPI.LOCK_SHARED, 0, 0);
            if (rank != 2) {
              world.sendRecvReplace(ints(0), 1, MPI.INT, 4 - rank, 0, 4 - rank, 0);
            }
            window.unlock(0);
          }
          window.free();
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {MPI.LOCK_EXCLUSIVE, MPI.LOCK_SHARED})
  void aWaiterThatCannotReachTheHolderFails(int lockType) throws Exception {
    run(
        3,
        (world, rank) -> {
          Win window = windowOf(world, new int[1]);
          window.setErrhandler(MPI.ERRORS_RETURN);
          if (rank == 1) {
            window.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
          }
          world.allToAll(new int[3], 1, MPI.INT, new int[3], 1, MPI.INT);
          if (rank == 2) {
            sleepMicros(1000);
            Simulation simulation = Simulation.current().orElseThrow();
            simulation.inject(Fault.partition(1));
            Ranks.assertFails(MPI.ERR_PROC_ABORTED, () -> window.lock(lockType, 0, 0));
            simulation.inject(Fault.repair());
          }
        });
  }

  @Test
  void aLockCycleIsReportedAsADeadlock() {
    assertThatThrownBy(
            () ->
                run(
                    2,
                    (world, rank) -> {
                      Win window = windowOf(world, new int[1]);
                      window.lock(MPI.LOCK_EXCLUSIVE, rank, 0);
                      world.barrier();
                      window.lock(MPI.LOCK_EXCLUSIVE, 1 - rank, 0);
                    }))
        .hasMessageContaining("deadlock");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void aRandomMixOfLocksExcludesAndEnds(int seed) throws Exception {
    int ranks = 6;
    int writer = 1000;
    AtomicIntegerArray holders = new AtomicIntegerArray(ranks);
    Ranks.run(
        Ranks.machine(ranks, seed),
        TagLayout.values()[seed % 2],
        MPI.THREAD_SINGLE,
        (world, rank) -> {
          Win window = windowOf(world, new int[1]);
          SplittableRandom random = new SplittableRandom(100L * seed + rank);
          for (int round = 0; round < 60; round++) {
            int target = random.nextInt(2);
            int kind = random.nextInt(3);
            int weight = kind == 0 ? writer : 1;
            if (kind == 2) {
              window.lockAll(0);
            } else {
              window.lock(kind == 0 ? MPI.LOCK_EXCLUSIVE : MPI.LOCK_SHARED, target, 0);
            }
            int[] targets = kind == 2 ? ints(target, 1 - target) : ints(target);
            for (int each : targets) {
              window.rGet(ints(0), 1, MPI.INT, each, 0, 1, MPI.INT).waitFor();
              assertThat(holders.getAndAdd(each, weight)).isLessThan(kind == 0 ? 1 : writer);
              sleepMicros(random.nextInt(10));
            }
            for (int each : targets) {
              holders.addAndGet(each, -weight);
            }
            if (kind == 2) {
              window.unlockAll();
            } else {
              window.unlock(target);
            }
          }
          window.free();
        });
  }

  @Test
  void threadsOfOneRankShareTheLockOfUnalignedAccumulates() throws Exception {
    Ranks.run(
        Ranks.machine(3, 1),
        TagLayout.SOURCE_IN_DATA,
        MPI.THREAD_MULTIPLE,
        (world, rank) -> {
          Win window = new Win(new byte[8], 8, 1, MPI.INFO_NULL, world);
          window.lockAll(0);
          List<Thread> threads = new ArrayList<>();
          for (int i = 0; i < 3; i++) {
            threads.add(Job.current().startThread("adder", () -> addTenTimes(window)));
          }
          for (Thread thread : threads) {
            Job.current().join(thread);
          }
          window.unlockAll();
          int[] sum = {0};
          window.fence(0);
          window.get(sum, 1, MPI.INT, 0, 1, 1, MPI.INT);
          window.fence(0);
          assertThat(sum).containsExactly(90);
          window.free();
        });
  }

  private static void addTenTimes(Win window) {
    try {
      for (int i = 0; i < 10; i++) {
        window.accumulate(ints(1), 1, MPI.INT, 0, 1, 1, MPI.INT, MPI.SUM);
      }
    } catch (MPIException e) {
      throw new AssertionError(e);
    }
  }

  @ParameterizedTest
  @CsvSource({"shm, absent", "tcp, present"})
  void processesTakeTurnsAndNeedNoOwnerOfSharedMemory(String provider, String owner)
      throws Exception {
    List<String> output = new CopyOnWriteArrayList<>();
    int exitCode =
        LocalLauncher.of(Program.ofClass(Contenders.class), 4)
            .provider(provider)
            .arguments(List.of(owner))
            .jvmOptions(List.of("-XX:TieredStopAtLevel=1"))
            .output(output::add, output::add)
            .run();
    assertThat(exitCode).as("%s", output).isZero();
  }

  public static final class Contenders {
    private static final int ROUNDS = 100;

    private Contenders() {}

    public static void main(String[] args) throws Exception {
      MPI.Init(args);
      Intracomm world = MPI.COMM_WORLD;
      Win window = new Win(8, 4, MPI.INFO_NULL, world, null, Win.FLAVOR_PRIVATE);
      int[] pair = new int[2];
      for (int round = 0; round < ROUNDS && world.getRank() > 0; round++) {
        window.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
        window.rGet(pair, 1, MPI.INT, 0, 0, 1, MPI.INT).waitFor();
        pair[0]++;
        window.rPut(pair, 1, MPI.INT, 0, 0, 1, MPI.INT).waitFor();
        Thread.sleep(Duration.ofNanos(100_000));
        window.put(pair, 1, MPI.INT, 0, 1, 1, MPI.INT);
        window.unlock(0);
        window.lock(MPI.LOCK_SHARED, 0, 0);
        window.get(pair, 2, MPI.INT, 0, 0, 2, MPI.INT);
        window.unlock(0);
        assertThat(pair[0]).isEqualTo(pair[1]);
      }
      while (world.getRank() == 0 && window.getSegment().get(JAVA_INT, 4) < 3 * ROUNDS) {
        if (args[0].equals("present")) {
          window.sync();
        } else {
          Thread.sleep(1);
        }
      }
      window.free();
      MPI.Finalize();
    }
  }

  @Test
  void aStalledLockWarnsAndNamesItsTarget(@TempDir Path folder) throws Exception {
    Path warned = folder.resolve("warned");
    int exitCode =
        LocalLauncher.of(Program.ofClass(Staller.class), 2)
            .provider("shm")
            .arguments(List.of(warned.toString()))
            .jvmOptions(List.of("-XX:TieredStopAtLevel=1", "-Dfabric.stall.warning=200ms"))
            .output(line -> noteWarning(line, warned), line -> noteWarning(line, warned))
            .run();
    assertThat(exitCode).isZero();
    assertThat(warned).content().contains("No progress");
  }

  private static void noteWarning(String line, Path warned) {
    try {
      if (line.contains("MPI_Win_lock(target 0")) {
        Files.writeString(warned, line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Rank 0 holds a lock that rank 1 wants, until a file exists. */
  public static final class Staller {
    private Staller() {}

    public static void main(String[] args) throws Exception {
      MPI.Init(args);
      Intracomm world = MPI.COMM_WORLD;
      Win window = new Win(8, 1, MPI.INFO_NULL, world, null, Win.FLAVOR_PRIVATE);
      if (world.getRank() == 0) {
        window.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
        world.barrier();
        while (!Files.exists(Path.of(args[0]))) {
          Thread.sleep(10);
        }
      } else {
        world.barrier();
        window.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
      }
      window.unlock(0);
      window.free();
      MPI.Finalize();
    }
  }
}
