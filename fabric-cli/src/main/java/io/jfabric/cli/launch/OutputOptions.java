package io.jfabric.cli.launch;

import io.jfabric.tools.picture.OutputFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The files that a real or a simulated run writes about itself, as a {@link Mixin}. */
public final class OutputOptions {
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

  public OutputOptions() {}

  /** Takes the files from a line that picocli need not read. */
  void take(PlainLine line) {
    report = pathOf(line, "--report");
    trace = pathOf(line, "--trace");
    figures = pathOf(line, "--figures");
  }

  public @Nullable Path report() {
    return report;
  }

  public @Nullable Path trace() {
    return trace;
  }

  public @Nullable Path figures() {
    return figures;
  }

  public boolean namesAny() {
    return report != null || trace != null || figures != null;
  }

  /** Refuses, before the run, files that this host could not write after it. */
  public void checkWritable() {
    List<Path> files = new ArrayList<>();
    for (Path file : new @Nullable Path[] {report, trace, figures}) {
      if (file != null) {
        checkFolder(file);
        files.add(file);
      }
    }
    OutputFiles.checkDistinct(files);
  }

  private static void checkFolder(Path file) {
    Path folder = file.toAbsolutePath().getParent();
    if (folder == null || Files.isDirectory(file) || !Files.isDirectory(folder)) {
      throw new IllegalArgumentException(
          "cannot write " + file + ": name a file in a folder that exists");
    }
  }

  private static @Nullable Path pathOf(PlainLine line, String option) {
    String name = line.options().get(option);
    return name == null ? null : Path.of(name);
  }
}
