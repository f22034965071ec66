package io.jfabric.cli.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.cli.provider.Invocation;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SoakCommandTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "gni-sim --seeds 40",
        "shm --seeds 20",
        "tcp --seeds 20",
        "auto --seeds 10",
        "local --seeds 20",
        "shm --seed 100 --seeds 10 --endpoints 3 --threads 3",
        "tcp --seed 100 --seeds 10 --endpoints 3 --threads 3"
      })
  void aSliceLosesNothing(String options) {
    List<String> lines = Invocation.output("soak --provider " + options);

    assertThat(lines.getLast()).matches("passed (\\d+) of \\1");
    assertThat(lines.subList(0, lines.size() - 1))
        .hasSize(Tally.Item.values().length + 1)
        .filteredOn(line -> options.contains("sim") || !line.matches("(f.*ults|denied) 0"))
        .allMatch(line -> line.matches("[a-z-]+ [1-9]\\d*"));
  }

  @Test
  void mpiNeverCarriesOnOverAnOutage() {
    assertThat(Invocation.output("soak --mpi --seeds 30 --operations 300 --endpoints 4"))
        .contains("faults 30", "passed 30 of 30")
        .anyMatch(line -> line.matches("failed-by-faults [1-9]\\d*"));
  }

  @Test
  void aSimulatorSeedRepeatsExactly() {
    assertThat(Invocation.output("soak --seed 7 --seeds 3"))
        .isEqualTo(Invocation.output("soak --seed 7 --seeds 3"))
        .isNotEqualTo(Invocation.output("soak --seed 8 --seeds 3"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--seeds 0",
        "--operations 0",
        "--endpoints 1",
        "--endpoints 65",
        "--threads 2",
        "--threads 7 --provider shm",
        "--stall-seconds 0"
      })
  void aNumberOutOfRangeIsBadUsage(String options) {
    String[] words = ("soak " + options).split(" ", -1);
    Invocation run = Invocation.of(words);

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains(words[1] + " " + words[2] + " is out of range");
  }
}
