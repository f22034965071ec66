package io.jfabric.tools.picture;

import io.jfabric.tools.watch.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The times of one program at several sizes, against that of the smallest. */
public final class Scaling {
  /** One size's outcome. */
  public record Point(int ranks, long nanos) {}

  private static final List<String> HEADINGS = List.of("ranks", "time", "speed-up", "efficiency");
  private static final int WIDTH = 560;
  private static final int HEIGHT = 260;
  private static final int MARGIN = 40;

  private final List<Point> points = new ArrayList<>();
  private final boolean weak;

  /** In weak scaling the work grows with the ranks, so that the ideal time stays the same. */
  public Scaling(boolean weak) {
    this.weak = weak;
  }

  /** Sizes come in ascending order. */
  public void add(Point point) {
    points.add(point);
  }

  public boolean hasSeveral() {
    return points.size() > 1;
  }

  /** A run that takes no time counts as one nanosecond. */
  public double speedUp(Point point) {
    double faster =
        (double) Math.max(1, points.getFirst().nanos) / (double) Math.max(1, point.nanos);
    return weak ? faster * idealSpeedUp(point) : faster;
  }

  public double efficiency(Point point) {
    return speedUp(point) / idealSpeedUp(point);
  }

  /** A heading, and a line for each size. */
  public List<String> table() {
    return rows().stream().map(row -> "%9s %12s %9s %11s".formatted(row.toArray())).toList();
  }

  /** A section of the page. */
  String html() {
    if (!hasSeveral()) {
      return "";
    }
    return "<section id=\"scaling\"><h2>%s scaling</h2><p>Speed-up against ranks, both on logarithmic axes; the dashed line is ideal. The rest of this page shows the last run.</p><div class=\"columns\">%s<table>%s</table></div></section>"
        .formatted(
            weak ? "Weak" : "Strong",
            plot(),
            rows().stream()
                .map(row -> "<tr><td>" + String.join("<td>", row))
                .collect(Collectors.joining("\n")));
  }

  private double idealSpeedUp(Point point) {
    return (double) point.ranks / points.getFirst().ranks;
  }

  private List<List<String>> rows() {
    List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
    for (Point point : points) {
      rows.add(
          List.of(
              format("%,d", point.ranks),
              Words.time(point.nanos),
              format("%.2f", speedUp(point)),
              format("%.1f%%", 100 * efficiency(point))));
    }
    return rows;
  }

  private String plot() {
    double widest = idealSpeedUp(points.getLast());
    double least = Math.min(1, points.stream().mapToDouble(this::speedUp).min().orElseThrow());
    double most = Math.max(widest, points.stream().mapToDouble(this::speedUp).max().orElseThrow());
    StringBuilder line = new StringBuilder();
    StringBuilder marks = new StringBuilder();
    for (Point point : points) {
      double x = MARGIN + (WIDTH - 2 * MARGIN) * share(idealSpeedUp(point), 1, widest);
      double y = height(speedUp(point), least, most);
      line.append(format("%.1f,%.1f ", x, y));
      marks.append(
          format(
              "<circle cx=\"%1$.1f\" cy=\"%2$.1f\" r=\"4\" fill=\"#2f7fc1\"/><text x=\"%1$.1f\" y=\"%2$.1f\" dy=\"-9\">%3$.2f</text><text x=\"%1$.1f\" y=\"%4$d\">%5$,d</text>",
              x, y, speedUp(point), HEIGHT - MARGIN / 4, point.ranks));
    }
    return format(
        "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"Speed-up against ranks\" font-size=\"12\" text-anchor=\"middle\"><path d=\"M%d %.1fL%d %.1f\" stroke=\"#55616e\" stroke-dasharray=\"4\"/><polyline points=\"%s\" fill=\"none\" stroke=\"#2f7fc1\" stroke-width=\"2\"/>%s</svg>",
        WIDTH,
        HEIGHT,
        MARGIN,
        height(1, least, most),
        WIDTH - MARGIN,
        height(widest, least, most),
        line,
        marks);
  }

  private static double height(double speedUp, double least, double most) {
    return HEIGHT - MARGIN - (HEIGHT - 1.5 * MARGIN) * share(speedUp, least, most);
  }

  /** How far a value lies from the least to the most, on a logarithmic axis. */
  private static double share(double value, double least, double most) {
    return Math.log(value / least) / Math.log(most / least);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
  private static String format(String form, Object... values) {
    return String.format(Locale.ROOT, form, values);
  }
}
