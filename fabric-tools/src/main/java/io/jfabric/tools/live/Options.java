package io.jfabric.tools.live;

import io.jfabric.Hints;
import io.jfabric.Setting;
import io.jfabric.tools.picture.OutputFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** The settings of the tools, read once. */
record Options(
    boolean checks,
    boolean abortsDeadlock,
    Optional<Path> page,
    Optional<Path> trace,
    Optional<Path> figures) {
  /** Only the rank that will write the files checks that it can. */
  static Options read(boolean writes) {
    Hints settings = Hints.builder().build();
    Options options =
        new Options(
            settings.get(Setting.CHECKS),
            settings.get(Setting.DEADLOCK_ABORT),
            fileOf(settings, Setting.REPORT_FILE, writes),
            fileOf(settings, Setting.TRACE_FILE, writes),
            fileOf(settings, Setting.FIGURES_FILE, writes));
    if (writes && options.records()) {
      OutputFiles.checkDistinct(
          Stream.of(options.page, options.trace, options.figures)
              .flatMap(Optional::stream)
              .toList());
    }
    return options;
  }

  boolean records() {
    return page.isPresent() || trace.isPresent() || figures.isPresent();
  }

  private static Optional<Path> fileOf(Hints settings, Setting<String> setting, boolean writes) {
    String name = settings.get(setting);
    if (name.isEmpty()) {
      return Optional.empty();
    }
    Path file = Path.of(name).toAbsolutePath();
    Path folder = file.getParent();
    if (writes
        && (folder == null
            || Files.isDirectory(file)
            || !Files.isDirectory(folder)
            || !Files.isWritable(folder))) {
      throw new IllegalArgumentException(
          setting + " cannot be " + file + ": name a file in a folder that rank 0 can write to");
    }
    return Optional.of(file);
  }
}
