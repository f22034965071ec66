package mpi;

import static io.jfabric.hardening.Parsing.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.mpi.comm.LocalRank;
import io.jfabric.sim.Simulation;
import org.junit.jupiter.api.Test;

class MpiLimitsTest {
  @Test
  void eachLimitIsRefusedByName() throws InterruptedException {
    try (Simulation simulation = Simulation.builder().ranks(1).build()) {
      simulation.run(
          _ -> {
            MPI.Init(new String[0]);
            MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
            MPI.COMM_SELF.setErrhandler(MPI.ERRORS_RETURN);
            Info info = new Info();
            info.set("k".repeat(36), "v".repeat(256));
            assertRefused(() -> info.set("k".repeat(37), ""), "k".repeat(37), 36);
            assertRefused(() -> info.set("k", "v".repeat(257)), 256);
            assertThat(MPI.COMM_SELF.iProbe(0, Integer.MAX_VALUE)).isNull();
            assertRefused(
                () -> MPI.COMM_SELF.send(new int[0], 0, MPI.INT, 0, Integer.MIN_VALUE),
                Integer.MIN_VALUE);

            Win window = new Win(info, MPI.COMM_SELF);
            window.setErrhandler(MPI.ERRORS_RETURN);
            for (int i = 0; i < 64; i++) {
              window.attach(new long[1], 1);
            }
            assertRefused(() -> window.attach(new long[1], 1), 64, "detach");
            window.setName("n".repeat(64));
            assertThat(window.getName()).hasSize(63);
            window.free();

            // Making them all takes hours, so all ids but the last are marked as taken.
            LocalRank.current().engine.contexts().take(Integer.MAX_VALUE - 1);
            MPI.COMM_SELF.dup().free();
            assertRefused(MPI.COMM_SELF::dup, 1L << 31, "keep communicators");
            MPI.Finalize();
          });
    }
  }
}
