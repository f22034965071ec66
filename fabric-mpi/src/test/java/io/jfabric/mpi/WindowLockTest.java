package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.ints;
import static io.jfabric.mpi.Ranks.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.Job;
import io.jfabric.mpi.engine.TagLayout;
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
import org.junit.jupiter.params.ParameterizedTest;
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
}
