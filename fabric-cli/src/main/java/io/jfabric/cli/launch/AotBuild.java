package io.jfabric.cli.launch;

import io.jfabric.launch.AotCache;
import io.jfabric.launch.LocalLauncher;
import io.jfabric.launch.MpiApi;
import io.jfabric.launch.Program;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Builds the ahead-of-time cache: for {@code fabric build}, and before a job that finds none. */
public final class AotBuild {
  static final String MPJ_TRAINING_JOB = "io.jfabric.mpj.TrainingJob";

  private AotBuild() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    runIfStale();
    runIfStaleForSimulations();
  }

  public static void runIfStale() throws IOException, InterruptedException {
    runIfStale(MpiApi.MPI);
  }

  static void runIfStale(MpiApi api) throws IOException, InterruptedException {
    Optional<AotCache> cache = AotCache.ofThisJvm(api);
    if (cache.isPresent()) {
      cache.get().buildIfStale(options -> train(api, options), AotBuild::explainWait);
    }
  }

  public static void runIfStaleForSimulations() throws IOException, InterruptedException {
    AotCache cache = AotCache.ofThisJvm(MpiApi.MPI).map(AotCache::forSimulations).orElse(null);
    if (cache != null) {
      // Main depends on this package, so it is named as text. Only the small size has checks.
      List<String> command =
          List.of(
              "io.jfabric.cli.Main", "sim", "--ranks", "8,260", TrainingSimulation.class.getName());
      cache.buildIfStale(options -> cache.runJava(options, command), AotBuild::explainWait);
    }
  }

  private static boolean train(MpiApi api, List<String> jvmOptions)
      throws IOException, InterruptedException {
    String job = api == MpiApi.MPJ ? MPJ_TRAINING_JOB : TrainingJob.class.getName();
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
      System.err.println("fabric: building the cache that jobs start from, once");
    }
  }
}
