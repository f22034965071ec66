package io.jfabric.cli.calibrate;

import io.jfabric.sim.Machine;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The published measurements, each with the experiment that comes closest to it. The manual's page
 * on accuracy credits the sources. Nothing in the simulator reads these figures.
 */
final class Published {
  static final int KIB = 1 << 10;
  static final int MIB = 1 << 20;

  /** Two nodes of one blade, which {@code perf} takes by default. */
  static final String NEAREST = "0,1";

  private static final double QUIET_PAIR = 0.20;
  private static final double SHARED_MACHINE = 0.35;
  private static final double NO_TARGET = Double.NaN;
  private static final String MICROS = "us";
  private static final String GIGABYTES = "GB/s";
  private static final String Z_NEIGHBOURS = "0,2";
  private static final String HOPPER_Y_NEIGHBOURS = "0,48";
  private static final int HOPPER_FARTHEST_HOPS = 24;
  private static final int HPCC_BYTES = 2_000_000;
  private static final int ARCHER_CORES = 24;
  private static final int[] HPCC_NODES = {2, 8, 16, 32, 128};

  /** A published ping-pong time on Aries. */
  record Latency(String id, int bytes, double micros) {}

  static final List<Latency> ARIES_LATENCIES =
      List.of(
          new Latency("A2", 8, 1.3),
          new Latency("A4", 8, 1.66),
          new Latency("A4", 64, 1.79),
          new Latency("A4", KIB, 2.04),
          new Latency("A4", 4 * KIB, 2.93),
          new Latency("A5", 8, 1.33),
          new Latency("A5", 64, 1.50),
          new Latency("A5", KIB, 1.73),
          new Latency("A5", 4 * KIB, 2.62),
          new Latency("A6", 8, 1.86),
          new Latency("A6", KIB, 2.18),
          new Latency("A6", 4 * KIB, 3.16),
          new Latency("A6", 8 * KIB, 4.68),
          new Latency("A7", 16 * KIB, 13.62),
          new Latency("A7", 64 * KIB, 18.49),
          new Latency("A7", 256 * KIB, 38.38),
          new Latency("A7", MIB, 117.07),
          new Latency("A7", 4 * MIB, 497.37),
          new Latency("A8", 8, 2.05),
          new Latency("A8", 16 * KIB, 15.47),
          new Latency("A8", MIB, 130.71));

  private final Perf perf;
  private final List<Row> rows = new ArrayList<>();

  private Published(Perf perf) {
    this.perf = perf;
  }

  /** Every row, in the order of the keys. */
  static List<Row> rows(Perf perf) {
    Published published = new Published(perf);
    published.addGemini();
    published.addHopperInProduction();
    published.addAriesLatencies();
    published.addAriesRemoteMemory();
    published.addArcher();
    return published.rows.stream()
        .sorted(
            Comparator.comparing((Row row) -> row.id().startsWith("A"))
                .thenComparingInt(row -> Integer.parseInt(row.id().substring(1))))
        .toList();
  }

  static String size(long bytes) {
    if (bytes >= MIB) {
      return bytes / MIB + " MiB";
    }
    return bytes >= KIB ? bytes / KIB + " KiB" : bytes + " B";
  }

  private void addGemini() {
    add(
        "G1",
        "put, until the target sees it",
        MICROS,
        0.7,
        QUIET_PAIR,
        () -> RemoteMemory.putVisibleMicros(Machine.gemini()));
    add(
        "G2",
        "latency per hop",
        "ns",
        105,
        QUIET_PAIR,
        () -> 1e3 * (hopperMicros("far") - hopperMicros(NEAREST)) / HOPPER_FARTHEST_HOPS);
    for (String test : List.of("put", "get")) {
      addRange(
          "G3",
          test + " of 8 B, to completion",
          MICROS,
          0.7,
          1.4,
          () -> perf.run(test, "gemini", 8, "") / 1e3);
    }
    addRange(
        "G4",
        "sustained injection",
        GIGABYTES,
        6,
        Double.POSITIVE_INFINITY,
        () -> perf.streamBytesPerSecond("put-stream", "gemini", MIB, "") / 1e9);
    add(
        "G5",
        "Hopper latency, nearest pair",
        MICROS,
        1.27,
        QUIET_PAIR,
        () -> hopperMicros(NEAREST));
    add("G5", "Hopper latency, farthest pair", MICROS, 3.88, QUIET_PAIR, () -> hopperMicros("far"));
    add(
        "G6",
        "stream over a Y link",
        GIGABYTES,
        2.9,
        QUIET_PAIR,
        () -> hopperStream(HOPPER_Y_NEIGHBOURS));
    add("G6", "stream over a Z link", GIGABYTES, 5.8, QUIET_PAIR, () -> hopperStream(Z_NEIGHBOURS));
  }

  private void addHopperInProduction() {
    add(
        "G7",
        "Hopper latency, adjacent nodes",
        MICROS,
        1.3,
        NO_TARGET,
        () -> hopperMicros(Z_NEIGHBOURS));
    add(
        "G7",
        "Hopper ping-pong, adjacent nodes",
        GIGABYTES,
        3.6,
        NO_TARGET,
        () -> perf.pingPongGigabytesPerSecond("hopper", Z_NEIGHBOURS, MIB));
    int[] scattered =
        new Random(1).ints(1, Machine.named("hopper").maxNodes()).distinct().limit(127).toArray();
    ToDoubleFunction<String> empty = nodes -> perf.latencyMicros("hopper", nodes, 0);
    add(
        "G8",
        "0 B to 127 scattered nodes, least",
        MICROS,
        1.6,
        NO_TARGET,
        () -> fromNodeZero(IntStream.of(scattered), empty).getMin());
    add(
        "G8",
        "0 B to 127 scattered nodes, typical",
        MICROS,
        2.5,
        NO_TARGET,
        () -> fromNodeZero(IntStream.of(scattered), empty).getAverage());
    addRange(
        "G8",
        "1 MB to scattered nodes, typical",
        GIGABYTES,
        2.2,
        4.0,
        () ->
            fromNodeZero(
                    IntStream.of(scattered).limit(16),
                    nodes -> perf.pingPongGigabytesPerSecond("hopper", nodes, 1_000_000))
                .getAverage());
    add(
        "G9",
        "Hopper, both directions at once",
        GIGABYTES,
        8.3,
        NO_TARGET,
        () -> 2 * perf.run("ring", "hopper", MIB, "--nodes " + Z_NEIGHBOURS) / 1e9);
  }

  private void addAriesLatencies() {
    add(
        "A1",
        "latency per hop",
        "ns",
        100,
        QUIET_PAIR,
        () -> 1e3 * (edisonMicros("0,4") - edisonMicros(NEAREST)));
    add("A3", "latency, same blade", MICROS, 1.3, QUIET_PAIR, () -> edisonMicros(NEAREST));
    add("A3", "latency, green link", MICROS, 1.5, QUIET_PAIR, () -> edisonMicros("0,4"));
    add("A3", "latency, black link", MICROS, 1.5, QUIET_PAIR, () -> edisonMicros("0,64"));
    add("A3", "latency, another group", MICROS, 2.2, QUIET_PAIR, () -> edisonMicros("0,384"));
    for (Latency point : ARIES_LATENCIES) {
      double tolerance = Set.of("A4", "A7").contains(point.id()) ? QUIET_PAIR : NO_TARGET;
      add(
          point.id(),
          "latency, " + size(point.bytes()),
          MICROS,
          point.micros(),
          tolerance,
          () -> perf.latencyMicros("aries", NEAREST, point.bytes()));
    }
  }

  private void addAriesRemoteMemory() {
    String twoWriters = "-n 4 --ranks-per-node 2";
    new TreeMap<>(Map.of(8, 20.54, 256, 646.53, KIB, 2405.19, 4 * KIB, 4800.26))
        .forEach(
            (bytes, rate) ->
                add(
                    "A9",
                    "put stream, two writers, " + size(bytes),
                    "MiB/s",
                    rate,
                    QUIET_PAIR,
                    () ->
                        perf.streamBytesPerSecond("put-stream", "aries", bytes, twoWriters) / MIB));
    addPutStreams("A10", Map.of(8, 14.09, 64, 107.20, KIB, 1552.63, 4 * KIB, 4439.05));
    addPutStreams(
        "A11", Map.of(16 * KIB, 7505.59, 64 * KIB, 9228.94, 256 * KIB, 9491.26, MIB, 8401.46));
    add(
        "A12",
        "large puts by FMA alone",
        GIGABYTES,
        3.7,
        NO_TARGET,
        () -> RemoteMemory.fmaGigabytesPerSecond(true));
    add(
        "A12",
        "large gets by FMA alone",
        GIGABYTES,
        2.7,
        NO_TARGET,
        () -> RemoteMemory.fmaGigabytesPerSecond(false));
    add("A13", "large puts by BTE, GASNet", GIGABYTES, 8.5, QUIET_PAIR, () -> oneAtATime("put"));
    add("A13", "large gets by BTE, GASNet", GIGABYTES, 8.5, QUIET_PAIR, () -> oneAtATime("get"));
    add("A13", "large puts by BTE, Chapel", GIGABYTES, 8.7, QUIET_PAIR, () -> oneAtATime("put"));
    add(
        "A14",
        "atomic adds a node, blocking",
        "M/s",
        10,
        NO_TARGET,
        () -> RemoteMemory.millionAddsPerSecondPerNode(16, 28, 1));
    add(
        "A14",
        "atomic adds a node, 64 at a time",
        "M/s",
        45,
        NO_TARGET,
        () -> RemoteMemory.millionAddsPerSecondPerNode(16, 28, 64));
    new TreeMap<>(Map.of(2, 3.4, 16, 13.4, 256, 37.6))
        .forEach(
            (nodes, micros) ->
                add(
                    "A15",
                    "tree barrier by puts, " + nodes + " nodes",
                    MICROS,
                    micros,
                    NO_TARGET,
                    () -> RemoteMemory.treeBarrierMicros(nodes)));
  }

  private void addPutStreams(String id, Map<Integer, Double> megabytesBySize) {
    new TreeMap<>(megabytesBySize)
        .forEach(
            (bytes, rate) ->
                add(
                    id,
                    "put stream, " + size(bytes),
                    "MB/s",
                    rate,
                    QUIET_PAIR,
                    () -> perf.streamBytesPerSecond("put-stream", "aries", bytes, "") / 1e6));
  }

  private void addArcher() {
    double[] micros = {1.47, 1.41, 1.65, 1.52, 1.75};
    double[] pingPong = {8.22, 8.46, 7.77, 8.09, 7.06};
    double[] ring = {6.30, 5.66, 4.69, 4.93, 4.07};
    for (int i = 0; i < HPCC_NODES.length; i++) {
      int nodes = HPCC_NODES[i];
      add(
          "A16",
          "mean latency, " + nodes + " nodes",
          MICROS,
          micros[i],
          SHARED_MACHINE,
          () -> fromNodeZero(IntStream.range(1, nodes), this::edisonMicros).getAverage());
      add(
          "A17",
          "mean 2 MB ping-pong, " + nodes + " nodes",
          GIGABYTES,
          pingPong[i],
          SHARED_MACHINE,
          () ->
              fromNodeZero(
                      IntStream.range(1, nodes).filter(node -> node % 16 == 1 || node == nodes - 1),
                      pair -> perf.pingPongGigabytesPerSecond("edison", pair, HPCC_BYTES))
                  .getAverage());
      add(
          "A18",
          "random ring, " + nodes + " nodes",
          GIGABYTES,
          ring[i],
          SHARED_MACHINE,
          () -> ring(nodes, 1));
    }
    add(
        "A16",
        "latency of the best pair",
        MICROS,
        1.24,
        SHARED_MACHINE,
        () -> edisonMicros(NEAREST));
    add(
        "A19",
        "random ring, 16 nodes of 24 ranks",
        GIGABYTES,
        0.132,
        SHARED_MACHINE,
        () -> ring(16, ARCHER_CORES));
    add(
        "A19",
        "random ring, 128 nodes of 24 ranks",
        GIGABYTES,
        0.0915,
        SHARED_MACHINE,
        () -> ring(128, ARCHER_CORES));
    double[] allreduce = {1.75, 3.89, 11.87, 10.67, 13.40, 58.79, 45.00};
    for (int i = 0; i < allreduce.length; i++) {
      int nodes = 1 << i;
      add(
          "A20",
          "allreduce of 8 B, 24 ranks on each of " + nodes,
          MICROS,
          allreduce[i],
          NO_TARGET,
          () -> perf.run("allreduce", "edison", 8, placement(nodes, ARCHER_CORES)) / 1e3);
    }
  }

  private double hopperMicros(String nodes) {
    return perf.latencyMicros("hopper", nodes, 8);
  }

  private double edisonMicros(String nodes) {
    return perf.latencyMicros("edison", nodes, 8);
  }

  private double hopperStream(String nodes) {
    return perf.streamBytesPerSecond("stream", "hopper", MIB, "--nodes " + nodes) / 1e9;
  }

  private double oneAtATime(String test) {
    return 4 * MIB / perf.run(test, "aries", 4 * MIB, "");
  }

  /** One round is enough, and a round of the largest ring moves 12 GB. */
  private double ring(int nodes, int ranksPerNode) {
    return perf.run(
            "ring", "edison", HPCC_BYTES, placement(nodes, ranksPerNode) + " --seconds 0.002")
        / 1e9;
  }

  private static String placement(int nodes, int ranksPerNode) {
    return "-n " + nodes * ranksPerNode + " --ranks-per-node " + ranksPerNode;
  }

  private static DoubleSummaryStatistics fromNodeZero(
      IntStream others, ToDoubleFunction<String> figure) {
    return others.mapToDouble(node -> figure.applyAsDouble("0," + node)).summaryStatistics();
  }

  private void add(
      String id,
      String measure,
      String unit,
      double figure,
      double tolerance,
      Row.Experiment experiment) {
    rows.add(new Row(id, measure, unit, figure, figure, tolerance, experiment));
  }

  private void addRange(
      String id,
      String measure,
      String unit,
      double least,
      double most,
      Row.Experiment experiment) {
    rows.add(new Row(id, measure, unit, least, most, NO_TARGET, experiment));
  }
}
