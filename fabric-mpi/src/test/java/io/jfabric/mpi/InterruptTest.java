package io.jfabric.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Job;
import io.jfabric.sim.Simulation;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import mpi.MPI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** MPI neither ends at an interrupt nor clears it. */
class InterruptTest {
  @Test
  void initAndFinalizeOutlastInterruptsInTheSimulator() throws Exception {
    try (Simulation simulation = Simulation.builder().ranks(2).build()) {
      simulation.run(
          job -> {
            outlast(job, () -> MPI.Init(new String[0]));
            outlast(job, MPI::Finalize);
          });
    }
  }

  private static void outlast(Job job, Executable call) throws Throwable {
    if (job.rank() == 1) {
      job.sleep(Duration.ofMillis(2));
      call.execute();
      return;
    }
    Thread main = Thread.currentThread();
    Thread interrupter =
        job.startThread(
            "interrupter",
            new FutureTask<>(
                () -> {
                  job.sleep(Duration.ofMillis(1));
                  main.interrupt();
                  return null;
                }));
    call.execute();
    assertThat(Thread.interrupted()).isTrue();
    job.join(interrupter);
  }
}
