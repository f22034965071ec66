package io.jfabric.transports.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A program's shutdown hooks run beside the library's, and may still communicate. */
@DisabledOnOs(OS.WINDOWS)
class ExitTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp", "auto"})
  void aHookCanBeReachedAndLeavesNoFile(String provider) throws Exception {
    try (Side side = new Side(Side.hints(provider, folder).build());
        Child exiting = new Child(provider, folder, "talk-in-a-hook", side.endpoint.address())) {
      assertThat(exiting.answer()).isEqualTo("exiting");
      side.echo(side.peers.insert(exiting.address), 100_000);
      assertThat(exiting.process.waitFor()).isZero();
    }
    assertThat(folder).isEmptyDirectory();
  }
}
