package io.jfabric.cli.launch;

import io.jfabric.launch.AotCache;
import io.jfabric.launch.AotCache.Use;
import io.jfabric.launch.LocalLauncher;
import io.jfabric.launch.MpiApi;
import io.jfabric.launch.Program;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Builds the ahead-of-time caches: for {@code fabric build}, and before a job that finds none. */
public final class AotBuild {
  static final String MPJ_TRAINING_JOB = "io.jfabric.mpj.TrainingJob";
  private static final String TRAINING_JOB = TrainingJob.class.getName();

  private AotBuild() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    runIfStale(MpiApi.MPI);
    runIfStaleForThreads();
    runIfStaleForSimulations();
  }

  /** For ranks that are processes, and for their launcher. */
  public static void runIfStale(MpiApi api) throws IOException, InterruptedException {
    Optional<AotCache> cache = AotCache.ofThisJvm(api);
    if (cache.isPresent()) {
      cache.get().buildIfStale(options -> train(api, options), AotBuild::explainWait);
    }
    trainCommand(Use.LAUNCHER, "run", "-n", "1", TRAINING_JOB, TrainingJob.BRIEF);
  }

  public static void runIfStaleForThreads() throws IOException, InterruptedException {
    trainCommand(Use.THREADS, "run", "--threads", "-n", "2", TRAINING_JOB, TrainingJob.ONLY_MPI);
  }

  public static void runIfStaleForSimulations() throws IOException, InterruptedException {
    // Only the small size has checks.
    trainCommand(Use.SIMULATIONS, "sim", "--ranks", "8,260", TrainingSimulation.class.getName());
  }

  private static void trainCommand(Use use, String... words)
      throws IOException, InterruptedException {
    AotCache cache = AotCache.ofThisJvm(use).orElse(null);
    if (cache != null) {
      List<String> command = new ArrayList<>(List.of(Relaunch.MAIN_CLASS));
      command.addAll(List.of(words));
      cache.buildIfStale(options -> cache.runJava(options, command), AotBuild::explainWait);
    }
  }

  private static boolean train(MpiApi api, List<String> jvmOptions)
      throws IOException, InterruptedException {
    String job = api == MpiApi.MPJ ? MPJ_TRAINING_JOB : TRAINING_JOB;
    return LocalLauncher.of(Program.ofLibraryClass(job, api), 2)
            .jvmOptions(jvmOptions)
            .coresPerRank(0)
            .output(_ -> {}, _ -> {})
            .run()
        == 0;
  }

  /** Only to a person, since a job's error output is the job's own. */
  @SuppressWarnings("SystemConsoleNull") // JDK 25 gives null again where there is no terminal.
  private static void explainWait() {
    if (System.console() != null) {
      System.err.println("fabric: building a cache that jobs start from, once");
    }
  }
}
