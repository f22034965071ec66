package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.ints;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.core.observe.Observer;
import io.jfabric.core.observe.OperationView;
import io.jfabric.core.observe.Policy;
import io.jfabric.sim.Simulation;
import io.jfabric.sim.SimulationException;
import io.jfabric.sim.observe.Instruments;
import io.jfabric.sim.tools.Tooling;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import mpi.Datatype;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Win;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a checking tool is told. */
class CheckingTest {
  private final List<String> findings = new CopyOnWriteArrayList<>();
  private final Set<String> labels = ConcurrentHashMap.newKeySet();
  private boolean hostile;

  private void watch(int ranks, Ranks.Program program) throws InterruptedException {
    Simulation.Builder machine = Ranks.machine(ranks, 3);
    Tooling.of(machine).instruments(new Watcher());
    Ranks.run(machine, null, MPI.THREAD_SINGLE, program);
  }

  private final class Watcher implements Instruments, Observer, Policy {
    private final SplittableRandom random = new SplittableRandom(1);

    @Override
    public Observer observer(int rank) {
      return this;
    }

    @Override
    public Policy policy(int rank) {
      return hostile ? this : null;
    }

    @Override
    public void posted(OperationView operation) {
      labels.add("posted " + operation.label());
    }

    @Override
    public void blocked(String subject, Object label) {
      labels.add("blocked in " + label);
    }

    @Override
    public void finding(String finding) {
      findings.add(finding);
    }

    @Override
    public void warning(String finding) {
      findings.add("warning: " + finding);
    }

    @Override
    public long eagerLimitBytes(long configuredBytes) {
      return -1;
    }

    @Override
    public boolean refusesPost() {
      return random.nextInt(3) == 0;
    }
  }

  private static void correctProgram(Intracomm world, int rank) throws MPIException {
    int size = world.getSize();
    int[] data = {rank, 0};
    Intracomm half = world.split(rank % 2, 0);
    Request send = world.iSend(data, 1, MPI.INT, (rank + 1) % size, 7);
    world.probe(MPI.ANY_SOURCE, 7);
    world.recv(MPI.slice(data, 1), 1, MPI.INT, MPI.ANY_SOURCE, 7);
    send.waitFor();
    half.allReduce(data, 1, MPI.INT, MPI.SUM);
    world.bcast(data, 1, MPI.INT, 1);
    Win window = new Win(data, 2, 1, MPI.INFO_NULL, world);
    window.lock(MPI.LOCK_EXCLUSIVE, rank ^ 1, 0);
    window.accumulate(ints(10), 1, MPI.INT, rank ^ 1, 1, 1, MPI.INT, MPI.SUM);
    window.unlock(rank ^ 1);
    window.free();
    half.free();
    assertThat(data).containsExactly(4, 10 + (rank + size - 1) % size);
  }

  @Test
  void aCorrectProgramHasNoFindingsAndTakesTheSameTime() throws Exception {
    Set<Double> times = ConcurrentHashMap.newKeySet();
    Ranks.Program timed =
        (world, rank) -> {
          correctProgram(world, rank);
          if (rank == 0) {
            times.add(MPI.wtime());
          }
        };
    watch(4, timed);
    Ranks.run(Ranks.machine(4, 3), null, MPI.THREAD_SINGLE, timed);
    assertThat(findings).isEmpty();
    assertThat(times).hasSize(1);
    assertThat(labels)
        .contains(
            "posted MPI_Isend(dest 1, tag 7, MPI_COMM_WORLD)",
            "blocked in MPI_Probe(source ANY_SOURCE, tag 7, MPI_COMM_WORLD)",
            "blocked in MPI_Bcast(root 1, MPI_COMM_WORLD)")
        .doesNotContain("posted null", "blocked in null");
  }

  @Test
  void nothingReliesOnBufferingOrOnRoom() throws Exception {
    hostile = true;
    watch(4, CheckingTest::correctProgram);
    assertThat(findings).isEmpty();
  }

  @Test
  void withoutBufferingEvenATinySendWaitsForItsReceive() {
    hostile = true;
    Ranks.Program sendsFirst =
        (world, rank) -> {
          world.barrier();
          world.send(ints(1), 1, MPI.INT, 1 - rank, 0);
          world.recv(ints(0), 1, MPI.INT, 1 - rank, 0);
        };
    assertThatThrownBy(() -> watch(2, sendsFirst)).isInstanceOf(SimulationException.class);
    assertThat(labels).contains("blocked in MPI_Send(dest 1, tag 0, MPI_COMM_WORLD)");
  }

  @Test
  void collectivesThatDifferAreReportedWithBothCalls() throws Exception {
    watch(2, (world, rank) -> world.allReduce(ints(1), 1, MPI.INT, rank == 0 ? MPI.SUM : MPI.MAX));
    assertThat(findings)
        .singleElement()
        .asString()
        .contains(
            "rank 0 called MPI_Allreduce(4 bytes of INT, MPI_SUM)",
            "rank 1 called MPI_Allreduce(4 bytes of INT, MPI_MAX)",
            "CheckingTest.java")
        .doesNotContain(" at java.");
  }

  @Test
  void aCollectiveThatOneRankSkipsIsReported() throws Exception {
    watch(
        2,
        (world, rank) -> {
          Intracomm twin = world.dup();
          if (rank == 0) {
            twin.bcast(ints(1), 1, MPI.INT, 0);
          }
          twin.free();
        });
    assertThat(findings)
        .anyMatch(
            finding ->
                finding.contains("MPI_Bcast") && finding.contains("1 of the ranks never did"));
    assertThatThrownBy(
            () ->
                watch(
                    2,
                    (world, rank) -> {
                      if (rank == 0) {
                        world.barrier();
                      }
                    }))
        .isInstanceOf(SimulationException.class);
    assertThat(findings.getLast()).contains("called MPI_Barrier", "called MPI_Finalize");
  }

  @Test
  void leftoversAreReportedWithWhereTheyCameFrom() throws Exception {
    watch(
        2,
        (world, rank) -> {
          Intracomm twin = world.dup();
          if (rank == 0) {
            world.send(ints(1), 1, MPI.INT, 1, 5);
            world.iRecv(ints(0), 1, MPI.INT, 1, 6);
          } else {
            world.probe(0, 5);
            twin.free();
          }
        });
    assertThat(findings)
        .satisfiesExactlyInAnyOrder(
            finding ->
                assertThat(finding)
                    .startsWith("warning: ")
                    .contains("rank 0: a communicator of MPI_Comm_dup", "CheckingTest.java"),
            finding ->
                assertThat(finding)
                    .contains(
                        "rank 0: a request of MPI_Irecv(source 1, tag 6, MPI_COMM_WORLD)",
                        "CheckingTest.java"),
            finding ->
                assertThat(finding)
                    .contains("rank 1: a message of 4 bytes (source 0, tag 5, MPI_COMM_WORLD)"));
  }

  @Test
  void aSendBufferChangedInFlightIsReportedEvenIfTheBytesHadLeft() throws Exception {
    watch(
        1,
        (world, rank) -> {
          int[] data = {1, 2};
          for (int changed : ints(1, 0)) {
            Request send = world.iSend(data, 1, MPI.INT, 0, changed);
            world.recv(ints(0), 1, MPI.INT, 0, changed);
            data[changed]++;
            send.waitFor();
          }
        });
    assertThat(findings)
        .singleElement()
        .asString()
        .contains("send buffer of MPI_Isend(dest 0, tag 0,", "was changed", "CheckingTest.java");
  }

  @Test
  void theGapsOfASendBufferMayChangeInFlight() throws Exception {
    watch(
        1,
        (world, rank) -> {
          Datatype evens = Datatype.createVector(2, 1, 2, MPI.INT);
          evens.commit();
          int[] data = new int[3];
          for (int changed : ints(1, 2)) {
            Request send = world.iSend(data, 1, evens, 0, changed);
            world.recv(new int[2], 2, MPI.INT, 0, changed);
            data[changed]++;
            send.waitFor();
          }
          evens.free();
        });
    assertThat(findings).singleElement().asString().contains("MPI_Isend(dest 0, tag 2,");
  }

  @Test
  void aSendFromTheBufferOfAPendingReceiveIsAWarningWhetherOrNotItsMessageHasCome()
      throws Exception {
    watch(
        1,
        (world, rank) -> {
          int[] data = new int[4];
          Request receive = world.iRecv(MPI.slice(data, 2), 1, MPI.INT, 0, 0);
          world.sendRecv(data, 2, MPI.INT, 0, 1, new int[2], 2, MPI.INT, 0, 1);
          world.allReduce(MPI.slice(data, 3), ints(0), 1, MPI.INT, MPI.SUM);
          assertThat(findings).isEmpty();

          world.sendRecv(data, 3, MPI.INT, 0, 1, new int[3], 3, MPI.INT, 0, 1);
          world.send(ints(7), 1, MPI.INT, 0, 0);
          world.allReduce(MPI.slice(data, 2), ints(0), 1, MPI.INT, MPI.SUM);
          receive.waitFor();
          world.allReduce(data, new int[4], 4, MPI.INT, MPI.SUM);
        });
    assertThat(findings)
        .hasSize(2)
        .allSatisfy(
            finding ->
                assertThat(finding)
                    .startsWith("warning: ")
                    .containsPattern(
                        "CheckingTest.java.* reads the buffer of the pending MPI_Irecv.*CheckingTest"));
  }

  @Test
  void anAccessOutsideAnEpochIsReported() throws Exception {
    assertThatThrownBy(
            () ->
                watch(
                    1,
                    (world, rank) ->
                        new Win(ints(0), 1, 1, MPI.INFO_NULL, world)
                            .put(ints(1), 1, MPI.INT, 0, 0, 1, MPI.INT)))
        .hasMessageContaining("MPI_ERR_RMA_SYNC");
    assertThat(findings)
        .singleElement()
        .asString()
        .contains("MPI_Put to rank 0", "outside any epoch", "CheckingTest.java");
  }

  @Test
  void aWindowLargerThanItsBufferIsAWarning() throws Exception {
    watch(1, (world, _) -> new Win(new int[1], 4, 1, MPI.INFO_NULL, world).free());
    assertThat(findings)
        .singleElement()
        .asString()
        .startsWith("warning: ")
        .contains("CheckingTest.java", "a size of 4 but its buffer has 1 elements");
  }

  @Test
  void whatOnlyOpenMpiAllowsIsAWarningOnceForEachPlace() throws Exception {
    watch(
        1,
        (world, rank) -> {
          for (int round = 0; round < 2; round++) {
            world.bSend(ints(1), 1, MPI.INT, 0, 0);
            world.recv(new byte[4], 1, MPI.INT, 0, 0);
          }
        });
    assertThat(findings)
        .allMatch(
            finding -> finding.startsWith("warning: ") && finding.contains("CheckingTest.java"))
        .satisfiesExactly(
            finding -> assertThat(finding).contains("needs an attached buffer"),
            finding -> assertThat(finding).contains("holds BYTE but the datatype is made of INT"));
  }

  @Test
  void aFileLeftOpenIsAWarningAndFinalizeClosesIt(@TempDir Path folder) throws Exception {
    watch(1, (world, _) -> new File(world, folder.resolve("data").toString(), FileStories.SCRATCH));
    assertThat(findings)
        .singleElement()
        .asString()
        .startsWith("warning: ")
        .contains("never closed");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void collectivesOnAFileAreComparedToo(@TempDir Path folder) throws Exception {
    watch(
        2,
        (world, rank) -> {
          File file = new File(world, folder.resolve("data").toString(), FileStories.SCRATCH);
          if (rank == 0) {
            file.writeAll(ints(1), 1, MPI.INT);
          } else {
            file.writeAtAll(4, ints(1), 1, MPI.INT);
          }
          file.close();
        });
    assertThat(findings)
        .singleElement()
        .asString()
        .contains("MPI_File_write_all", "MPI_File_write_at_all");
  }

  @Test
  void filesWorkWithoutBufferedSends(@TempDir Path folder) throws Exception {
    hostile = true;
    String name = folder.resolve("data").toString();
    watch(
        3,
        (world, _) -> {
          FileStories.everyFormOfAccess(world, name);
          FileStories.sharedPointer(world, name);
          FileStories.atomicMode(world, name);
        });
    assertThat(findings).isEmpty();
  }
}
