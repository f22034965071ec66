package io.jfabric.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.launch.LocalLauncher;
import io.jfabric.launch.Program;
import io.jfabric.sim.Simulation;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranks as processes, on the real providers. */
class ProcessTest {
  private static final int RANKS = 3;

  private final List<String> output = new CopyOnWriteArrayList<>();
  private final List<String> errors = new CopyOnWriteArrayList<>();

  private int launch(Program program, int ranks, String provider, String... arguments)
      throws Exception {
    output.clear();
    return LocalLauncher.of(program, ranks)
        .provider(provider)
        .arguments(List.of(arguments))
        .jvmOptions(List.of("-XX:TieredStopAtLevel=1"))
        .output(output::add, errors::add)
        .run();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Jacobi", "ConjugateGradients", "SampleSort", "WorkQueue"})
  void anExampleGivesOneAnswerOnEveryProvider(String name) throws Exception {
    List<String> simulated = simulate(example(name));
    assertThat(simulated).hasSize(1);
    for (String provider : List.of("shm", "tcp")) {
      assertThat(launch(example(name), RANKS, provider)).as("%s: %s", provider, errors).isZero();
      assertThat(output).as(provider).isEqualTo(simulated);
    }
  }

  private static Program example(String name) throws IOException {
    return Program.resolve("../examples/mpi/" + name + ".java", List.of(), false);
  }

  private static List<String> simulate(Program program) throws Exception {
    PrintStream console = System.out;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    try (program;
        var loader =
            new URLClassLoader(
                new URL[] {program.classPath().getFirst().toUri().toURL()},
                MPI.class.getClassLoader());
        Simulation simulation = Ranks.machine(RANKS, 1).build()) {
      Method main = loader.loadClass(program.mainClass()).getMethod("main", String[].class);
      System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
      simulation.run(_ -> main.invoke(null, (Object) new String[0]));
    } finally {
      System.setOut(console);
    }
    return printed.toString(StandardCharsets.UTF_8).lines().toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void realThreadsCallAtOnce(String provider) throws Exception {
    assertThat(launch(Program.ofClass(Crowd.class), 2, provider)).as("%s", errors).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "throw,on purpose",
    "return,without calling MPI.Finalize",
    "exit,without calling MPI.Finalize",
    "abort,mpi.Comm.abort"
  })
  void oneRanksEndIsTheJobsWhileTheOtherWaitsForAnybody(String how, String said) throws Exception {
    assertThat(launch(Program.ofClass(Quitter.class), 2, "shm", how)).isNotZero();
    assertThat(errors).anyMatch(line -> line.contains(said));
  }

  public static final class Crowd {
    private Crowd() {}

    public static void main(String[] args) throws Exception {
      MPI.InitThread(args, MPI.THREAD_MULTIPLE);
      ThreadTest.crowd(MPI.COMM_WORLD, 60);
      MPI.Finalize();
    }
  }

  public static final class Quitter {
    private Quitter() {}

    public static void main(String[] args) throws MPIException {
      MPI.Init(args);
      if (MPI.COMM_WORLD.getRank() == 0) {
        MPI.COMM_WORLD.recv(null, 0, MPI.INT, MPI.ANY_SOURCE, 0);
      }
      switch (args[0]) {
        case "throw" -> throw new IllegalStateException("on purpose");
        case "exit" -> System.exit(0);
        case "abort" -> MPI.COMM_WORLD.abort(42);
        default -> {}
      }
    }
  }
}
