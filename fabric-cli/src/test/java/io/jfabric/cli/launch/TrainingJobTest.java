package io.jfabric.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.cli.provider.Invocation;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A training run that fails says nothing, and would only make every job slower. */
class TrainingJobTest {
  @Test
  void itRunsToItsEnd(@TempDir Path folder) throws Exception {
    try (Shell shell = new Shell(folder)) {
      Shell.Result result =
          shell.run(
              Shell.FABRIC, "run", "-n", "2", "--cores-per-rank", "0", TrainingJob.class.getName());
      assertThat(result.exitCode()).as(result.err()).isZero();
    }
  }

  @Test
  void soDoesThatOfSimulations() {
    Invocation run =
        Invocation.of("sim", "-n", "8", "--strict", TrainingSimulation.class.getName());
    assertThat(run.exitCode()).as(run.err()).isZero();
  }
}
