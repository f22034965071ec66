package io.jfabric.cli.perf;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.cli.provider.Invocation;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Figures are checked in virtual time alone. */
class PerfCommandTest {
  private static long figure(String options) {
    List<String> out = Invocation.output("perf " + options);
    assertThat(out.subList(0, out.size() - 1)).allMatch(line -> line.startsWith("# "));
    return Long.parseLong(out.getLast());
  }

  @ParameterizedTest
  @EnumSource(Plan.Test.class)
  void everyTestRunsOnTheSimulatorAndRepeatsExactly(Plan.Test test) {
    String options = "--test " + test + " --bytes 1k -n 4 --seconds 0.0005";

    assertThat(figure(options)).isPositive().isEqualTo(figure(options));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "latency --api mpi",
        "stream --api MPI --buffers doubles",
        "ring --api mpi -n 5 --threading safe",
        "LATENCY --bytes 0 --percentiles",
        "stream --bytes 33333 --buffers doubles",
        "put --buffers allocated",
        "fetch-add --bytes 32 --buffers doubles",
        "get --bytes 3",
        "allreduce -n 3",
        "alltoall -n 3 --bytes 5",
        "ring -n 48 --bytes 2M --seconds 1e-9"
      })
  void optionsCombine(String options) {
    assertThat(figure("--test " + options)).isPositive();
  }

  @Test
  void theMachineAndThePlacesOnItCount() {
    long sameNode = figure("--machine edison --ranks-per-node 2");
    long near = figure("--machine edison");
    long far = figure("--machine edison --nodes far");

    assertThat(near).isStrictlyBetween(sameNode, far);
  }

  @Test
  void figuresAreInTheirUnits() {
    assertThat(Plan.Test.LATENCY.figure(3000, 8, 2)).isEqualTo(1500);
    assertThat(Plan.Test.PUT.figure(3000, 8, 4)).isEqualTo(3000);
    assertThat(Plan.Test.STREAM.figure(6400, 8, 2)).isEqualTo(1e7);
    assertThat(Plan.Test.PUT_STREAM.figure(6400, 8, 6)).isEqualTo(3e7);
    assertThat(Plan.Test.RING.figure(1000, 50, 9)).isEqualTo(1e8);
    assertThat(Rank.percentile(LongStream.rangeClosed(1, 2000).toArray(), 0.999)).isEqualTo(1998);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 8, 13, 4096})
  void staleMisplacedOrDamagedDataIsCaught(int bytes) {
    MemorySegment buffer = MemorySegment.ofArray(new byte[bytes]);
    assertThatThrownBy(() -> Payload.check(buffer, 0, 0)).hasMessageContaining("arrived wrong");
    Payload.fill(buffer, 1, 5);
    Payload.check(buffer, 1, 5);

    assertThatThrownBy(() -> Payload.check(buffer, 1, 6)).hasMessageContaining("arrived wrong");
    assertThatThrownBy(() -> Payload.check(buffer, 0, 5)).hasMessageContaining("from rank 0");
    buffer.set(JAVA_BYTE, bytes - 1, (byte) ~buffer.get(JAVA_BYTE, bytes - 1));
    assertThatThrownBy(() -> Payload.check(buffer, 1, 5)).hasMessageContaining("arrived wrong");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      --test sprint                   | sprint
      --provider verbs                | verbs
      --bytes lots                    | lots
      --bytes 2G                      | 1GiB
      --seconds 0                     | more than 0
      --seconds 86401                 | at most 86400
      --test alltoall --bytes 1G      | 1GiB a rank
      --test alltoall -n 16384 --bytes 64k | needs 33554432 MiB of buffers in all, past
      --test allreduce -n 4096 --bytes 1G  | needs 12582912 MiB of buffers in all, past
      -n 4096 --bytes 1G                   | needs 8388608 MiB of buffers in all, past
      --seconds NaN                   | more than 0
      -n 1                            | at least 2
      -n 3                            | even
      --test allreduce --bytes 12     | multiple of 8
      --test fetch-add --bytes 0      | multiple of it
      --test put --api mpi            | --api mpi
      --polluted                      | gni-sim
      --cold                          | gni-sim
      --provider shm --machine edison | gni-sim
      --provider shm -n 100000        | processes
      """)
  void badUsageIsRefusedBeforeAnythingRuns(String options, String mention) {
    Invocation run = Invocation.of(("perf " + options).split(" ", -1));

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains(mention);
  }

  @Test
  void pingpongSweepsFromNothingToFourMebibytes() {
    List<String[]> rows =
        Invocation.output("pingpong").stream()
            .map(line -> line.strip().split(" +", -1))
            .filter(row -> row[0].matches("\\d+"))
            .toList();

    assertThat(rows)
        .hasSize(24)
        .extracting(row -> row[0])
        .startsWith("0", "1", "2")
        .endsWith("4194304");
    assertThat(Double.parseDouble(rows.getLast()[1]) * Double.parseDouble(rows.getLast()[2]))
        .isBetween(4.19e6, 4.2e6);
  }
}
