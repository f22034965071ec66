package io.jfabric.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MachineTest {
  @TempDir Path folder;

  private Machine load(String text) throws IOException {
    return Machine.load(Files.writeString(folder.resolve("my machine.properties"), text));
  }

  @ParameterizedTest
  @CsvSource({"hopper,6384", "TITAN,19200", "edison,5760", "cori,13056"})
  void aPresetHoldsItsNodesAndNoMore(String name, int nodes) {
    Simulation.Builder builder = Simulation.builder().machine(Machine.named(name)).ranksPerNode(2);
    assertThat(builder.ranks(2 * nodes).build().nodeOf(2 * nodes - 1)).isEqualTo(nodes - 1);
    assertThatThrownBy(() -> builder.ranks(2 * nodes + 1).build())
        .hasMessageContaining(2 * nodes + 1 + " ranks")
        .hasMessageContaining("has " + nodes);
  }

  @ParameterizedTest
  @CsvSource({
    "gemini,2,16",
    "gemini,100000,101306",
    "aries,2,768",
    "aries,4096,4224",
    "aries,100000,100352"
  })
  void theOpenPresetsAreSizedToFit(String name, int ranks, int nodes) {
    Simulation simulation = Simulation.builder().machine(Machine.named(name)).ranks(ranks).build();
    assertThat(simulation.machine().maxNodes()).isEqualTo(nodes);
  }

  @Test
  void aFileMayBeUntidy() throws Exception {
    Machine machine =
        load(
            "\uFEFF# mine\r\n\r\nbase = Gemini \r\n\ttorus.x\t=\t3\r\ntorus.y: 4 # four\r\n! old\r\nTorus.Z=5\r\nhop.ns = 1.5e2");
    assertThat(machine.name()).isEqualTo("my machine.properties");
    assertThat(machine.properties())
        .isEqualTo(
            Machine.gemini().toBuilder().torus(3, 4, 5).set("hop.ns", 150).build().properties());
    assertThat(machine.maxNodes()).isEqualTo(120);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "base=aries;;hop.nanos=3|line 3: a machine with the aries chip has no key \"hop.nanos\"",
        "base=aries;torus.x=3|line 2: a machine with the aries chip has no key \"torus.x\"",
        "base=gemini;torus.x=0|line 2: torus.x cannot be 0: give a whole number from 1 to 256",
        "base=gemini;torus.x=2.5|line 2: torus.x cannot be 2.5",
        "hop.ns=fast;base=gemini|line 1: hop.ns cannot be \"fast\": give a number from 0",
        "base=gemini;nic.gbps=NaN|line 2: nic.gbps cannot be \"NaN\"",
        "base=gemini;nic.gbps|line 2: nic.gbps cannot be \"\"",
        "base=aries;groups=242|line 2: groups cannot be 242: a group has 240 optical cables and needs one to each other group, so the limit is 241",
        "base=cori;;group.cables=8|line 3: group.cables cannot be 8: a group has 240 optical cables for 33 other groups, so the limit is 7",
        "base=edison;groups=30|line 2: group.cables cannot be 12",
        "base=hopper;torus.x=2|line 2: nodes cannot be 6384: the routers hold at most 768",
        "base=aries;hop.ns=1;hop.ns=2|line 3: hop.ns was already set on line 2",
        "base=summit|line 1: there is no machine \"summit\": choose one of gemini",
        "hop.ns=1|add a line \"base = PRESET\""
      })
  void aBadFileIsRefusedWithItsLineValueAndLimit(String lines, String message) {
    assertThatThrownBy(() -> load(lines.replace(';', '\n')))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("my machine.properties")
        .hasMessageContaining(message);
  }

  @Test
  void badPlacementsAreRefused() {
    Simulation.Builder edison = Simulation.builder().machine(Machine.named("edison"));
    assertThatThrownBy(() -> edison.nodes(0, 5760).build()).hasMessageContaining("nodes 0 to 5759");
    assertThatThrownBy(() -> edison.nodes(3, 3).build()).hasMessageContaining("named twice");
    assertThatThrownBy(() -> edison.nodes(0, 1).ranks(3).build())
        .hasMessageContaining("need 3 nodes");
    assertThatThrownBy(() -> edison.ranks(0)).hasMessageContaining("cannot be 0");
  }

  @Test
  void theManualExplainsEveryKey() throws Exception {
    String manual = Files.readString(Path.of("../docs/simulator-machines.md"));
    for (Machine machine : List.of(Machine.named("hopper"), Machine.named("cori"))) {
      assertThat(machine.properties().keySet())
          .allSatisfy(key -> assertThat(manual).contains("`" + key + "`"));
    }
  }
}
