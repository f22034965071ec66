package io.jfabric.cli.perf;

import io.jfabric.Threading;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * What the ranks are to measure.
 *
 * @param cores those of the host, which a rank that is pinned to one cannot tell
 * @param sweep whether to go through all sizes up to {@code bytes}, as {@code pingpong} does
 * @param seconds the length of one measurement
 * @param cold whether to time a fixed number of rounds, without waiting for the compiler
 */
record Plan(
    String provider,
    int ranks,
    int cores,
    Test test,
    Api api,
    long bytes,
    boolean sweep,
    double seconds,
    Threading threading,
    Buffers buffers,
    boolean polluted,
    boolean percentiles,
    boolean cold) {
  static final String SIMULATOR = "gni-sim";

  /** Messages or writes in flight in the streaming tests. */
  static final int WINDOW = 64;

  enum Api {
    FABRIC,
    MPI
  }

  enum Buffers {
    /** From an arena; a target's region is allocated by the domain. */
    NATIVE,
    /** All allocated by the domain. */
    ALLOCATED,
    /** All {@code double[]}. */
    DOUBLES
  }

  enum Test {
    LATENCY("ns one way"),
    STREAM("messages a second"),
    PUT("ns a write"),
    GET("ns a read"),
    FETCH_ADD("ns an operation"),
    PUT_STREAM("writes a second"),
    RING("bytes a second sent by each rank"),
    ALLREDUCE("ns a call"),
    ALLTOALL("ns a call"),
    BARRIER("ns a call");

    final String unit;

    Test(String unit) {
      this.unit = unit;
    }

    boolean isCollective() {
      return this == ALLREDUCE || this == ALLTOALL || this == BARRIER;
    }

    boolean isOneSided() {
      return this == PUT || this == GET || this == FETCH_ADD || this == PUT_STREAM;
    }

    boolean isPairwise() {
      return !isCollective() && this != RING;
    }

    boolean isRate() {
      return this == STREAM || this == PUT_STREAM || this == RING;
    }

    /** How many of what the unit counts there are in a round, for one rank or pair. */
    int operationsPerRound() {
      return switch (this) {
        case STREAM, PUT_STREAM -> WINDOW;
        case LATENCY, RING -> 2;
        default -> 1;
      };
    }

    /** The figure in this test's unit. The rates of pairs add up. */
    double figure(double nanosPerRound, long bytes, int ranks) {
      double nanos = nanosPerRound / operationsPerRound();
      return isRate() ? 1e9 / nanos * (this == RING ? bytes : ranks / 2.0) : nanos;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** Whether the ranks are real threads of one JVM. */
  boolean sharesJvm() {
    return provider.equals("local");
  }

  boolean simulated() {
    return provider.equals(SIMULATOR);
  }

  /** What {@link #fromArguments} reads, in a rank's own process. */
  List<String> toArguments() {
    return Stream.of(
            provider,
            ranks,
            cores,
            test.name(),
            api,
            bytes,
            sweep,
            seconds,
            threading,
            buffers,
            polluted,
            percentiles,
            cold)
        .map(String::valueOf)
        .toList();
  }

  static Plan fromArguments(String[] arguments) {
    Iterator<String> next = List.of(arguments).iterator();
    return new Plan(
        next.next(),
        Integer.parseInt(next.next()),
        Integer.parseInt(next.next()),
        Test.valueOf(next.next()),
        Api.valueOf(next.next()),
        Long.parseLong(next.next()),
        Boolean.parseBoolean(next.next()),
        Double.parseDouble(next.next()),
        Threading.valueOf(next.next()),
        Buffers.valueOf(next.next()),
        Boolean.parseBoolean(next.next()),
        Boolean.parseBoolean(next.next()),
        Boolean.parseBoolean(next.next()));
  }
}
