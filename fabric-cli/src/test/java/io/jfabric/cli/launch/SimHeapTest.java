package io.jfabric.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import mpi.MPI;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimHeapTest {
  @TempDir Path folder;

  public static final class Hungry {
    private Hungry() {}

    public static void main(String[] args) throws Exception {
      MPI.Init(args);
      byte[] bytes = new byte[Integer.parseInt(args[0])];
      MPI.COMM_WORLD.bcast(bytes, 1, MPI.BYTE, 0);
      MPI.Finalize();
    }
  }

  @ParameterizedTest
  @CsvSource({"10000,1", "2,100000000"})
  void runningOutOfHeapNamesTheOption(String ranks, String bytes) throws Exception {
    try (Shell shell = new Shell(folder)) {
      Shell.Result result =
          shell.fabric(
              "sim",
              "-n",
              ranks,
              "--shared-statics",
              "-J-Xmx24m",
              "-cp",
              Shell.CLASS_PATH,
              Hungry.class.getName(),
              bytes);
      assertThat(result.exitCode()).as(result.err()).isOne();
      assertThat(result.err()).contains("out of heap", "-J-Xmx");
    }
  }
}
