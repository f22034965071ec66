package io.jfabric.hardening;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.sim.Machine;
import io.jfabric.sim.machine.MachineSpec;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Any bytes as a machine file. A machine that is accepted must have a shape for any job that it
 * admits.
 */
final class MachineFileTarget implements Target {
  private final Scratch scratch = new Scratch();

  MachineFileTarget() throws IOException {}

  @Override
  public void accept(byte[] input) throws Exception {
    Optional<Machine> loaded = load(input);
    if (loaded.isEmpty()) {
      return;
    }
    MachineSpec machine = (MachineSpec) loaded.get();
    Machine again =
        load(Parsing.resaved(Parsing.text(input)).getBytes(StandardCharsets.UTF_8)).orElseThrow();
    assertThat(again.properties()).isEqualTo(machine.properties());
    assertThat(again.name()).isEqualTo(machine.name());
    Parsing.assertClear(machine.name());
    for (int nodes : new int[] {1, Math.ceilDiv(machine.maxNodes(), 3), machine.maxNodes()}) {
      assertThat(machine.fittedTo(nodes).maxNodes()).isGreaterThanOrEqualTo(nodes);
    }
  }

  private Optional<Machine> load(byte[] content) throws Exception {
    Path file = scratch.write("machine.properties", content);
    return Parsing.attempt(() -> Machine.load(file));
  }

  @Override
  public void close() throws IOException {
    scratch.close();
  }
}
