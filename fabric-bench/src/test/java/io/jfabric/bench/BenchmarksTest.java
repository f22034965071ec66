package io.jfabric.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import org.junit.jupiter.api.Test;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

class BenchmarksTest {
  /** Nothing is timed here. */
  @Test
  void everyBenchmarkSetsUpRunsAndCloses() throws Exception {
    System.setProperty("jmh.ignoreLock", "true");
    Collection<RunResult> results =
        new Runner(
                new OptionsBuilder()
                    .exclude(SimulatorBenchmark.class.getSimpleName())
                    .forks(0)
                    .param("silentPeers", "0", "8")
                    .mode(Mode.SingleShotTime)
                    .warmupIterations(0)
                    .measurementIterations(1)
                    .measurementBatchSize(100)
                    .shouldFailOnError(true)
                    .verbosity(VerboseMode.SILENT)
                    .build())
            .run();

    assertThat(results)
        .extracting(
            result ->
                result.getParams().getBenchmark().replaceAll(".*\\.(\\w+)Benchmark\\..*", "$1"))
        .containsOnly("Message", "Matching", "Queue", "Counter", "RemoteAccess", "Bitmask");
  }

  /** Apart from the others, since one call of that benchmark simulates 100,000 ranks. */
  @Test
  void theSimulatorBenchmarkFinishesItsStepsOnASmallJob() throws InterruptedException {
    assertThat(SimulatorBenchmark.simulate(8)).isPositive();
  }
}
