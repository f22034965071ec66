package io.jfabric.cli.calibrate;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;

/** Draws the simulated ping-pong time against size, over the published points, as SVG. */
final class LatencyPlot {
  private static final int WIDTH = 760;
  private static final int HEIGHT = 440;
  private static final int LEFT = 64;
  private static final int RIGHT = WIDTH - 32;
  private static final int TOP = 44;
  private static final int BOTTOM = HEIGHT - 52;
  private static final int LEAST_BYTES = 4;
  private static final int MOST_BYTES = 4 * Published.MIB;
  private static final double MOST_MICROS = 1000;
  private static final String ARIES_COLOUR = "#0b5cad";

  private record Series(Set<String> ids, String label, String colour) {}

  private static final List<Series> PUBLISHED =
      List.of(
          new Series(
              Set.of("A4", "A7"),
              "gni provider, the runs that the model follows (A4, A7)",
              "#d55e00"),
          new Series(Set.of("A6", "A8"), "gni provider, other runs (A6, A8)", "#777777"),
          new Series(Set.of("A2", "A5"), "MPI directly on uGNI (A2, A5)", "#009e73"));

  private final StringBuilder svg = new StringBuilder();

  private LatencyPlot() {}

  static String draw(Perf perf) {
    LatencyPlot plot = new LatencyPlot();
    plot.add(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' width='%1$d' height='%2$d' font-family='sans-serif' font-size='13'>",
        WIDTH, HEIGHT);
    plot.add("<rect width='100%%' height='100%%' fill='white'/>");
    plot.add(
        "<text x='%d' y='26' font-size='16'>Aries ping-pong latency: simulated and published</text>",
        LEFT);
    plot.drawAxes();
    plot.drawCurve(perf);
    plot.drawPoints();
    plot.add("</svg>");
    return plot.svg.toString();
  }

  private void drawAxes() {
    for (long bytes = LEAST_BYTES; bytes <= MOST_BYTES; bytes *= 4) {
      add("<path d='M%.1f %dV%d' stroke='#e4e4e4'/>", x(bytes), TOP, BOTTOM);
      add(
          "<text x='%.1f' y='%d' text-anchor='middle'>%s</text>",
          x(bytes), BOTTOM + 18, Published.size(bytes));
    }
    for (int micros : new int[] {1, 2, 5, 10, 20, 50, 100, 200, 500, 1000}) {
      add("<path d='M%d %.1fH%d' stroke='#e4e4e4'/>", LEFT, y(micros), RIGHT);
      add("<text x='%d' y='%.1f' text-anchor='end'>%d</text>", LEFT - 8, y(micros) + 4, micros);
    }
    add(
        "<text x='%d' y='%d' text-anchor='middle'>message size</text>",
        (LEFT + RIGHT) / 2, HEIGHT - 12);
    add(
        "<text transform='translate(18 %d) rotate(-90)' text-anchor='middle'>one-way time, µs</text>",
        (TOP + BOTTOM) / 2);
  }

  /** Each power of two and the size just below it, so that steps show as steps. */
  private void drawCurve(Perf perf) {
    StringJoiner points = new StringJoiner(" ");
    for (long power = 2 * LEAST_BYTES; power <= MOST_BYTES; power *= 2) {
      for (long bytes : new long[] {power * 3 / 4, power - 1, power}) {
        double micros = perf.latencyMicros("aries", Published.NEAREST, bytes);
        points.add(String.format(Locale.ROOT, "%.1f,%.1f", x(bytes), y(micros)));
      }
    }
    add("<polyline points='%s' fill='none' stroke='%s' stroke-width='2'/>", points, ARIES_COLOUR);
    add("<path d='M%d %dh20' stroke='%s' stroke-width='2'/>", LEFT + 14, TOP + 20, ARIES_COLOUR);
    label(0, "simulated, two nodes of one blade");
  }

  private void drawPoints() {
    for (int line = 1; line <= PUBLISHED.size(); line++) {
      Series series = PUBLISHED.get(line - 1);
      for (Published.Latency point : Published.ARIES_LATENCIES) {
        if (series.ids().contains(point.id())) {
          dot(x(point.bytes()), y(point.micros()), series);
        }
      }
      dot(LEFT + 24, TOP + 20 + 20.0 * line, series);
      label(line, series.label());
    }
  }

  private void dot(double x, double y, Series series) {
    add(
        "<circle cx='%.1f' cy='%.1f' r='4' fill='none' stroke='%s' stroke-width='2'/>",
        x, y, series.colour());
  }

  private void label(int line, String text) {
    add("<text x='%d' y='%d'>%s</text>", LEFT + 42, TOP + 24 + 20 * line, text);
  }

  private static double x(long bytes) {
    return LEFT
        + (RIGHT - LEFT)
            * Math.log((double) bytes / LEAST_BYTES)
            / Math.log((double) MOST_BYTES / LEAST_BYTES);
  }

  private static double y(double micros) {
    return BOTTOM - (BOTTOM - TOP) * Math.log(micros) / Math.log(MOST_MICROS);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not among our dependencies.
  private void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}
