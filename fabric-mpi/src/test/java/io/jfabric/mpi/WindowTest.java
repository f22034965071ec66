package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.assertFails;
import static io.jfabric.mpi.Ranks.committed;
import static io.jfabric.mpi.Ranks.contentOf;
import static io.jfabric.mpi.Ranks.direct;
import static io.jfabric.mpi.Ranks.ints;
import static io.jfabric.mpi.Ranks.run;
import static io.jfabric.mpi.Ranks.runReturningErrors;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Job;
import java.lang.foreign.MemorySegment;
import java.nio.IntBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import mpi.Comm;
import mpi.Datatype;
import mpi.Group;
import mpi.Info;
import mpi.MPI;
import mpi.Op;
import mpi.Request;
import mpi.Win;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WindowTest {
  @Test
  void fencesSeparatePutsFromGetsAndUnitsCountElements() throws Exception {
    run(
        3,
        (world, rank) -> {
          IntBuffer memory = MPI.newIntBuffer(8);
          Win window = new Win(memory, 8, 2, MPI.INFO_NULL, world);
          Datatype alternate = committed(Datatype.createVector(2, 1, 2, MPI.INT));
          int next = (rank + 1) % 3;
          window.fence(MPI.MODE_NOPRECEDE);
          window.put(direct(rank + 1, 9), 2, MPI.INT, next, 1, 1, alternate);
          window.put(direct(5), 1, MPI.INT, MPI.PROC_NULL, 0, 1, MPI.INT);
          window.fence(0);
          assertThat(contentOf(memory)).containsExactly(0, 0, (rank + 2) % 3 + 1, 0, 9, 0, 0, 0);
          IntBuffer got = direct(-1, -1, -1);
          window.get(got, 1, alternate, next, 1, 2, MPI.INT);
          window.fence(MPI.MODE_NOSUCCEED);
          assertThat(contentOf(got)).containsExactly(rank + 1, -1, 0);
          assertThat(
                  List.of(
                      window.getAttr(MPI.WIN_SIZE),
                      window.getAttr(MPI.WIN_DISP_UNIT),
                      window.getAttr(MPI.WIN_BASE)))
              .containsExactly(32, 8, MemorySegment.ofBuffer(memory).address());
          window.free();
        });
  }

  @Test
  void anAccessWaitsForItsTargetToPost() throws Exception {
    run(
        3,
        (world, rank) -> {
          int[] memory = new int[2];
          Win window = new Win(memory, rank == 0 ? 2 : 0, 1, MPI.INFO_NULL, world);
          Group all = window.getGroup();
          for (int round = 1; round <= 2; round++) {
            if (rank == 0) {
              Job.current().sleep(Duration.ofMillis(3));
              world.iProbe(1, 0);
              Arrays.fill(memory, 100);
              window.post(all.excl(ints(0)), 0);
              if (round == 1) {
                window.waitFor();
              }
              while (round == 2 && !window.test()) {
                Job.current().sleep(Duration.ofNanos(500));
              }
              assertThat(memory).containsExactly(100 + round, 100 + 2 * round);
            } else {
              window.start(all.incl(ints(0)), 0);
              window.accumulate(direct(rank * round), 1, MPI.INT, 0, rank - 1, 1, MPI.INT, MPI.SUM);
              window.complete();
            }
          }
          window.free();
        });
  }

  @Test
  void anExclusiveLockKeepsOutWritersAndReaders() throws Exception {
    run(
        5,
        (world, rank) -> {
          IntBuffer memory = MPI.newIntBuffer(2);
          Win window = new Win(2, 1, MPI.INFO_NULL, world, memory, Win.FLAVOR_PRIVATE);
          IntBuffer pair = direct(0, 0);
          for (int round = 0; round < 8; round++) {
            window.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
            window.rGet(pair, 1, MPI.INT, 0, 0, 1, MPI.INT).waitFor();
            pair.put(0, pair.get(0) + 1);
            window.put(pair, 1, MPI.INT, 0, 0, 1, MPI.INT);
            window.flush(0);
            window.rPut(pair, 1, MPI.INT, 0, 1, 1, MPI.INT).waitFor();
            window.unlock(0);
            if (round % 2 == 0) {
              window.lock(MPI.LOCK_SHARED, 0, 0);
            } else {
              window.lockAll(0);
            }
            window.get(pair, 2, MPI.INT, 0, 0, 2, MPI.INT);
            if (round % 2 == 0) {
              window.unlock(0);
            } else {
              window.unlockAll();
            }
            assertThat(pair.get(0)).isEqualTo(pair.get(1));
          }
          window.free();
          assertThat(contentOf(memory)).containsOnly(rank == 0 ? 40 : 0);
        });
  }

  @ParameterizedTest(name = "at byte {0}")
  @ValueSource(ints = {8, 3})
  void atomicsHandOutEachTicketOnceAlignedOrNot(int at) throws Exception {
    run(
        4,
        (world, rank) -> {
          Win window = new Win(32, 1, MPI.INFO_NULL, world, null, Win.FLAVOR_SHARED);
          IntBuffer old = direct(0);
          int[] tickets = new int[41];
          window.lockAll(MPI.MODE_NOCHECK);
          for (int i = 0; i < 10; i++) {
            window.fetchAndOp(direct(1), old, MPI.INT, 1, at, MPI.SUM);
            window.flushLocal(1);
            tickets[old.get(0)]++;
          }
          window.compareAndSwap(direct(rank + 1), direct(0), old, MPI.INT, 2, at);
          window.flushLocalAll();
          tickets[40] = old.get(0) == 0 ? 1 : 0;
          window.unlockAll();
          world.allReduce(tickets, 41, MPI.INT, MPI.SUM);
          assertThat(tickets).containsOnly(1);
          assertThat(window.getSegment().get(JAVA_INT_UNALIGNED, at))
              .isBetween(ints(0, 40, 1, 0)[rank], ints(0, 40, 4, 0)[rank]);
          window.free();
        });
  }

  @Test
  void accumulatesFromOneRankTakeEffectInOrder() throws Exception {
    run(
        2,
        (world, rank) -> {
          Win window = new Win(MPI.newIntBuffer(2), 2, 1, MPI.INFO_NULL, world);
          IntBuffer before = direct(0, 0);
          IntBuffer after = direct(0, 0);
          window.lockAll(0);
          window.accumulate(direct(5, 6), 2, MPI.INT, 1 - rank, 0, 2, MPI.INT, MPI.REPLACE);
          Request tripled =
              window.rAccumulate(direct(3, 3), 2, MPI.INT, 1 - rank, 0, 2, MPI.INT, MPI.PROD);
          window.getAccumulate(
              direct(16, 16), 2, MPI.INT, before, 2, MPI.INT, 1 - rank, 0, 2, MPI.INT, MPI.MAX);
          window
              .rGetAccumulate(
                  null, 0, MPI.DATATYPE_NULL, after, 2, MPI.INT, 1 - rank, 0, 2, MPI.INT, MPI.NO_OP)
              .waitFor();
          tripled.waitFor();
          window.flushAll();
          assertThat(contentOf(before)).containsExactly(15, 18);
          assertThat(contentOf(after)).containsExactly(16, 18);
          window.unlockAll();
          window.free();
        });
  }

  @Test
  void everyOperatorAccumulatesAsItReduces() throws Exception {
    run(
        2,
        (world, rank) -> {
          for (Op op :
              List.of(
                  MPI.MAX,
                  MPI.MIN,
                  MPI.SUM,
                  MPI.PROD,
                  MPI.LAND,
                  MPI.BAND,
                  MPI.LOR,
                  MPI.BOR,
                  MPI.LXOR,
                  MPI.BXOR,
                  MPI.MINLOC,
                  MPI.MAXLOC)) {
            boolean pairs = op == MPI.MINLOC || op == MPI.MAXLOC;
            for (Datatype type :
                pairs
                    ? List.of(MPI.INT2, MPI.SHORT_INT, MPI.LONG_INT)
                    : List.of(MPI.BYTE, MPI.CHAR, MPI.SHORT, MPI.INT, MPI.LONG)) {
              SplittableRandom random = new SplittableRandom(5);
              long[] start = random.longs(6).toArray();
              MemorySegment operand = MemorySegment.ofArray(random.longs(6).toArray());
              start[0] = 0;
              long[] memory = start.clone();
              Win window = new Win(MemorySegment.ofArray(memory), 48, 1, MPI.INFO_NULL, world);
              window.fence(0);
              window.accumulate(operand, 3, type, 1 - rank, 0, 3, type, op);
              window.fence(0);
              window.free();
              Comm.reduceLocal(operand, MemorySegment.ofArray(start), 3, type, op);
              assertThat(memory).as("%s on %s", op, type.getName()).isEqualTo(start);
            }
          }
        });
  }

  @Test
  void aRankThatWatchesItsOwnMemorySeesAPut() throws Exception {
    run(
        2,
        (world, rank) -> {
          IntBuffer first = MPI.newIntBuffer(3);
          IntBuffer second = MPI.newIntBuffer(1);
          Win window = new Win(MPI.INFO_NULL, world);
          window.setErrhandler(MPI.ERRORS_RETURN);
          window.attach(first, 3);
          window.attach(second, 4);
          world.barrier();
          window.lockAll(0);
          window.put(ints(7), 1, MPI.INT, 1 - rank, 16, 1, MPI.INT);
          window.flush(1 - rank);
          while (second.get(0) != 7) {
            window.sync();
          }
          window.detach(first);
          world.barrier();
          assertFails(MPI.ERR_DISP, () -> window.put(ints(7), 1, MPI.INT, 1 - rank, 0, 1, MPI.INT));
          assertFails(MPI.ERR_BASE, () -> window.detach(first));
          window.unlockAll();
          window.free();
        });
  }

  @Test
  void misuseHasItsOwnClassAndAWindowItsOwnBelongings() throws Exception {
    runReturningErrors(
        1,
        (world, rank) -> {
          assertFails(
              MPI.ERR_SIZE, () -> new Win(MPI.newIntBuffer(1), -2, 1, MPI.INFO_NULL, world));
          Win window = new Win(MPI.newIntBuffer(2), 2, 1, MPI.INFO_NULL, world);
          assertThat(window.getErrhandler()).isSameAs(MPI.ERRORS_ARE_FATAL);
          window.setErrhandler(MPI.ERRORS_RETURN);
          window.callErrhandler(MPI.ERR_OTHER);
          assertFails(MPI.ERR_RMA_SYNC, () -> window.put(ints(1), 1, MPI.INT, 0, 0, 1, MPI.INT));
          assertFails(MPI.ERR_RMA_SYNC, () -> window.unlock(0));
          assertFails(MPI.ERR_RMA_SYNC, window::complete);
          assertFails(MPI.ERR_LOCKTYPE, () -> window.lock(9, 0, 0));
          assertFails(MPI.ERR_ASSERT, () -> window.fence(64));
          window.fence(0);
          assertFails(MPI.ERR_DISP, () -> window.put(ints(1, 2), 2, MPI.INT, 0, 1, 2, MPI.INT));
          assertFails(MPI.ERR_RANK, () -> window.get(ints(1), 1, MPI.INT, 1, 0, 1, MPI.INT));
          assertFails(MPI.ERR_TRUNCATE, () -> window.get(ints(1), 1, MPI.INT, 0, 0, 2, MPI.INT));
          assertFails(
              MPI.ERR_TYPE,
              () -> window.accumulate(new float[1], 1, MPI.FLOAT, 0, 0, 1, MPI.INT, MPI.SUM));
          int key = Win.createKeyval();
          window.setAttr(key, 3L);
          window.setName("queue");
          window.setInfo(MPI.INFO_ENV.dup());
          assertThat(
                  List.of(window.getAttr(key), window.getName(), window.getInfo().get("maxprocs")))
              .containsExactly(3L, "queue", "1");
          window.deleteAttr(key);
          assertThat(window.getAttr(key)).isNull();
          Win.freeKeyval(key);
          window.free();
          assertFails(MPI.ERR_WIN, window::getName);
        });
  }

  @Test
  void aSizeBeyondTheBufferFailsOnlyTheAccessesBeyondIt() throws Exception {
    run(
        2,
        (world, rank) -> {
          IntBuffer memory = MPI.newIntBuffer(rank == 0 ? 4 : 1);
          Win window = new Win(memory, 4, 1, MPI.INFO_NULL, world);
          window.setErrhandler(MPI.ERRORS_RETURN);
          assertThat(window.getAttr(MPI.WIN_SIZE)).isEqualTo(16);
          window.fence(0);
          if (rank == 0) {
            assertFails(MPI.ERR_DISP, () -> window.put(ints(1), 1, MPI.INT, 1, 1, 1, MPI.INT));
          }
          window.put(ints(7), 1, MPI.INT, 1 - rank, 3L * rank, 1, MPI.INT);
          window.free();
          assertThat(contentOf(memory)).isEqualTo(rank == 0 ? ints(0, 0, 0, 7) : ints(7));
        });
  }

  @Test
  void theHintOfNoLocksMakesALockAnError() throws Exception {
    run(
        2,
        (world, rank) -> {
          Info hints = new Info();
          hints.set("no_locks", "true");
          Win window = new Win(MPI.newIntBuffer(1), 1, 1, hints, world);
          window.setErrhandler(MPI.ERRORS_RETURN);
          assertFails(MPI.ERR_RMA_SYNC, () -> window.lock(MPI.LOCK_SHARED, 0, 0));
          assertFails(MPI.ERR_RMA_SYNC, () -> window.lockAll(0));
          hints.set("no_locks", "false");
          window.setInfo(hints);
          window.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
          window.unlock(0);
          window.free();
        });
  }
}
