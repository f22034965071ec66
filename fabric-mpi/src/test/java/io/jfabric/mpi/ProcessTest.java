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
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Status;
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

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void aStormOfInterruptsEndsNothing(String provider) throws Exception {
    assertThat(launch(Program.ofClass(Interrupted.class), 2, provider)).as("%s", errors).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"test", "probe"})
  void virtualThreadsThatPollLetEachOtherRun(String how) throws Exception {
    assertThat(launch(Program.ofClass(Pollers.class), 2, "shm", how)).as("%s", errors).isZero();
  }

  public static final class Interrupted {
    private Interrupted() {}

    public static void main(String[] args) throws MPIException {
      Thread main = Thread.currentThread();
      Thread.ofPlatform()
          .daemon()
          .start(
              () -> {
                while (true) {
                  main.interrupt();
                  LockSupport.parkNanos(200_000);
                }
              });
      MPI.Init(args);
      MPI.COMM_WORLD.allReduce(new long[200_000], 200_000, MPI.LONG, MPI.SUM);
      MPI.Finalize();
    }
  }

  /** More polling threads than carriers, none of which is answered until all have sent. */
  public static final class Pollers {
    private Pollers() {}

    public static void main(String[] args) throws Exception {
      MPI.InitThread(args, MPI.THREAD_MULTIPLE);
      int[] count = {4 * Runtime.getRuntime().availableProcessors()};
      MPI.COMM_WORLD.bcast(count, 1, MPI.INT, 0);
      if (MPI.COMM_WORLD.getRank() == 0) {
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
          for (var asked :
              IntStream.range(0, count[0])
                  .mapToObj(tag -> threads.submit(() -> ask(args[0], tag)))
                  .toList()) {
            asked.get();
          }
        }
      } else {
        for (int tag = 0; tag < count[0]; tag++) {
          MPI.COMM_WORLD.recv(null, 0, MPI.INT, 0, tag);
        }
        for (int tag = 0; tag < count[0]; tag++) {
          MPI.COMM_WORLD.send(null, 0, MPI.INT, 0, tag);
        }
      }
      MPI.Finalize();
    }

    private static Status ask(String how, int tag) throws MPIException {
      MPI.COMM_WORLD.send(null, 0, MPI.INT, 1, tag);
      while (how.equals("probe") && MPI.COMM_WORLD.iProbe(1, tag) == null) {}
      Request reply = MPI.COMM_WORLD.iRecv(new int[0], 0, MPI.INT, 1, tag);
      while (reply.getStatus() == null) {}
      return reply.waitStatus();
    }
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
