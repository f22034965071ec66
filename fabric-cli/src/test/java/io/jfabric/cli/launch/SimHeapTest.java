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

  public static final class Direct {
    private Direct() {}

    public static void main(String[] args) {
      System.out.println(MPI.newByteBuffer(100_000_000));
    }
  }

  @ParameterizedTest
  @CsvSource({"--checks,Direct,out of direct memory", "--explore,Hungry,out of heap"})
  void soDoDirectBuffersAndExploring(String mode, String program, String words) throws Exception {
    try (Shell shell = new Shell(folder)) {
      String name = SimHeapTest.class.getName() + "$" + program;
      Shell.Result result =
          shell.fabric(
              "sim", "-n", "1", mode, "-J-Xmx64m", "-cp", Shell.CLASS_PATH, name, "100000000");
      assertThat(result.failed().err()).contains(words, "-J-Xmx");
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
