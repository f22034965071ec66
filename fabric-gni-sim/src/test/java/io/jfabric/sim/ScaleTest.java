package io.jfabric.sim;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Job;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ScaleTest {
  /** Each rank exchanges numbers with both neighbours, and returns the sum of what it got. */
  private static long exchange(Job job) throws InterruptedException {
    Station station = Station.join(job);
    List<MemorySegment> received = List.of(Station.number(0), Station.number(0));
    received.forEach(station::receive);
    station.send(Station.number(job.rank()), station.peer(job, job.rank() + 1));
    station.send(Station.number(job.rank()), station.peer(job, job.rank() - 1));
    station.succeed(4);
    job.barrier();
    return received.stream().mapToLong(number -> number.get(JAVA_LONG, 0)).sum();
  }

  /** Prints the sum over all ranks, and the events for each. */
  public static void main(String[] arguments) throws InterruptedException {
    System.out.println(outcome(Integer.parseInt(arguments[0])));
  }

  private static String outcome(int ranks) throws InterruptedException {
    try (Simulation simulation = Simulation.builder().ranks(ranks).build()) {
      long sum = simulation.call(ScaleTest::exchange).stream().mapToLong(Long::longValue).sum();
      return sum + " " + simulation.events() / ranks;
    }
  }

  @Test
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  void aHundredThousandRanksFitIn3GiBAndCostNoMoreEventsEach() throws Exception {
    List<String> options =
        List.of(
            "-Xms3g", "-Xmx3g", "-XX:+UseParallelGC", "-Djdk.virtualThreadScheduler.parallelism=1");
    String[] large = OtherJvm.run(options, ScaleTest.class, "100000").split(" ", -1);
    assertThat(Long.parseLong(large[0])).isEqualTo(100_000L * 99_999);
    assertThat(Long.parseLong(large[1]))
        .isLessThanOrEqualTo(Long.parseLong(outcome(1000).split(" ", -1)[1]) + 1);
  }
}
