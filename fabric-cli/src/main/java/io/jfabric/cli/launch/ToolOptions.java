package io.jfabric.cli.launch;

import io.jfabric.Setting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The checks and the reports of a real run, as a {@link Mixin}. Each stands for a setting. */
final class ToolOptions {
  @Option(names = "--checks", description = "Looks for misuse, which fails the job.")
  private boolean checks;

  @Option(
      names = "--report",
      paramLabel = "FILE.html",
      description = "Writes a page about the run.")
  private @Nullable Path report;

  @Option(names = "--trace", paramLabel = "FILE.json", description = "Writes a trace for Perfetto.")
  private @Nullable Path trace;

  @Option(
      names = "--figures",
      paramLabel = "FILE.json",
      description = "Writes the page's figures as JSON.")
  private @Nullable Path figures;

  /** Takes what is the tools' from a line that picocli need not read. */
  void take(PlainLine line) {
    checks = line.options().containsKey("--checks");
    report = pathOf(line, "--report");
    trace = pathOf(line, "--trace");
    figures = pathOf(line, "--figures");
  }

  /**
   * The ranks' system properties.
   *
   * @param writesHere whether rank 0, which writes the files, is sure to run on this host
   */
  Map<String, String> properties(boolean writesHere) {
    Map<String, String> properties = new LinkedHashMap<>();
    if (checks) {
      properties.put(Setting.CHECKS.property(), "true");
    }
    add(properties, Setting.REPORT_FILE, report, writesHere);
    add(properties, Setting.TRACE_FILE, trace, writesHere);
    add(properties, Setting.FIGURES_FILE, figures, writesHere);
    return properties;
  }

  /** The same as JVM options, after the given ones. */
  List<String> addedTo(List<String> jvmOptions, boolean writesHere) {
    List<String> options = new ArrayList<>(jvmOptions);
    for (Map.Entry<String, String> property : properties(writesHere).entrySet()) {
      options.add("-D" + property.getKey() + "=" + property.getValue());
    }
    return options;
  }

  private static void add(
      Map<String, String> properties,
      Setting<String> setting,
      @Nullable Path file,
      boolean writesHere) {
    if (file == null) {
      return;
    }
    Path folder = file.toAbsolutePath().getParent();
    if (writesHere && (folder == null || Files.isDirectory(file) || !Files.isDirectory(folder))) {
      throw new IllegalArgumentException(
          "cannot write " + file + ": name a file in a folder that exists");
    }
    properties.put(setting.property(), file.toAbsolutePath().toString());
  }

  private static @Nullable Path pathOf(PlainLine line, String option) {
    String name = line.options().get(option);
    return name == null ? null : Path.of(name);
  }
}
