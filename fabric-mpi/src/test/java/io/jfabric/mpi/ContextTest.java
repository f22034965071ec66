package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.ints;
import static io.jfabric.mpi.Ranks.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Job;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import mpi.Comm;
import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;
import mpi.Status;
import mpi.Win;
import org.junit.jupiter.api.Test;

/** A message never leaves its communicator. */
class ContextTest {
  @Test
  void aMessageThatWasNeverReceivedStaysOutOfLaterCommunicators() throws Exception {
    run(
        2,
        (world, rank) -> {
          for (int round = 0; round < 3; round++) {
            Intracomm copy = world.dup();
            int[] value = {round};
            if (rank == 0) {
              copy.send(value, 1, MPI.INT, 1, 0);
              copy.send(ints(-1), 1, MPI.INT, 1, 0);
            } else {
              copy.recv(value, 1, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
            }
            assertThat(value).containsExactly(round);
            copy.barrier();
            copy.free();
          }
        });
  }

  @Test
  void aMessageThatIsSentAfterItsReceiverFreedTheCommunicatorStaysOutToo() throws Exception {
    run(
        2,
        (world, rank) -> {
          Intracomm old = world.dup();
          if (rank == 0) {
            world.barrier();
            old.send(ints(1), 1, MPI.INT, 1, 0);
            world.barrier();
          } else {
            old.free();
            Intracomm own = MPI.COMM_SELF.dup();
            world.barrier();
            world.barrier();
            assertThat(own.iProbe(MPI.ANY_SOURCE, MPI.ANY_TAG)).isNull();
          }
        });
  }

  @Test
  void aLeftoverMessageIsNotTakenForAWindowsPost() throws Exception {
    run(
        2,
        (world, rank) -> {
          Intracomm old = world.dup();
          if (rank == 0) {
            old.send(null, 0, MPI.INT, 1, 0);
          }
          old.barrier();
          old.free();
          int[] memory = {7};
          Win window = new Win(memory, 1, 1, MPI.INFO_NULL, world);
          Group other = world.getGroup().incl(ints(1 - rank));
          if (rank == 0) {
            Job.current().sleep(Duration.ofMillis(1));
            world.iProbe(1, 9);
            memory[0] = 8;
            window.post(other, 0);
            window.waitFor();
          } else {
            int[] read = {0};
            window.start(other, 0);
            window.get(read, 1, MPI.INT, 0, 0, 1, MPI.INT);
            window.complete();
            assertThat(read).containsExactly(8);
          }
          window.free();
        });
  }

  @Test
  void thousandsOfCommunicatorsLiveAtOnceUnderEitherLayout() throws Exception {
    run(
        2,
        (world, rank) -> {
          List<Intracomm> copies = new ArrayList<>();
          while (copies.size() < 5000) {
            copies.add(world.dup());
            copies.getLast().send(ints(copies.size()), 1, MPI.INT, 1 - rank, 0);
          }
          int[] value = {0};
          for (; !copies.isEmpty(); copies.removeLast()) {
            Status status = copies.getLast().recv(value, 1, MPI.INT, MPI.ANY_SOURCE, 0);
            assertThat(value).containsExactly(copies.size());
            assertThat(status.getSource()).isEqualTo(1 - rank);
          }
        });
  }

  @Test
  void hundredsOfDuplicationsAtOnceEachGetTheirOwnContext() throws Exception {
    run(
        3,
        (world, rank) -> {
          Comm[] copies = new Comm[200];
          for (int i = 0; i < copies.length; i++) {
            copies[i] = world.iDup();
          }
          Request.waitAll(Arrays.stream(copies).map(Comm::getRequest).toArray(Request[]::new));
          for (int i = 0; i < copies.length; i++) {
            copies[i].send(ints(i), 1, MPI.INT, (rank + 1) % 3, 0);
          }
          int[] value = {0};
          for (int i = copies.length - 1; i >= 0; i--) {
            copies[i].recv(value, 1, MPI.INT, MPI.ANY_SOURCE, 0);
            assertThat(value).containsExactly(i);
          }
        });
  }
}
