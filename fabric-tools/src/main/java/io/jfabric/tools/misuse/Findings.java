package io.jfabric.tools.misuse;

import io.jfabric.tools.watch.Folding;
import io.jfabric.tools.watch.Site;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The misuse of one run. Errors fail it; warnings are of what is legal but untidy. Thread-safe. */
public final class Findings {
  private static final int MAX_PER_RANK = 16;

  private final int ranks;
  private final boolean strict;
  private final Runnable onError;
  private final Map<Integer, Set<String>> errors = new TreeMap<>();
  private final Map<Integer, Set<String>> warnings = new TreeMap<>();

  /** If it is strict, warnings count as errors. */
  public Findings(int ranks, boolean strict) {
    this(ranks, strict, () -> {});
  }

  /** The same, with an action that follows each error. */
  public Findings(int ranks, boolean strict, Runnable onError) {
    this.onError = onError;
    this.ranks = ranks;
    this.strict = strict;
  }

  public synchronized void error(int rank, Supplier<String> text) {
    add(errors, rank, text);
    onError.run();
  }

  public synchronized void warning(int rank, Supplier<String> text) {
    add(strict ? errors : warnings, rank, text);
  }

  public synchronized List<String> errors() {
    return folded(errors);
  }

  public synchronized List<String> warnings() {
    return folded(warnings);
  }

  public synchronized List<String> errorsOf(int rank) {
    return List.copyOf(errors.getOrDefault(rank, Set.of()));
  }

  public synchronized List<String> warningsOf(int rank) {
    return List.copyOf(warnings.getOrDefault(rank, Set.of()));
  }

  private static void add(Map<Integer, Set<String>> all, int rank, Supplier<String> text) {
    Set<String> texts = all.computeIfAbsent(rank, _ -> new LinkedHashSet<>());
    if (texts.size() < MAX_PER_RANK) {
      // A layer names the rank for a log, and here the line begins with it.
      String words =
          text.get()
              .replaceFirst(
                  "^on rank " + rank + ", |(?<=MPI_Finalize) on rank " + rank + "(?=:)", "");
      List<String> lines = Site.linesIn(words);
      // A loop repeats its misuse, and two layers may each find it.
      if (lines.isEmpty() || texts.stream().map(Site::linesIn).noneMatch(lines::equals)) {
        texts.add(words);
      }
    }
  }

  private List<String> folded(Map<Integer, Set<String>> all) {
    Folding folding = new Folding(ranks);
    all.forEach((rank, texts) -> texts.forEach(text -> folding.add(rank, text)));
    return folding.lines();
  }
}
