package io.jfabric.sim;

import static org.assertj.core.api.Assertions.assertThat;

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
}
