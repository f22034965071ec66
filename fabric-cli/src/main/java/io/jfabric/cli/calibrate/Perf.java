package io.jfabric.cli.calibrate;

import io.jfabric.cli.perf.PerfCommand;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.Map;
import picocli.CommandLine;

/** Runs {@code fabric perf} on the simulator, so that calibration measures what a user would. */
final class Perf {
  /** A hundred short rounds give the figure of thousands, since virtual time has no noise. */
  private static final String BRIEFLY = " --seconds 0.0005";

  private final Map<String, Double> figures = new HashMap<>();

  /** One-way ping-pong time between two nodes. */
  double latencyMicros(String machine, String nodes, long bytes) {
    return run(
            "latency", machine, bytes, "--nodes " + nodes + (bytes <= Published.KIB ? BRIEFLY : ""))
        / 1e3;
  }

  double pingPongGigabytesPerSecond(String machine, String nodes, long bytes) {
    return bytes / latencyMicros(machine, nodes, bytes) / 1e3;
  }

  /** Of {@code stream} or {@code put-stream}. */
  double streamBytesPerSecond(String test, String machine, long bytes, String placement) {
    return bytes * run(test, machine, bytes, placement);
  }

  /** The bare number that the command prints last. */
  double run(String test, String machine, long bytes, String options) {
    String line =
        "--provider gni-sim --test "
            + test
            + " --machine "
            + machine
            + " --bytes "
            + bytes
            + " "
            + options;
    return figures.computeIfAbsent(line, Perf::execute);
  }

  private static double execute(String line) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exitCode =
        new CommandLine(new PerfCommand())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(line.strip().split(" "));
    if (exitCode != 0) {
      throw new IllegalStateException("fabric perf " + line + " failed: " + err.toString().strip());
    }
    return Double.parseDouble(out.toString().lines().toList().getLast());
  }
}
