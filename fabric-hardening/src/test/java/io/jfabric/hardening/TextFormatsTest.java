package io.jfabric.hardening;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Address;
import io.jfabric.Setting;
import io.jfabric.reserve.BusySet;
import io.jfabric.reserve.Reservations;
import io.jfabric.sim.FaultScript;
import io.jfabric.sim.Machine;
import io.jfabric.testkit.conformance.Scenario;
import io.jfabric.transports.tcp.TcpSettingsTarget;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every text format reads the same however it was saved, and repeats bad text harmlessly. */
class TextFormatsTest {
  @TempDir Path folder;

  enum Saved {
    BYTE_ORDER_MARK,
    CRLF,
    CR,
    TABS,
    INDENTED,
    TRAILING_SPACES,
    BLANK_LINES,
    NO_LAST_NEWLINE;

    String of(String text) {
      return switch (this) {
        case BYTE_ORDER_MARK -> "\uFEFF" + text;
        case CRLF -> text.replace("\n", "\r\n");
        case CR -> text.replace('\n', '\r');
        case TABS -> text.replace(" ", "\t\t");
        case INDENTED -> text.indent(2);
        case TRAILING_SPACES -> text.replace("\n", "  \n");
        case BLANK_LINES -> "\n" + text.replace("\n", "\n \n\n");
        case NO_LAST_NEWLINE -> text.strip();
      };
    }
  }

  private Path file(String text) throws IOException {
    return Files.writeString(folder.resolve("file"), text);
  }

  @ParameterizedTest
  @EnumSource
  void scenario(Saved saved) throws Exception {
    String text = Files.readString(Path.of("src/test/corpus/scenarios/trunc-iov"));
    assertThat(Scenario.read(file(saved.of(text))).getFirst().run("gni-sim").reason()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void machineFile(Saved saved) throws IOException {
    Machine machine =
        Machine.load(
            file(saved.of("base = aries\n# ours\nname = mine\nhop.ns = 7 # fast\u2028er\n")));
    assertThat(machine.name()).isEqualTo("mine");
    assertThat(machine.properties())
        .isEqualTo(Machine.aries().toBuilder().set("hop.ns", 7).build().properties());
  }

  @ParameterizedTest
  @EnumSource
  void faultScript(Saved saved) {
    assertThat(
            FaultScript.parse(
                saved.of(
                    "10us hold 0 1; 2ms release 0 1\n# not\u2028 1s kill 0\n3s delay 1 0 5us\n")))
        .hasToString("10us hold 0 1; 2ms release 0 1; 3s delay 1 0 5us");
  }

  @ParameterizedTest
  @EnumSource
  void address(Saved saved) {
    String text = saved.of("tcp://127.0.0.1:7000\n");
    assertThat(Address.parse(text))
        .hasToString("tcp://127.0.0.1:7000")
        .isEqualTo(Address.fromBytes(text.getBytes(StandardCharsets.UTF_8)));
  }

  @ParameterizedTest
  @EnumSource
  void settings(Saved saved) {
    assertThat(Setting.EAGER_BYTES.parse(saved.of("4 KiB\n"))).isEqualTo(4096);
    assertThat(Setting.LINGER.parse(saved.of("1.5 s\n"))).isEqualTo(Duration.ofMillis(1500));
  }

  @ParameterizedTest
  @EnumSource
  void keyFile(Saved saved) throws Exception {
    try (var target = new TcpSettingsTarget()) {
      assertThat(target.proofBy(saved.of("first\nsecond\n")))
          .isPresent()
          .isEqualTo(target.proofBy("first\nsecond"))
          .isNotEqualTo(target.proofBy("firstsecond"));
    }
  }

  @ParameterizedTest
  @EnumSource
  void reservationTable(Saved saved) throws IOException {
    Reservations reservations = Reservations.in(folder.resolve("held"));
    reservations.tryReserve("a tag", List.of(BusySet.parse("1:2-5")));
    reservations.tryReserve("", List.of(BusySet.full(2)));
    Path table = folder.resolve("held/table");
    Files.writeString(table, saved.of(Files.readString(table)));
    reservations.release("a tag", List.of(BusySet.parse("1:2-5")));
    reservations.release("", List.of(BusySet.full(2)));
    assertThat(table).doesNotExist();
  }

  @Test
  void timesAreExactToTheNanosecond() {
    assertThat(Setting.LINGER.parse("9007199254740993ns"))
        .isEqualTo(Duration.ofNanos(9_007_199_254_740_993L));
  }

  @Test
  void scenariosNumberDoesNotWrapRound() throws InterruptedException {
    assertThat(
            Scenario.of("s", "use rdm tagged\nrecv a r tag=-0xFFFFFFFFFFFFFFFF")
                .run("gni-sim")
                .reason())
        .contains("does not fit in 64 bits");
  }

  @Test
  void longAndHostileTextIsRefusedInOneShortLine() throws Exception {
    for (String bad : List.of("9".repeat(500_000) + "x", "9".repeat(500_000), "\u001b[2J\u009b")) {
      for (Callable<?> parser :
          List.<Callable<?>>of(
              () -> Address.parse(bad),
              () -> Setting.EAGER_BYTES.parse(bad),
              () -> BusySet.parse("1:" + bad),
              () -> FaultScript.parse("1s kill " + bad),
              () -> Machine.load(file("base = aries\nhop.ns = " + bad)),
              () -> Machine.load(file("base = aries\nname = " + bad)))) {
        assertThat(Parsing.attempt(parser)).isEmpty();
      }
      Parsing.assertClear(
          Scenario.of("s", "use rdm rma\nstore r type=double values=" + bad)
              .run("gni-sim")
              .reason());
    }
  }
}
