package io.jfabric.tools.live;

import io.jfabric.tools.picture.Figures;
import io.jfabric.tools.picture.Page;
import io.jfabric.tools.picture.Platform;
import io.jfabric.tools.picture.Subject;
import io.jfabric.tools.picture.Trace;
import io.jfabric.tools.profile.Profile;
import io.jfabric.tools.profile.RankLog;
import io.jfabric.tools.watch.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the page, the trace and the figures of a real run. A kill leaves the earlier ones whole.
 */
final class ReportFiles {
  private interface Format {
    void write(Path file) throws IOException;
  }

  private final Options options;
  private final Console console;

  ReportFiles(Options options, Console console) {
    this.options = options;
    this.console = console;
  }

  void write(
      int ranks, List<RankResult> results, Clocks clocks, @Nullable String failure, boolean last) {
    List<RankLog> logs = new ArrayList<>();
    Set<Integer> missing =
        IntStream.range(0, ranks).boxed().collect(Collectors.toCollection(TreeSet::new));
    Set<Integer> unfinished = new TreeSet<>();
    for (RankResult result : results) {
      if (result.log != null) {
        logs.add(result.log.copy());
        missing.remove(result.rank);
      }
      if (!result.finished) {
        unfinished.add(result.rank);
      }
    }
    List<String> gaps = new ArrayList<>();
    if (!missing.isEmpty()) {
      gaps.add("Nothing came from " + Words.ranks(missing) + ".");
    }
    if (!last) {
      gaps.add("The job was still running when this was written.");
    } else if (failure == null && !unfinished.isEmpty()) {
      gaps.add(
          "The record of "
              + Words.ranks(unfinished)
              + " ends before the library was closed there.");
    }
    List<String> hosts = results.stream().map(result -> result.host).distinct().toList();
    Subject run =
        new Subject(
            program(),
            new Platform(
                hosts.size() == 1 ? hosts.getFirst() : Words.count(hosts.size(), "host"),
                List.of()),
            new Profile(ranks, false, logs, clocks::of),
            failure,
            List.of(),
            gaps);
    replace(options.figures(), file -> Figures.write(file, run));
    replace(options.page(), file -> Page.write(file, run));
    replace(options.trace(), file -> Trace.write(file, run));
  }

  private void replace(Optional<Path> wanted, Format format) {
    if (wanted.isEmpty()) {
      return;
    }
    Path file = wanted.get();
    try {
      if (Files.exists(file) && (Files.isSymbolicLink(file) || !Files.isRegularFile(file))) {
        format.write(file);
      } else {
        Path fresh =
            file.resolveSibling("." + file.getFileName() + "." + ProcessHandle.current().pid());
        format.write(fresh);
        Files.move(fresh, file, StandardCopyOption.ATOMIC_MOVE);
      }
    } catch (IOException e) {
      console.print("fabric: cannot write " + file + ": " + e);
    }
  }

  /**
   * The main class or the jar. Our launchers name the program's after their own, or in a property.
   */
  private static String program() {
    List<String> words = List.of(System.getProperty("sun.java.command", "").split(" ", -1));
    boolean launched = words.size() > 1 && words.getFirst().endsWith(".RankMain");
    return System.getProperty("fabric.program", words.get(launched ? 1 : 0));
  }
}
