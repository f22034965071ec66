package io.jfabric.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.sim.Machine;
import io.jfabric.sim.Simulation;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No order of delivery and no retried error changes what a program sees. */
class SeededConformanceTest {
  private static final int SEEDS = 100;
  private static final List<Scenario> SCENARIOS = Scenario.bundled();

  /** Neighbouring nodes share a router. Between these are links of every kind. */
  private static final int[] SPREAD_NODES = {0, 404, 68, 4, 773, 130, 21, 1};

  @ParameterizedTest
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  @ValueSource(strings = {"gemini", "aries"})
  void everyScenarioPassesUnderReorderingAndRecoverableFaults(String nic)
      throws InterruptedException {
    Machine machine = Machine.named(nic);
    List<Callable<Optional<String>>> searches =
        SCENARIOS.stream()
            .<Callable<Optional<String>>>map(scenario -> () -> firstFailure(scenario, machine))
            .toList();
    try (ExecutorService runners =
        Executors.newFixedThreadPool(Math.min(8, Runtime.getRuntime().availableProcessors()))) {
      assertThat(
              runners.invokeAll(searches).stream().map(Future::resultNow).flatMap(Optional::stream))
          .isEmpty();
    }
  }

  private static Optional<String> firstFailure(Scenario scenario, Machine machine)
      throws InterruptedException {
    for (int seed = 0; seed < SEEDS; seed++) {
      Simulation.Builder builder =
          Simulation.builder().machine(machine).seed(seed).recoverableFaults(true);
      Verdict verdict = scenario.run(seed % 2 == 0 ? builder : builder.nodes(SPREAD_NODES));
      if (!verdict.passed()) {
        return Optional.of("seed " + seed + ": " + verdict);
      }
    }
    return Optional.empty();
  }
}
