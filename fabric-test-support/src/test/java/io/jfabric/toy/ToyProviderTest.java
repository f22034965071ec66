package io.jfabric.toy;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Job;
import io.jfabric.testkit.conformance.Scenario;
import io.jfabric.testkit.conformance.Verdict;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class ToyProviderTest {
  /** A scenario spends most of its time asleep, while it settles. */
  private static final int RUNS_AT_ONCE = 6;

  @TestFactory
  Stream<DynamicTest> whatTheGuideAsksForPassesEveryScenario() {
    ExecutorService runners = Executors.newFixedThreadPool(RUNS_AT_ONCE);
    List<DynamicTest> tests =
        Scenario.bundled().stream()
            .map(
                scenario -> {
                  Future<?> run = runners.submit(() -> check(scenario));
                  return DynamicTest.dynamicTest(scenario.name(), run::get);
                })
            .toList();
    runners.shutdown();
    assertThat(tests).isNotEmpty();
    return tests.stream();
  }

  private static Verdict check(Scenario scenario) throws InterruptedException {
    Verdict verdict = scenario.run(Job.current(), new ToyProvider()::open);
    assertThat(verdict.passed()).as("%s", verdict).isTrue();
    return verdict;
  }
}
