import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.Job;
import io.jfabric.Setting;
import io.jfabric.reserve.BusySet;
import io.jfabric.reserve.Reservations;
import io.jfabric.sim.Machine;
import io.jfabric.sim.Simulation;
import io.jfabric.testkit.conformance.Scenario;
import io.jfabric.testkit.conformance.Verdict;
import java.time.Duration;
import java.util.List;

/** The manual's snippets that are part of no example. ManualTest compiles them. */
abstract class Snippets {
  abstract void solve();

  abstract void exchangeHalos(Job job, Fabric fabric);

  void conformance() throws Exception {
    for (Scenario scenario : Scenario.bundled()) {
        Verdict verdict = scenario.run("my-provider");
        assertTrue(verdict.passed(), verdict::toString);
    }
  }

  void reservations() throws Exception {
    List<BusySet> wanted = List.of(BusySet.parse("0:2-3"), BusySet.full(4));
    Reservations reservations = Reservations.ofHost();
    reservations.reserve("solver", wanted);
    try {
      solve();
    } finally {
      reservations.release("solver", wanted);
    }
  }

  void settings() throws Exception {
    Hints.builder().set(Setting.EAGER_BYTES, 4096);    // or -Dfabric.eager.bytes=4k, or FABRIC_EAGER_BYTES=4k
  }

  void runningRanks() throws Exception {
    try (Simulation simulation =
        Simulation.builder().machine(Machine.named("edison")).ranks(4096).seed(7).build()) {
      simulation.run(job -> {
        try (Fabric fabric = Fabric.open()) {        // this rank's NIC
          simulation.compute(Duration.ofMillis(3));  // computing is free unless it is charged
          exchangeHalos(job, fabric);
        }
      });
      System.out.println(simulation.now() + ", digest " + simulation.digest());
    }
  }

  void steppingByHand(Hints hints) throws Exception {
    try (Simulation simulation = Simulation.builder().singleThreaded(true).build()) {
      Fabric alice = simulation.openFabric(0, hints);
      Fabric bob = simulation.openFabric(1, hints);
      // ... open endpoints and post ...
      simulation.runUntilIdle();  // or step(), or runFor(time)
    }
  }
}
