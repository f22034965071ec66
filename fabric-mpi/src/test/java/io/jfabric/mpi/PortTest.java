package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.assertFails;
import static io.jfabric.mpi.Ranks.ints;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Job;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Test;

/** Ports and names within one simulated job. The command's tests have several jobs. */
class PortTest {
  @Test
  void twoGroupsMeetAtAPortWhoseNameIsPublished() throws Exception {
    Ranks.run(
        5,
        (world, rank) -> {
          boolean serves = rank < 2;
          Intracomm group = world.split(serves ? 0 : 1, rank);
          String port = rank == 1 ? Intracomm.openPort(MPI.INFO_NULL) : null;
          if (rank == 1) {
            assertThat(port.length()).isLessThan(MPI.MAX_PORT_NAME);
            Intracomm.publishName("ocean model", MPI.INFO_NULL, port);
          }
          world.barrier();
          Intercomm other =
              serves
                  ? group.accept(port, MPI.INFO_NULL, 1)
                  : group.connect(
                      rank == 4 ? Intracomm.lookupName("ocean model", MPI.INFO_NULL) : null,
                      MPI.INFO_NULL,
                      2);

          int[] theirs = new int[other.getRemoteSize()];
          other.allGather(ints(rank), 1, MPI.INT, theirs, 1, MPI.INT);
          assertThat(theirs).isEqualTo(serves ? ints(2, 3, 4) : ints(0, 1));
          other.disconnect();
          if (rank == 1) {
            Intracomm.unpublishName("ocean model", MPI.INFO_NULL, port);
            Intracomm.closePort(port);
          }
        });
  }

  @Test
  void clientsThatComeEarlyAreEachAcceptedOnce() throws Exception {
    Ranks.run(
        6,
        (world, rank) -> {
          String port = sharedPort(world);
          if (rank > 0) {
            MPI.COMM_SELF.connect(port, 0).send(ints(rank), 1, MPI.INT, 0, 0);
            return;
          }
          Job.current().sleep(Duration.ofMillis(5));
          List<Integer> clients = new ArrayList<>();
          for (int[] got = {0}; clients.size() < 5; clients.add(got[0])) {
            MPI.COMM_SELF.accept(port, 0).recv(got, 1, MPI.INT, 0, 0);
          }
          assertThat(clients).containsExactlyInAnyOrder(1, 2, 3, 4, 5);
        });
  }

  @Test
  void aPortThatClosesFailsEveryRankOfItsClientsEarlyOrLate() throws Exception {
    Ranks.runReturningErrors(
        3,
        (world, rank) -> {
          String port = sharedPort(world);
          Intracomm group = world.split(rank == 0 ? 0 : 1, rank);
          if (rank == 0) {
            Job.current().sleep(Duration.ofMillis(5));
            Intracomm.closePort(port);
            assertFails(MPI.ERR_PORT, () -> group.accept(port, 0));
            assertFails(MPI.ERR_PORT, () -> Intracomm.closePort(port));
          } else {
            assertFails(MPI.ERR_PORT, () -> group.connect(port, 0));
            assertFails(MPI.ERR_PORT, () -> group.connect(port, 1));
          }
        });
  }

  @Test
  void finalizingClosesAPort() throws Exception {
    Ranks.runReturningErrors(
        2,
        (world, rank) -> {
          String port = sharedPort(world);
          Intracomm alone = world.split(rank, 0);
          if (rank == 1) {
            assertFails(MPI.ERR_PORT, () -> alone.connect(port, 0));
          }
        });
  }

  @Test
  void wrongPortsAndRootsFailOnAllRanks() throws Exception {
    Ranks.runReturningErrors(
        2,
        (world, rank) -> {
          String port = sharedPort(world);
          assertFails(MPI.ERR_PORT, () -> world.accept(port, 1));
          assertFails(MPI.ERR_ROOT, () -> world.accept(port, 2));
          assertFails(MPI.ERR_ARG, () -> world.connect(null, 0));
          for (String wrong :
              List.of(
                  "",
                  "localhost:80",
                  port.substring(0, 20),
                  "jfabric-port:1:0123456789abcdef:0::tcp://a:1")) {
            assertFails(MPI.ERR_PORT, () -> world.connect(wrong, 1));
          }
        });
  }

  @Test
  void aNameIsThereFromPublishingToUnpublishing() throws Exception {
    Ranks.runReturningErrors(
        2,
        (world, rank) -> {
          assertFails(MPI.ERR_NAME, () -> Intracomm.lookupName("a"));
          world.barrier();
          if (rank == 1) {
            Job.current().sleep(Duration.ofMillis(1));
            Intracomm.publishName("a", "port");
            assertFails(MPI.ERR_SERVICE, () -> Intracomm.publishName("a", "other"));
            assertFails(MPI.ERR_SERVICE, () -> Intracomm.unpublishName("a", "other"));
          }
          assertThat(pollFor("a")).isEqualTo("port");
          world.barrier();
          if (rank == 1) {
            Intracomm.unpublishName("a", "port");
          }
          world.barrier();
          assertFails(MPI.ERR_NAME, () -> Intracomm.lookupName("a"));
        });
  }

  @Test
  void aSpawnThatCannotStartFailsOnAllRanks() throws Exception {
    Ranks.runReturningErrors(
        2,
        (world, rank) -> {
          int[] codes = new int[2];
          assertFails(MPI.ERR_SPAWN, () -> world.spawn("App", null, 2, MPI.INFO_NULL, 1, codes));
          assertThat(codes).containsOnly(MPI.ERR_SPAWN);
          assertFails(MPI.ERR_ARG, () -> world.spawn("App", null, 0, MPI.INFO_NULL, 0, null));
          assertFails(
              MPI.ERR_ARG,
              () ->
                  world.spawnMultiple(
                      new String[] {"A", "B"}, null, ints(1), new Info[2], 0, null));
          assertThat(Intercomm.getParent().isNull()).isTrue();
        });
  }

  private static String pollFor(String service) {
    while (true) {
      try {
        return Intracomm.lookupName(service);
      } catch (MPIException e) {
        assertThat(e.getErrorClass()).isEqualTo(MPI.ERR_NAME);
      }
    }
  }

  /** Rank 0's, with the zeros that a buffer of the greatest length leaves after it. */
  private static String sharedPort(Intracomm world) throws MPIException {
    byte[] name = new byte[MPI.MAX_PORT_NAME];
    if (world.getRank() == 0) {
      byte[] own = Intracomm.openPort().getBytes(StandardCharsets.UTF_8);
      System.arraycopy(own, 0, name, 0, own.length);
    }
    world.bcast(name, name.length, MPI.BYTE, 0);
    return new String(name, StandardCharsets.UTF_8);
  }
}
