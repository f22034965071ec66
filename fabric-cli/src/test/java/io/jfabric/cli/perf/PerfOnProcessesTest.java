package io.jfabric.cli.perf;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.cli.provider.Invocation;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ranks are processes or threads, and check the data themselves. No figure is judged. */
@Timeout(value = 10, unit = TimeUnit.MINUTES) // Ranks that spin crawl on a busy host.
class PerfOnProcessesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "--provider shm --test latency --api mpi --cold",
        "--provider shm --test stream --buffers doubles --threading safe --polluted --percentiles",
        "--provider tcp --test fetch-add",
        "--provider local --test stream --bytes 1M --buffers doubles",
        "--provider local --test allreduce -n 3 --bytes 1M",
        "--provider auto --test allreduce -n 3 --bytes 1k"
      })
  void aMeasurementEndsWithItsBareNumberAndWarnsOfNothing(String options) {
    Invocation run = Invocation.of(("perf --seconds 0.01 " + options).split(" ", -1));

    // Whether cores are free to pin the ranks to depends on the host.
    assertThat(run.err().lines()).allMatch(line -> line.contains("unpinned"));
    assertThat(run.exitCode()).isZero();
    assertThat(run.out()).anyMatch(line -> line.endsWith("data verified"));
    assertThat(run.out().getLast()).matches("[1-9]\\d*");
  }

  @ParameterizedTest
  @ValueSource(strings = {"shm", "local"})
  void pingpongVerifiesEverySize(String provider) {
    assertThat(Invocation.output("pingpong --provider " + provider))
        .hasSize(27)
        .anyMatch(line -> line.strip().startsWith("4194304 "))
        .endsWith("# data verified at every size");
  }
}
