package io.jfabric.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import io.jfabric.Domain;
import io.jfabric.Fabric;
import io.jfabric.Job;
import io.jfabric.internal.live.LiveRank;
import io.jfabric.launch.cores.Affinity;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A rank that is bound to one CPU tells whether it has that to itself. */
class BindingTest extends ShellFixture {
  @ParameterizedTest
  @CsvSource({"1, false", "0, true"})
  void ranksAreOversubscribedOnlyIfTheirBindingsOverlap(int secondIndex, String oversubscribed)
      throws Exception {
    Shell.needs("mpiexec.hydra");
    Shell.needs("taskset");
    int[] cpus = Affinity.ofProcess().stream().toArray();
    assumeThat(cpus).hasSizeGreaterThan(1);
    List<String> command = new ArrayList<>(List.of("mpiexec.hydra", "-pmi-port"));
    command.addAll(rankOn(cpus[0]));
    command.add(":");
    command.addAll(rankOn(cpus[secondIndex]));

    var result = shell.run(command.toArray(String[]::new));

    assertThat(result.succeeded().lines()).containsExactly(oversubscribed, oversubscribed);
  }

  private static List<String> rankOn(int cpu) {
    return List.of(
        "-n",
        "1",
        "taskset",
        "-c",
        "" + cpu,
        Shell.JAVA,
        "-cp",
        Shell.CLASS_PATH,
        Rank.class.getName());
  }

  static final class Rank {
    private Rank() {}

    static void main() throws InterruptedException {
      Job job = Job.current();
      try (Fabric fabric = Fabric.open();
          Domain _ = fabric.openDomain()) {
        IO.println(LiveRank.current().isOversubscribed());
      }
      job.barrier();
    }
  }
}
