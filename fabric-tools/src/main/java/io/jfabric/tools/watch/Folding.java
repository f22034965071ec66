package io.jfabric.tools.watch;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Folds what many ranks say into few lines. Texts that differ only in numbers share a line, with
 * each such number given as a rule like {@code rank+1}. A rank that breaks the rule stands alone.
 */
public final class Folding {
  /** A number by itself: no part of a name, and no source line. */
  private static final Pattern NUMBER = Pattern.compile("(?<![\\w.:$-])\\d{1,18}(?![\\w.])");

  /** What "rank 3" becomes when every rank names itself. */
  private static final Pattern OWN_RANK = Pattern.compile("\\brank rank(?![\\w^+-])");

  private static final int MAX_UNFOLDED = 4;
  private static final int MAX_LINES = 24;
  private static final int MAX_SAMPLES = 3;

  private record Said(int rank, String text, List<Long> numbers) {}

  private record Rule(String words, Predicate<Said> holds) {}

  private final int size;
  private final Map<String, Set<Said>> byShape = new LinkedHashMap<>();

  public Folding(int size) {
    this.size = size;
  }

  public void add(int rank, String text) {
    List<Long> numbers =
        NUMBER.matcher(text).results().map(MatchResult::group).map(Long::valueOf).toList();
    byShape
        .computeIfAbsent(NUMBER.matcher(text).replaceAll("0"), _ -> new LinkedHashSet<>())
        .add(new Said(rank, text, numbers));
  }

  /** When there are too many, those of the fewest ranks are kept: they tend to be the cause. */
  public List<String> lines() {
    Map<String, List<Integer>> ranksByText = new LinkedHashMap<>();
    byShape.values().forEach(alike -> fold(List.copyOf(alike), ranksByText));
    List<String> lines = new ArrayList<>();
    ranksByText.entrySet().stream()
        .sorted(Comparator.comparingInt(line -> line.getValue().size()))
        .limit(MAX_LINES)
        .sorted(Comparator.comparingInt(line -> Collections.min(line.getValue())))
        .forEach(line -> lines.add(Words.ranks(line.getValue()) + ": " + line.getKey()));
    if (ranksByText.size() > MAX_LINES) {
      lines.add("and " + (ranksByText.size() - MAX_LINES) + " more");
    }
    return lines;
  }

  private void fold(List<Said> alike, Map<String, List<Integer>> lines) {
    if (alike.stream().map(Said::text).distinct().count() <= MAX_UNFOLDED) {
      alike.forEach(
          said -> lines.computeIfAbsent(said.text, _ -> new ArrayList<>()).add(said.rank));
      return;
    }
    List<Rule> rules =
        IntStream.range(0, alike.getFirst().numbers.size())
            .mapToObj(column -> ruleOf(alike, column))
            .toList();
    for (Rule rule : rules) {
      if (!alike.stream().allMatch(rule.holds)) {
        fold(alike.stream().filter(rule.holds).toList(), lines);
        fold(alike.stream().filter(rule.holds.negate()).toList(), lines);
        return;
      }
    }
    Iterator<Rule> next = rules.iterator();
    String line = NUMBER.matcher(alike.getFirst().text).replaceAll(_ -> next.next().words);
    lines
        .computeIfAbsent(OWN_RANK.matcher(line).replaceAll("each rank"), _ -> new ArrayList<>())
        .addAll(alike.stream().map(Said::rank).toList());
  }

  /** The rule that most of the ranks keep, or else some of their numbers. */
  private Rule ruleOf(List<Said> alike, int column) {
    return majority(alike, column, (number, _) -> number, Object::toString)
        .or(
            () ->
                majority(
                    alike,
                    column,
                    (number, rank) -> number ^ rank,
                    mask -> mask == 0 ? "rank" : "rank^" + mask))
        .or(
            () ->
                majority(alike, column, this::offset, step -> (step < 0 ? "rank" : "rank+") + step))
        .orElseGet(
            () ->
                new Rule(
                    alike.stream()
                        .map(said -> said.numbers.get(column).toString())
                        .distinct()
                        .limit(MAX_SAMPLES)
                        .collect(Collectors.joining(", ", "{", ", ...}")),
                    _ -> true));
  }

  /** The shorter way round the ring of ranks, for a number that could be a rank. */
  private long offset(long number, long rank) {
    return number >= size
        ? number - rank
        : Math.floorMod(number - rank + size / 2, size) - size / 2;
  }

  private static Optional<Rule> majority(
      List<Said> alike, int column, LongBinaryOperator invariant, Function<Long, String> words) {
    Function<Said, Long> key = said -> invariant.applyAsLong(said.numbers.get(column), said.rank);
    return alike.stream()
        .collect(Collectors.groupingBy(key, Collectors.counting()))
        .entrySet()
        .stream()
        .filter(count -> 3 * count.getValue() > 2L * alike.size())
        .map(Map.Entry::getKey)
        .findAny()
        .map(value -> new Rule(words.apply(value), said -> key.apply(said).equals(value)));
  }
}
