package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.Job;
import io.jfabric.mpi.engine.TagLayout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Request;
import mpi.Win;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ThreadTest {
  interface Work {
    void run(int thread) throws Exception;
  }

  static void inThreads(int count, Work work) throws Exception {
    List<FutureTask<Void>> tasks = new ArrayList<>();
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int thread = i;
      tasks.add(
          new FutureTask<>(
              () -> {
                work.run(thread);
                return null;
              }));
      threads.add(Job.current().startThread("worker " + i, tasks.getLast()));
    }
    for (int i = 0; i < count; i++) {
      Job.current().join(threads.get(i));
      tasks.get(i).get();
    }
  }

  /** Threads that each message, make communicators and reduce, and that share a window. */
  static void crowd(Intracomm world, int rounds) throws Exception {
    int size = world.getSize();
    int rank = world.getRank();
    List<Intracomm> own = List.of(world.dup(), world.dup(), world.dup());
    long[] counter = new long[1];
    Win window = new Win(counter, 1, 1, MPI.INFO_NULL, world);
    window.lockAll(0);
    inThreads(
        3,
        thread -> {
          assertThat(MPI.isThreadMain()).isFalse();
          for (int round = 0; round < rounds; round++) {
            int[] data = new int[round % 2 == 0 ? 1 : 9000];
            data[0] = 100 * rank + thread;
            Request send =
                MPI.COMM_WORLD.isSend(
                    data.clone(), data.length, MPI.INT, (rank + 1) % size, thread);
            Message message = new Message();
            message.mProbe(MPI.ANY_SOURCE, thread, world);
            message.mRecv(data, data.length, MPI.INT);
            while (round % 3 == 0 && !send.test()) {
              Job.current().sleep(Duration.ofNanos(1000));
            }
            send.waitFor();
            assertThat(data[0]).isEqualTo(100 * ((rank + size - 1) % size) + thread);
            Intracomm copy = own.get(thread).dup();
            data[0] = thread;
            copy.allReduce(data, data.length, MPI.INT, MPI.SUM);
            copy.free();
            assertThat(data[0]).isEqualTo(thread * size);
            window.accumulate(new long[] {1}, 1, MPI.LONG, 0, 0, 1, MPI.LONG, MPI.SUM);
            window.flush(0);
          }
        });
    window.unlockAll();
    window.free();
    assertThat(counter[0]).isEqualTo(rank == 0 ? 3L * rounds * size : 0);
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(ints = {1, 2, 3, 4})
  void manyThreadsCallAtOnce(int seed) throws Exception {
    Ranks.run(
        Ranks.machine(3, seed),
        TagLayout.values()[seed % 2],
        MPI.THREAD_MULTIPLE,
        (world, _) -> crowd(world, 6));
  }

  @Test
  void oneThreadCancelsWhatAnotherWaitsFor() throws Exception {
    Ranks.run(
        Ranks.machine(1, 0),
        null,
        MPI.THREAD_MULTIPLE,
        (world, rank) -> {
          Request receive = world.iRecv(new int[1], 1, MPI.INT, MPI.ANY_SOURCE, 0);
          inThreads(
              2,
              thread -> {
                if (thread == 0) {
                  assertThat(receive.waitStatus().isCancelled()).isTrue();
                } else {
                  Job.current().sleep(Duration.ofMillis(1));
                  receive.cancel();
                }
              });
        });
  }

  @ParameterizedTest
  @ValueSource(
      ints = {MPI.THREAD_SINGLE, MPI.THREAD_FUNNELED, MPI.THREAD_SERIALIZED, MPI.THREAD_MULTIPLE})
  void theLevelRequiredIsTheLevelProvided(int level) throws Exception {
    Ranks.run(
        Ranks.machine(2, 0),
        null,
        level,
        (world, rank) -> {
          assertThat(MPI.queryThread()).isEqualTo(level);
          assertThat(MPI.isThreadMain()).isTrue();
          if (level >= MPI.THREAD_SERIALIZED) {
            int[] sum = {1};
            inThreads(1, _ -> MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM));
            assertThat(sum).containsExactly(2);
          }
        });
  }

  @Test
  void anInterruptOutlastsAWaitWithoutEndingIt() throws Exception {
    run(
        2,
        (world, rank) -> {
          Job.current().sleep(Duration.ofMillis(rank));
          Thread.currentThread().interrupt();
          int[] sum = {1};
          world.allReduce(sum, 1, MPI.INT, MPI.SUM);
          assertThat(Thread.interrupted()).isTrue();
          assertThat(sum).containsExactly(2);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {MPI.THREAD_SINGLE, MPI.THREAD_FUNNELED, MPI.THREAD_SERIALIZED})
  void aSecondThreadInsideMpiIsToldWhichLevelItNeeds(int level) throws Exception {
    Ranks.run(
        Ranks.machine(2, 0),
        null,
        level,
        (world, rank) -> {
          world.setErrhandler(MPI.ERRORS_RETURN);
          if (rank == 1) {
            Job.current().sleep(Duration.ofMillis(2));
            world.send(new int[1], 1, MPI.INT, 0, 0);
            return;
          }
          inThreads(
              2,
              thread -> {
                if (thread == 0) {
                  world.recv(new int[1], 1, MPI.INT, 1, 0);
                  return;
                }
                Job.current().sleep(Duration.ofMillis(1));
                assertThat(world.getRank()).isZero();
                assertNeedsThreadMultiple(() -> world.send(new int[1], 1, MPI.INT, 1, 0));
                assertNeedsThreadMultiple(() -> world.iProbe(1, 0));
                assertNeedsThreadMultiple(world::barrier);
              });
        });
  }

  private static void assertNeedsThreadMultiple(ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOf(MPIException.class)
        .hasMessageContaining("MPI.InitThread(args, MPI.THREAD_MULTIPLE)");
  }
}
