package io.jfabric.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.ProviderInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Every scenario passes on every provider. */
class ConformanceTest {
  /** A run on a real provider mostly sleeps, so several go at once. */
  private static final int RUNS_AT_ONCE = 4;

  @TestFactory
  Stream<DynamicTest> everyScenarioPassesOnEveryProvider() {
    List<String> providers =
        Fabric.query(Hints.builder().build()).matches().stream().map(ProviderInfo::name).toList();
    assertThat(providers).contains("auto", "gni-sim", "local", "shm", "tcp");
    ExecutorService runners = Executors.newFixedThreadPool(RUNS_AT_ONCE);
    List<DynamicTest> tests = new ArrayList<>();
    for (String provider : providers) {
      for (Scenario scenario : Scenario.bundled()) {
        Future<Verdict> run = runners.submit(() -> scenario.run(provider));
        tests.add(
            DynamicTest.dynamicTest(
                scenario + " on " + provider,
                () -> assertThat(run.get().passed()).as("%s: %s", provider, run.get()).isTrue()));
      }
    }
    runners.shutdown();
    return tests.stream();
  }
}
