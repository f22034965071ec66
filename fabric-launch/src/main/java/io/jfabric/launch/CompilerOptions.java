package io.jfabric.launch;

import java.util.ArrayList;
import java.util.List;

/**
 * What the JIT compiler of a rank with an {@link AotCache} is told about this library. A program's
 * own methods are optimised as soon and as fully as ever.
 */
public final class CompilerOptions {
  /**
   * The ways into the library and into its layers, and what a poll does when it finds work. The
   * optimising compiler would else build all that lies below into each caller, at up to half a
   * second each. Polls come to it first, since a wait makes millions.
   */
  private static final List<String> NOT_INLINED =
      List.of(
          "mpi/call/*.*",
          "mpi/comm/Collective.run",
          "mpi/comm/RequestState.wait*",
          "mpi/comm/RequestState.test*",
          "mpi/comm/Requests.*",
          "mpi/data/RunBlock.gather",
          "mpi/data/RunBlock.scatter",
          "mpi/data/WordBlock.move",
          "mpi/data/View.read",
          "mpi/data/View.write",
          "mpi/window/Window.*",
          "mpi/window/Locks.*",
          "mpi/window/RemoteAccess.post",
          "mpi/collective/Schedule.run",
          "mpi/collective/Schedule.advance",
          "core/CoreEndpoint.try*",
          "core/CoreQueueingEndpoint.*",
          "core/completion/HandlerQueue.drain",
          "core/progress/CoreProgressSet.await",
          "core/progress/CoreProgressSet.run",
          "core/progress/Waits.block",
          "core/peer/Port.pumpChannels",
          "core/FrameDispatcher.dispatch",
          "core/match/MessageSource.onEager",
          "internal/FastCopy.copy",
          "transports/ring/RingReader.deliver",
          "transports/ring/RingWriter.claimSome",
          "transports/local/LocalLink.send",
          "transports/local/LocalNic.poll",
          "transports/shm/ShmLink.send",
          "transports/shm/ShmLink.drain",
          "transports/shm/ShmNic.poll",
          "transports/shm/ShmNic.onSignal",
          "transports/shm/ShmNic.sweep",
          "transports/tcp/TcpLink.send",
          "transports/tcp/TcpLink.push",
          "transports/tcp/RecordStream.receive",
          "transports/tcp/RecordStream.flush");

  /** What a message passes through. */
  private static final List<String> DATA_PATH =
      List.of(
          "io/jfabric/",
          "mpi/",
          "java/lang/foreign/",
          "java/lang/invoke/VarHandle",
          "java/nio/",
          "jdk/internal/foreign/",
          "jdk/internal/misc/");

  private CompilerOptions() {}

  /** The script has the same for ranks that are threads. */
  public static List<String> ofRank() {
    List<String> options = new ArrayList<>(List.of("-XX:CompileCommand=quiet"));
    for (String methods : NOT_INLINED) {
      options.add("-XX:CompileCommand=dontinline,io/jfabric/" + methods);
    }
    return options;
  }

  /**
   * A job compiles at once what training has compiled, and as far. So training leaves out class
   * loading, which is hot only there, and stops at the tier that takes the profiles. It inlines
   * nothing, since a job gives a method that training has only seen inlined straight to the
   * optimising compiler. And it waits for each compilation, since a long queue drops some.
   */
  static List<String> ofTraining(AotCache.Use use) {
    List<String> options =
        new ArrayList<>(
            List.of(use == AotCache.Use.LAUNCHER ? "-Xint" : "-XX:TieredStopAtLevel=3"));
    if (use == AotCache.Use.RANKS || use == AotCache.Use.THREADS) {
      options.addAll(List.of("-XX:-Inline", "-Xbatch", "-XX:CompileCommand=quiet"));
      for (String classes : DATA_PATH) {
        options.add("-XX:CompileCommand=compileonly," + classes + "*.*");
      }
    }
    return options;
  }
}
