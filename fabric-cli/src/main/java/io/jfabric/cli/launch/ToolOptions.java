package io.jfabric.cli.launch;

import io.jfabric.Setting;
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

  @Mixin private OutputOptions outputs = new OutputOptions();

  /** Takes what is the tools' from a line that picocli need not read. */
  void take(PlainLine line) {
    checks = line.options().containsKey("--checks");
    outputs.take(line);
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
    if (writesHere) {
      outputs.checkWritable();
    }
    add(properties, Setting.REPORT_FILE, outputs.report());
    add(properties, Setting.TRACE_FILE, outputs.trace());
    add(properties, Setting.FIGURES_FILE, outputs.figures());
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
      Map<String, String> properties, Setting<String> setting, @Nullable Path file) {
    if (file != null) {
      properties.put(setting.property(), file.toAbsolutePath().toString());
    }
  }
}
