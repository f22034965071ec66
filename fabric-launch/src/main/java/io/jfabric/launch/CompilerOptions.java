package io.jfabric.launch;

import java.util.ArrayList;
import java.util.List;

/**
 * What the JIT compiler of a rank with an {@link AotCache} is told about this library. The compiler
 * takes the rank's core, and the rank's peers wait meanwhile, so optimising the library too early
 * costs a short job seconds. A program's own methods are optimised as soon and as fully as ever.
 */
public final class CompilerOptions {
  /**
   * The ways into the library. The optimising compiler would else build the whole of it into each
   * of a program's methods that calls it, at up to half a second each.
   */
  private static final List<String> NOT_INLINED =
      List.of(
          "mpi/call/*.*",
          "mpi/comm/Collective.run",
          "mpi/comm/RequestState.wait*",
          "core/CoreEndpoint.try*",
          "core/progress/CoreProgressSet.run");

  /**
   * The cache's methods start as second-tier code, which is quick since it takes no profile. They
   * stay so for a million calls, by when optimising them will pay.
   */
  private static final List<String> OPTIMISE_LATE =
      List.of("-XX:Tier2InvokeNotifyFreqLog=20", "-XX:Tier2BackedgeNotifyFreqLog=22");

  /** What a message passes through. */
  private static final List<String> DATA_PATH =
      List.of(
          "io/jfabric/core/",
          "io/jfabric/internal/",
          "io/jfabric/mpi/",
          "io/jfabric/transports/",
          "mpi/",
          "java/lang/foreign/",
          "java/lang/invoke/VarHandle",
          "java/nio/",
          "jdk/internal/foreign/",
          "jdk/internal/misc/");

  private CompilerOptions() {}

  /** The script has the same for ranks that are threads. */
  public static List<String> ofRank() {
    List<String> options = inlining();
    options.addAll(OPTIMISE_LATE);
    return options;
  }

  /**
   * A job compiles at once what training has compiled, and as far. So training leaves out class
   * loading, which is hot only there, and stops at the tier that takes the profiles.
   */
  static List<String> ofTraining() {
    List<String> options = inlining();
    options.add("-XX:TieredStopAtLevel=3");
    for (String classes : DATA_PATH) {
      options.add("-XX:CompileCommand=compileonly," + classes + "*.*");
    }
    return options;
  }

  private static List<String> inlining() {
    List<String> options = new ArrayList<>(List.of("-XX:CompileCommand=quiet"));
    for (String methods : NOT_INLINED) {
      options.add("-XX:CompileCommand=dontinline,io/jfabric/" + methods);
    }
    return options;
  }
}
