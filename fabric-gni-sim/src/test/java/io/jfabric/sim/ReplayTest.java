package io.jfabric.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

public class ReplayTest {
  /** Prints the digest of a seed, for a test in another JVM. */
  public static void main(String[] arguments) throws InterruptedException {
    System.out.println(digestOf(Long.parseLong(arguments[0])));
  }

  private static long digestOf(long seed) throws InterruptedException {
    try (Simulation simulation =
        Simulation.builder()
            .ranks(40)
            .ranksPerNode(2)
            .seed(seed)
            .recoverableFaults(true)
            .faults(
                FaultScript.random(
                    seed, 40, Duration.ofNanos(50_000), 5, Fault.Kind.HOLD, Fault.Kind.PAUSE))
            .build()) {
      simulation.run(RunTest::ring);
      return simulation.digest();
    }
  }

  @Test
  void simulationsSideBySideEachReplayTheirSeed() throws Exception {
    List<Long> alone = new ArrayList<>();
    List<Callable<Long>> tasks = new ArrayList<>();
    for (long seed = 0; seed < 8; seed++) {
      long mine = seed;
      alone.add(digestOf(seed));
      tasks.add(() -> digestOf(mine));
    }
    try (ExecutorService pool = Executors.newFixedThreadPool(8)) {
      assertThat(pool.invokeAll(tasks))
          .extracting(Future::resultNow)
          .isEqualTo(alone)
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void anotherJvmGivesTheSameDigest() throws Exception {
    assertThat(OtherJvm.run(List.of("-Xshare:off", "-XX:+UseSerialGC"), ReplayTest.class, "5"))
        .isEqualTo(Long.toString(digestOf(5)));
  }

  @Test
  void interruptsReplay() throws Exception {
    long digest = digestOfInterrupts(-1);
    for (int run = 0; run < 8; run++) {
      assertThat(digestOfInterrupts(run)).isEqualTo(digest);
    }
  }

  @Test
  void anInterruptedJoinThrowsEvenIfTheThreadIsDead() throws Exception {
    try (Simulation simulation = Simulation.builder().ranks(1).build()) {
      simulation.run(
          job -> {
            Thread helper = job.startThread("helper", () -> {});
            job.join(helper);
            Thread.currentThread().interrupt();
            assertThatThrownBy(() -> job.join(helper)).isInstanceOf(InterruptedException.class);
          });
    }
  }

  /** One rank dawdles in real time, so that its helper finds itself interrupted sooner. */
  private static long digestOfInterrupts(int dawdler) throws InterruptedException {
    try (Simulation simulation = Simulation.builder().ranks(8).build()) {
      simulation.run(
          job -> {
            Thread helper =
                job.startThread(
                    "helper",
                    () ->
                        assertThatThrownBy(() -> job.sleep(Duration.ofHours(1)))
                            .isInstanceOf(InterruptedException.class));
            job.barrier();
            job.sleep(Duration.ofMillis(1));
            helper.interrupt();
            if (job.rank() == dawdler) {
              Thread.sleep(5);
            }
            job.sleep(Duration.ZERO);
            job.join(helper);
          });
      assertThat(simulation.now()).isEqualTo(Duration.ofMillis(1));
      return simulation.digest();
    }
  }
}
