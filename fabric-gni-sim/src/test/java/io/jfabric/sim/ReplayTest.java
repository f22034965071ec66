package io.jfabric.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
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
    Process other =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xshare:off",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                ReplayTest.class.getName(),
                "5")
            .redirectErrorStream(true)
            .start();
    String output = new String(other.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(other.waitFor()).as(output).isZero();
    assertThat(output.strip()).isEqualTo(Long.toString(digestOf(5)));
  }

  @Test
  void theEventsForEachRankDoNotGrowWithTheJob() throws Exception {
    assertThat(eventsPerRank(4000)).isLessThan(1.2 * eventsPerRank(40));
  }

  private static double eventsPerRank(int ranks) throws InterruptedException {
    try (Simulation simulation = Simulation.builder().ranks(ranks).build()) {
      simulation.run(
          job -> {
            Station station = Station.join(job);
            station.receive(Station.number(0));
            station.send(Station.number(1), station.peer(job, job.rank() + 1));
            station.succeed(2);
            job.barrier();
          });
      return (double) simulation.events() / ranks;
    }
  }
}
