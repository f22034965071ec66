package io.jfabric.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jfabric.Domain;
import io.jfabric.Fabric;
import io.jfabric.Job;
import io.jfabric.sim.Simulation;
import io.jfabric.testkit.RankTestTest.Tally;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntConsumer;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Tests that fail on purpose. {@link ReportsTest} runs them and reads their reports. */
final class Cases {
  private Cases() {}

  static class WithMpi {
    private int rank;
    private final int[] data = new int[4];

    @BeforeEach
    void start() throws MPIException {
      MPI.Init(new String[0]);
      rank = MPI.COMM_WORLD.getRank();
    }

    @AfterEach
    void finish() throws MPIException {
      MPI.Finalize();
    }

    @RankTest(ranks = 64)
    void ring() throws MPIException {
      MPI.COMM_WORLD.recv(data, 1, MPI.INT, (rank + 1) % 64, rank == 17 ? 8 : 7);
    }

    @RankTest(jitter = false)
    void wrongTag() throws MPIException {
      if (rank == 0) {
        MPI.COMM_WORLD.send(data, 1, MPI.INT, 1, 41);
      } else {
        MPI.COMM_WORLD.recv(data, 1, MPI.INT, 0, 42);
      }
    }

    @RankTest(ranks = 1, jitter = false)
    void polls() throws MPIException {
      Request request = MPI.COMM_WORLD.iRecv(data, 1, MPI.INT, MPI.ANY_SOURCE, 5);
      while (!request.test()) {}
    }

    @RankTest(ranks = 3, seeds = 100)
    void race(Simulation simulation) throws MPIException {
      if (rank == 0) {
        int first = MPI.COMM_WORLD.recv(data, 1, MPI.INT, MPI.ANY_SOURCE, 0).getSource();
        MPI.COMM_WORLD.recv(data, 1, MPI.INT, MPI.ANY_SOURCE, 0);
        assertThat(first).isEqualTo(1);
      } else {
        simulation.compute(Duration.ofNanos(rank * 100_000L));
        MPI.COMM_WORLD.send(data, 1, MPI.INT, 0, 0);
      }
    }

    @RankTest(ranks = 3, explore = true)
    void exploredRace(Simulation simulation) throws MPIException {
      race(simulation);
    }

    @RankTest(hostile = true)
    void sendsFirstOnceInContact() throws MPIException {
      MPI.COMM_WORLD.sendRecvReplace(data, 1, MPI.INT, 1 - rank, 0, 1 - rank, 0);
      MPI.COMM_WORLD.send(data, 1, MPI.INT, 1 - rank, 1);
      MPI.COMM_WORLD.recv(data, 1, MPI.INT, 1 - rank, 1);
    }

    @RankTest(hostile = true)
    void sendsFirstAfterALongRun() throws MPIException, InterruptedException {
      for (int round = 0; round < 20; round++) {
        MPI.COMM_WORLD.barrier();
      }
      for (int event = 0; rank == 0 && event < 1_000_000; event++) {
        Thread.sleep(0, 100);
      }
      sendsFirstOnceInContact();
    }

    @RankTest
    void overlaps() throws MPIException {
      Request one = MPI.COMM_WORLD.iRecv(data, 2, MPI.INT, 1 - rank, 0);
      Request two = MPI.COMM_WORLD.iRecv(data, 1, MPI.INT, 1 - rank, 1);
      MPI.COMM_WORLD.send(new int[2], 2, MPI.INT, 1 - rank, 0);
      MPI.COMM_WORLD.send(new int[1], 1, MPI.INT, 1 - rank, 1);
      Request.waitAll(new Request[] {one, two});
    }

    @RankTest(jitter = false)
    void leavesAMessage() throws MPIException {
      if (rank == 0) {
        MPI.COMM_WORLD.send(data, 1, MPI.INT, 1, 3);
      }
      MPI.COMM_WORLD.barrier();
    }

    @RankTest(twice = true, share = Tally.class)
    void differs() throws MPIException {
      MPI.COMM_WORLD.barrier();
      data[0] = Tally.NEXT.incrementAndGet();
      MPI.COMM_WORLD.bcast(data, 1, MPI.INT, 1);
    }

    @RankTest
    void aborts() throws MPIException {
      if (rank == 1) {
        MPI.COMM_WORLD.abort(3);
      }
    }
  }

  static class Plain {
    @RankTest(providers = {"gni-sim", "shm", "local"})
    void asserts(Job job) {
      assertThat(job.rank()).as("the rank").isZero();
    }

    @RankTest(providers = {"gni-sim", "shm", "local"})
    void exits(Job job) {
      IntConsumer exit = System::exit;
      if (job.rank() == 1) {
        exit.accept(0);
      }
    }

    @RankTest(ranks = 1)
    void halts() {
      Runtime.getRuntime().halt(9);
    }

    @RankTest(ranks = 1)
    void leavesAnEndpoint() {
      Domain domain = Fabric.open().openDomain();
      var _ = domain.endpoint().addressVector(domain.openAddressVector()).open();
    }

    @RankTest
    void blocksOutside(Job job) throws InterruptedException {
      if (job.rank() == 1) {
        new CountDownLatch(1).await();
      }
    }

    @RankTest
    void assumes() {
      assumeTrue(false, "not today");
    }
  }
}
