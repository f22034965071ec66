package io.jfabric.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.ErrorCode;
import io.jfabric.Operation;
import io.jfabric.Peer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FaultScriptTest {
  @Test
  void everyKindSurvivesItsText() {
    FaultScript script = FaultScript.random(1, 8, Duration.ofMillis(1), 200, Fault.Kind.values());
    assertThat(script.steps())
        .extracting(step -> step.fault().kind())
        .contains(Fault.Kind.values());
    assertThat(FaultScript.parse(script.toString())).isEqualTo(script);
    assertThat(FaultScript.random(2, 8, Duration.ofMillis(1), 200, Fault.Kind.values()))
        .isNotEqualTo(script);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "50 us",
        "50\u00b5s",
        "50\u03bcs",
        "50 \u03bcs",
        "50\u00a0\u00b5s",
        "50\u202fus",
        "50\tUS",
        "0.05 ms"
      })
  void aTimeMayHaveASpaceAndEitherMu(String time) {
    assertThat(FaultScript.parse(time + " delay 0 1 " + time + "; 0 slow-link 0 1 2"))
        .hasToString("0s slow-link 0 1 2; 50us delay 0 1 50us");
  }

  @Test
  void theTextMayBeUntidy() {
    assertThat(
            FaultScript.parse(
                "\uFEFF# story\r\n\r\n2ms\tRELEASE 0 1 \r\n10us hold 0 1; # first\r\n"))
        .hasToString("10us hold 0 1; 2ms release 0 1");
  }

  @ParameterizedTest
  @CsvSource({
    "1us explode 1, write delay FROM TO TIME",
    "1us hold 0, write hold FROM TO",
    "1us kill one, write kill RANK",
    "1us kill -1, ranks count from 0",
    "1us slow-link 0 1 0, factor from 1",
    "1us, is no fault",
    "soon kill 1, is no time"
  })
  void aBadStepIsRefusedWithItsLine(String step, String advice) {
    assertThatThrownBy(() -> FaultScript.parse("\n" + step))
        .hasMessageContaining("line 2")
        .hasMessageContaining(advice);
  }

  @Test
  void aPausedRankGoesOnWhenItIsResumed() throws Exception {
    FaultScript script = FaultScript.parse("1ms pause 1; 1s resume 1");
    try (Simulation simulation = Simulation.builder().faults(script).build()) {
      assertThat(
              simulation.call(
                  job -> {
                    job.sleep(Duration.ofMillis(2));
                    return job.nanoTime();
                  }))
          .containsExactly(2_000_000L, 1_000_000_000L);
    }
  }

  @Test
  void theOthersOutliveAKilledRank() throws Exception {
    try (Simulation simulation =
        Simulation.builder().faults(FaultScript.parse("1ms kill 1")).build()) {
      List<ErrorCode> errors =
          simulation.call(
              job -> {
                Station station = Station.join(job);
                if (job.rank() == 1) {
                  job.sleep(Duration.ofDays(1));
                }
                station.send(Station.bytes(1 << 20), station.peer(job, 1));
                ErrorCode error = station.next().error();
                job.barrier(station.domain.progressSet());
                return error;
              });
      assertThat(errors).containsExactly(ErrorCode.ECONNRESET, null);
      assertThat(simulation.now()).isLessThan(Duration.ofMillis(2));
    }
  }

  @Test
  void aRankCanRestartItself() throws Exception {
    try (Simulation simulation = Simulation.builder().build()) {
      List<Integer> lives =
          simulation.call(
              job -> {
                if (job.rank() == 1 && simulation.restarts(1) < 3) {
                  simulation.inject(Fault.restart(1));
                }
                job.barrier();
                return simulation.restarts(job.rank());
              });
      assertThat(lives).containsExactly(0, 3);
    }
  }

  /** Whatever strikes, no operation is left hanging or ends twice. */
  @ParameterizedTest
  @ValueSource(strings = {"gemini", "aries"})
  void everyTransmitEndsOnceUnderDrawnFaults(String machine) throws Exception {
    Fault.Kind[] kinds =
        EnumSet.complementOf(EnumSet.of(Fault.Kind.RESTART)).toArray(Fault.Kind[]::new);
    int failures = 0;
    for (int seed = 0; seed < 60; seed++) {
      try (Simulation simulation =
          Simulation.builder()
              .machine(
                  Machine.named(machine).toBuilder().set("response.timeout.ns", 100_000).build())
              .nodes(0, 1, 5, 9)
              .seed(seed)
              .recoverableFaults(true)
              .faults(FaultScript.random(seed, 4, Duration.ofMillis(1), 6, kinds))
              .singleThreaded(true)
              .build()) {
        failures += exchangeAtRandom(simulation);
      }
    }
    assertThat(failures).isPositive();
  }

  private static int exchangeAtRandom(Simulation simulation) {
    Random random = new Random(simulation.seed());
    List<Station> stations =
        IntStream.range(0, 4).mapToObj(rank -> Station.on(simulation, rank)).toList();
    List<Long> keys =
        stations.stream().map(station -> station.expose(Station.bytes(40_000))).toList();
    List<Object> ended = new ArrayList<>();
    int operations = 100;
    for (int step = 0; step < 3 * operations; step++) {
      if (step < operations) {
        Station from = stations.get(random.nextInt(4));
        int to = random.nextInt(4);
        Peer peer = from.peer(stations.get(to));
        Operation operation = Operation.create();
        switch (random.nextInt(3)) {
          case 0 -> operation.send(peer).buffer(Station.bytes(8));
          case 1 -> operation.read(peer, keys.get(to), 0).buffer(Station.bytes(40_000));
          default -> operation.write(peer, keys.get(to), 0).buffer(Station.bytes(100));
        }
        from.post(operation.context("done"));
      }
      simulation.runFor(Duration.ofNanos(step < operations ? 10_000 : 100_000));
      stations.forEach(station -> ended.addAll(station.completed()));
    }
    assertThat(ended).as("seed %d", simulation.seed()).hasSize(operations);
    return operations - Collections.frequency(ended, "done");
  }
}
