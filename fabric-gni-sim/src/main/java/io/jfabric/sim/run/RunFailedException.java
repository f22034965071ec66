package io.jfabric.sim.run;

import io.jfabric.sim.BlockedThread;
import io.jfabric.sim.SimulationException;
import io.jfabric.sim.engine.Picos;
import io.jfabric.sim.engine.Stall;
import io.jfabric.sim.engine.Strand;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The exception of a run, and its wording. */
final class RunFailedException extends SimulationException {
  private static final int MAX_LINES = 12;
  private static final int MAX_RANGES = 8;
  private static final Pattern OWN_FRAME =
      Pattern.compile("io\\.jfabric\\.sim\\.(engine|nic)\\.[^.]*(?<!Test)");
  private static final Pattern LIBRARY_FRAME =
      Pattern.compile(
          "(java|jdk|sun|mpi)\\..*|io\\.jfabric\\.(core|mpi|internal|sim\\.run)\\.(?!.*Test\\b).*");

  private record Blocked(int rank, Thread thread, String waitingFor, List<StackTraceElement> stack)
      implements BlockedThread {}

  private final Kind kind;
  private final int rank;
  private final int exitCode;
  private final List<BlockedThread> blocked;

  private RunFailedException(
      String message,
      @Nullable Throwable cause,
      Kind kind,
      int rank,
      int exitCode,
      List<BlockedThread> blocked) {
    super(message, cause);
    this.kind = kind;
    this.rank = rank;
    this.exitCode = exitCode;
    this.blocked = blocked;
  }

  static RunFailedException ofRank(
      World world, Kind kind, int rank, int exitCode, String what, @Nullable Throwable cause) {
    String message = "rank " + rank + when(world, world.threads.nowPicos()) + " " + what;
    return new RunFailedException(message, cause, kind, rank, exitCode, List.of());
  }

  static RunFailedException ofStall(World world, Stall stall, IntPredicate hasEnded) {
    List<BlockedThread> blocked =
        world.lifecycle.remaining().stream()
            .filter(strand -> !strand.isDaemon())
            .sorted(Comparator.comparingInt(Strand::rank))
            .<BlockedThread>map(RunFailedException::snapshot)
            .toList();
    String headline =
        switch (stall) {
          case DEADLOCK -> "every thread waits, and nothing is on its way";
          case ENDLESS_POLLING -> "threads poll again and again, and nothing is on its way";
          case BLOCKED_OUTSIDE ->
              "a thread is blocked outside the library, and no other thread is at work";
        };
    Kind kind = Kind.valueOf(stall.name());
    StringJoiner message = new StringJoiner("\n  ");
    message.add(
        kind.name().toLowerCase(Locale.ROOT).replace('_', ' ')
            + when(world, world.engine.nowPicos())
            + ": "
            + headline);
    describe(blocked, message);
    List<Integer> ended = IntStream.range(0, world.ranks()).filter(hasEnded).boxed().toList();
    if (!ended.isEmpty()) {
      message.add(ranks(ended) + ": ended");
    }
    return new RunFailedException(message.toString(), null, kind, -1, 1, blocked);
  }

  @Override
  public Kind kind() {
    return kind;
  }

  @Override
  public OptionalInt rank() {
    return rank < 0 ? OptionalInt.empty() : OptionalInt.of(rank);
  }

  @Override
  public int exitCode() {
    return exitCode;
  }

  @Override
  public List<BlockedThread> blockedThreads() {
    return blocked;
  }

  private static Blocked snapshot(Strand strand) {
    List<StackTraceElement> stack = strand.stack();
    if (strand.isOutside()) {
      return new Blocked(strand.rank(), strand.thread(), "something outside the library", stack);
    }
    List<StackTraceElement> outer =
        stack.stream()
            .dropWhile(
                frame ->
                    frame.getClassName().matches("(java|jdk)\\..*")
                        || OWN_FRAME.matcher(frame.getClassName()).matches())
            .toList();
    return new Blocked(strand.rank(), strand.thread(), strand.waitingFor(), outer);
  }

  /** One line for all ranks that wait for the same thing at the same place. */
  private static void describe(List<BlockedThread> blocked, StringJoiner message) {
    Map<String, List<Integer>> ranksByState = new LinkedHashMap<>();
    for (BlockedThread thread : blocked) {
      String place =
          thread.stack().stream()
              .filter(frame -> !LIBRARY_FRAME.matcher(frame.getClassName()).matches())
              .findFirst()
              .map(frame -> " at " + frame)
              .orElse("");
      ranksByState
          .computeIfAbsent("waiting for " + thread.waitingFor() + place, _ -> new ArrayList<>())
          .add(thread.rank());
    }
    ranksByState.entrySet().stream()
        .limit(MAX_LINES)
        .forEach(state -> message.add(ranks(state.getValue()) + ": " + state.getKey()));
    if (ranksByState.size() > MAX_LINES) {
      message.add("and " + (ranksByState.size() - MAX_LINES) + " more states");
    }
  }

  /** Ascending ranks as "rank 3" or "ranks 0-2, 7". */
  private static String ranks(List<Integer> ascending) {
    int[] ranks = ascending.stream().mapToInt(Integer::intValue).distinct().toArray();
    List<String> ranges = new ArrayList<>();
    int first = 0;
    for (int last = 0; last < ranks.length; last++) {
      if (last + 1 == ranks.length || ranks[last + 1] != ranks[last] + 1) {
        ranges.add(ranks[first] + (first == last ? "" : "-" + ranks[last]));
        first = last + 1;
      }
    }
    return (ranks.length == 1 ? "rank " : "ranks ")
        + String.join(", ", ranges.subList(0, Math.min(MAX_RANGES, ranges.size())))
        + (ranges.size() > MAX_RANGES ? ", ... (" + ranks.length + " in all)" : "");
  }

  private static String when(World world, long picos) {
    return String.format(
        Locale.ROOT, " at %.3f us (seed %d)", (double) picos / Picos.MICROSECOND, world.seed());
  }
}
