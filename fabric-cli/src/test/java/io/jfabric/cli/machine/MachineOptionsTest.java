package io.jfabric.cli.machine;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.cli.provider.Invocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MachineOptionsTest {
  @Test
  void aMachineFileChangesThePrediction(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(folder.resolve("slow hops.properties"), "base = hopper\nhop.ns = 1105\n");
    assertThat(farLatencyNanos(file.toString()) - farLatencyNanos("HOPPER"))
        .isBetween(23_900L, 24_100L);
  }

  private static long farLatencyNanos(String machine) {
    return Long.parseLong(
        Invocation.of("perf", "--provider", "gni-sim", "--machine", machine, "--nodes", "far")
            .out()
            .getLast());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--machine summit|there is no machine \"summit\": give one of gemini",
        "--machine .|cannot read the machine file",
        "--nodes 0,x|--nodes cannot be \"0,x\"",
        "--nodes 0,9999 --machine edison|nodes 0 to 5759",
        "--nodes far -n 4|need 4 nodes",
        "--ranks-per-node 0|cannot be 0",
        "--machine hopper -n 7000|hopper has 6384"
      })
  void badOptionsAreBadUsage(String options, String message) {
    Invocation run = Invocation.of(("perf --provider gni-sim " + options).split(" "));
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains(message);
  }
}
