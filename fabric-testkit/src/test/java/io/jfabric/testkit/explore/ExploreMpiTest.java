package io.jfabric.testkit.explore;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Job;
import io.jfabric.testkit.explore.Exploration.Ending;
import java.lang.ref.WeakReference;
import java.nio.IntBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Status;
import mpi.Win;
import org.junit.jupiter.api.Test;

/** What exploring covers in MPI programs, and what it costs. */
class ExploreMpiTest {
  private static final int ANY = MPI.ANY_SOURCE;

  private static Object gather(Comm world, int rank) throws MPIException {
    List<Integer> order = new ArrayList<>();
    for (int i = 1; rank == 0 && i < world.getSize(); i++) {
      order.add(receive(world, ANY, 0));
    }
    if (rank > 0) {
      send(world, 0, 0);
    }
    return order;
  }

  @Test
  void sixSendersTakeEachOfTheirOrdersOnce() throws InterruptedException {
    assertThat(Explored.mpi(7, ExploreMpiTest::gather).tookExactly(720).result().verdict())
        .doesNotContain("Not varied");
  }

  @Test
  void aFinishedRunIsNotKept() throws InterruptedException {
    List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
    Explored explored =
        Explored.mpi(
            4,
            (world, rank) -> {
              loaders.add(new WeakReference<>(Thread.currentThread().getContextClassLoader()));
              System.out.print(rank == 0 ? "\n" : "");
              return gather(world, rank);
            });

    System.gc();

    assertThat(loaders.subList(0, 4)).allMatch(loader -> loader.refersTo(null));
    explored.tookExactly(6);
  }

  @Test
  void aProgramWithoutChoicesTakesOneRun() throws InterruptedException {
    Explored.mpi(
            5,
            (world, rank) -> {
              for (int count : new int[] {1, 1, 20_000}) {
                int[] data = new int[count];
                world.sendRecvReplace(data, count, MPI.INT, (rank + 1) % 5, 0, ANY, MPI.ANY_TAG);
                Request broadcast = world.iBcast(new int[count], count, MPI.INT, 3);
                world.allReduce(data, count, MPI.INT, MPI.SUM);
                broadcast.waitFor();
                MPI.COMM_WORLD.split(rank % 2, rank).free();
              }
              return "";
            })
        .tookExactly(1);
  }

  @Test
  void roundsThatABarrierSeparatesDoNotMix() throws InterruptedException {
    Explored.mpi(
            4,
            (world, rank) -> {
              Object first = gather(world, rank);
              world.barrier();
              return first + " " + gather(world, rank);
            })
        .tookExactly(36);
  }

  @Test
  void aReceiveFromBeforeABarrierMayTakeASendFromAfterIt() throws InterruptedException {
    Explored.mpi(
            3,
            (world, rank) -> {
              IntBuffer first = MPI.newIntBuffer(1).put(0, rank);
              Request early =
                  rank == 0
                      ? world.iRecv(first, 1, MPI.INT, ANY, 0)
                      : rank == 1 ? world.iSend(first, 1, MPI.INT, 0, 0) : MPI.REQUEST_NULL;
              world.barrier();
              if (rank == 2) {
                Job.current().sleep(Duration.ofSeconds(1));
                send(world, 0, 0);
              } else if (rank == 0) {
                receive(world, ANY, 0);
              }
              early.waitFor();
              return first.get(0);
            })
        .tookExactly(2);
  }

  @Test
  void someDeadlocksNeedOneSendBufferedAndAnotherNot() throws InterruptedException {
    Explored.mpi(
            3,
            (world, rank) -> {
              if (rank == 0) {
                boolean overtaken = receive(world, ANY, 0) == 2;
                if (overtaken) {
                  send(world, 2, 2);
                }
                receive(world, 2, 1);
                if (!overtaken) {
                  send(world, 2, 2);
                }
                receive(world, ANY, 0);
              } else if (rank == 1) {
                send(world, 0, 0);
                send(world, 2, 0);
              } else {
                receive(world, 1, 0);
                Request relay = world.iSend(MPI.newIntBuffer(1), 1, MPI.INT, 0, 0);
                send(world, 0, 1);
                receive(world, 0, 2);
                relay.waitFor();
              }
              return "";
            })
        .failsWith("deadlock", "is buffered", "are not buffered");
  }

  @Test
  void aSpinningProbeCountsAsAWait() throws InterruptedException {
    Explored explored =
        Explored.mpi(
            5,
            (world, rank) -> {
              List<Integer> order = new ArrayList<>();
              double deadline = MPI.wtime() + 5;
              while (rank == 0 && order.size() < 4) {
                assertThat(MPI.wtime()).isLessThan(deadline);
                Status found = world.iProbe(ANY, 0);
                if (found != null) {
                  order.add(receive(world, found.getSource(), 0));
                }
              }
              if (rank > 0) {
                send(world, 0, 0);
              }
              return order;
            });
    assertThat(explored.tookExactly(24).result().verdict())
        .contains("Not varied: how often a loop polls");
  }

  @Test
  void aLoopThatGivesUpIsSeenToGiveUp() throws InterruptedException {
    Explored explored =
        Explored.mpi(
            2,
            (world, rank) -> {
              if (rank == 1) {
                return send(world, 0, 0);
              }
              Request request = world.iRecv(MPI.newIntBuffer(1), 1, MPI.INT, 1, 0);
              boolean done = false;
              for (int i = 0; i < 1000 && !done; i++) {
                done = request.test();
              }
              request.waitFor();
              return done;
            });
    assertThat(explored.tookExactly(2).outcomes()).containsExactly("false|", "true|");
  }

  @Test
  void aLoopThatWorksBetweenItsTestsEnds() throws InterruptedException {
    Explored explored =
        Explored.mpi(
            2,
            (world, rank) -> {
              Request barrier = world.iBarrier();
              int rounds = 0;
              for (; rank == 0 && !barrier.test(); rounds++) {
                MPI.COMM_SELF.sendRecvReplace(new int[1], 1, MPI.INT, 0, 0, 0, 0);
              }
              barrier.waitFor();
              return rounds;
            });
    assertThat(explored.outcomes()).contains("0|0", "1|0", "2|0");
    assertThat(explored.result().verdict()).contains("no failure", "how often a loop polls");
  }

  @Test
  void onlyAtomicsThatConflictAreOrdered() throws InterruptedException {
    Explored.mpi(
            4,
            (world, rank) -> {
              Win window = new Win(MPI.newIntBuffer(2), 2, 1, MPI.INFO_NULL, world);
              IntBuffer one = MPI.newIntBuffer(1).put(0, 1);
              IntBuffer ticket = MPI.newIntBuffer(1);
              window.lock(MPI.LOCK_SHARED, 0, 0);
              window.accumulate(one, 1, MPI.INT, 0, 1, 1, MPI.INT, MPI.SUM);
              window.fetchAndOp(one, ticket, MPI.INT, 0, 0, MPI.SUM);
              window.unlock(0);
              window.free();
              return ticket.get(0);
            })
        .tookExactly(24);
  }

  @Test
  void aLoopOfReadsSeesAdditionsThatCommuteInEveryOrder() throws InterruptedException {
    Explored explored =
        Explored.mpi(
            4,
            (world, rank) -> {
              Win window = new Win(MPI.newIntBuffer(1), 1, 1, MPI.INFO_NULL, world);
              IntBuffer bit = MPI.newIntBuffer(1).put(0, 1 << rank >> 1);
              IntBuffer sum = MPI.newIntBuffer(1);
              List<Integer> seen = new ArrayList<>();
              window.lockAll(0);
              if (rank > 0) {
                window.accumulate(bit, 1, MPI.INT, 0, 0, 1, MPI.INT, MPI.SUM);
              }
              while (rank == 0 && seen.size() < 2) {
                window.fetchAndOp(bit, sum, MPI.INT, 0, 0, MPI.NO_OP);
                window.flush(0);
                seen.add(sum.get(0));
              }
              window.unlockAll();
              window.free();
              return rank == 0 ? seen : "";
            });
    List<String> expected = new ArrayList<>(List.of("[7, 7]|||"));
    for (int first = 0; first < 8; first++) {
      for (int second = first + 1; second < 8; second++) {
        if ((first & second) == first) {
          expected.add(List.of(first, second) + "|||");
        }
      }
    }
    assertThat(explored.covered(expected.size()).outcomes()).hasSameElementsAs(expected);
  }

  @Test
  void aSpinLockGoesToTheRanksInEveryOrder() throws InterruptedException {
    Explored explored =
        Explored.mpi(
            3,
            (world, rank) -> {
              Win window = new Win(MPI.newIntBuffer(2), 2, 1, MPI.INFO_NULL, world);
              IntBuffer zero = MPI.newIntBuffer(1);
              IntBuffer one = MPI.newIntBuffer(1).put(0, 1);
              IntBuffer old = MPI.newIntBuffer(1);
              IntBuffer turn = MPI.newIntBuffer(1);
              window.lockAll(0);
              do {
                window.compareAndSwap(one, zero, old, MPI.INT, 0, 0);
                window.flush(0);
              } while (old.get(0) != 0);
              window.fetchAndOp(one, turn, MPI.INT, 0, 1, MPI.SUM);
              window.flush(0);
              window.fetchAndOp(zero, old, MPI.INT, 0, 0, MPI.REPLACE);
              window.unlockAll();
              window.free();
              return turn.get(0);
            });
    assertThat(explored.result().ending()).isEqualTo(Ending.COMPLETE);
    assertThat(explored.outcomes().stream().distinct()).hasSize(6);
  }

  @Test
  void pollingAWindowUnderItsLockEnds() throws InterruptedException {
    Explored explored =
        Explored.mpi(
            2,
            (world, rank) -> {
              Win window = new Win(MPI.newIntBuffer(1), 1, 1, MPI.INFO_NULL, world);
              IntBuffer flag = MPI.newIntBuffer(1).put(0, rank);
              do {
                window.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
                if (rank == 1) {
                  window.put(flag, 1, MPI.INT, 0, 0, 1, MPI.INT);
                } else {
                  window.get(flag, 1, MPI.INT, 0, 0, 1, MPI.INT);
                }
                window.unlock(0);
              } while (flag.get(0) == 0);
              window.free();
              return "";
            });
    explored.covered(2);
  }

  @Test
  void locksTakenInOppositeOrdersDeadlock() throws InterruptedException {
    Explored.mpi(
            2,
            (world, rank) -> {
              Win window = new Win(MPI.newIntBuffer(1), 1, 1, MPI.INFO_NULL, world);
              Job.current().sleep(Duration.ofSeconds(rank));
              window.lock(MPI.LOCK_EXCLUSIVE, rank, 0);
              window.lock(MPI.LOCK_EXCLUSIVE, 1 - rank, 0);
              window.unlock(rank);
              window.unlock(1 - rank);
              window.free();
              return "";
            })
        .failsWith("deadlock", "gets the lock");
  }

  @Test
  void aLimitIsNeverCalledComplete() throws InterruptedException {
    Explored.Rank body = Explored.withMpi(ExploreMpiTest::gather);
    assertThat(Explored.of(4, 5, body).result().verdict())
        .startsWith(
            "incomplete: stopped at the limit of 5 runs, with at least 1 run to go. The first 5 matchings passed")
        .doesNotContain("no failure");
    Explored.of(4, 6, body).tookExactly(6);
  }

  @Test
  void aProgramThatDiffersByItselfIsRefused() throws InterruptedException {
    AtomicInteger runs = new AtomicInteger();
    Explored explored =
        Explored.mpi(
            4,
            (world, rank) -> {
              if (rank > 0) {
                return send(world, 0, 0);
              }
              receive(world, runs.incrementAndGet() == 1 ? ANY : 1, 0);
              return receive(world, ANY, 0) + receive(world, ANY, 0);
            });
    assertThat(explored.result().ending()).isEqualTo(Ending.IMPOSSIBLE);
    assertThat(explored.result().verdict()).contains("not deterministic");
  }

  @Test
  void aThreadThatIsNotScheduledIsRefused() throws InterruptedException {
    Explored explored =
        Explored.of(
            1,
            10,
            job -> {
              Thread plain = Thread.ofPlatform().daemon().start(job::nanoTime);
              plain.join();
              return "";
            });
    assertThat(explored.result().ending()).isEqualTo(Ending.IMPOSSIBLE);
    assertThat(explored.result().verdict()).contains("does not replay", "Job.startThread");
  }

  private static String send(Comm world, int destination, int tag) throws MPIException {
    world.send(new int[1], 1, MPI.INT, destination, tag);
    return "";
  }

  private static int receive(Comm world, int source, int tag) throws MPIException {
    return world.recv(new int[1], 1, MPI.INT, source, tag).getSource();
  }
}
