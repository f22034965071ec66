package io.jfabric.sim;

import io.jfabric.internal.Quantities;
import io.jfabric.sim.engine.Picos;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something that goes wrong, or is put right, at one moment. An immutable value, which {@link
 * Simulation#inject} or a {@link FaultScript} applies. Its text is the verb and the arguments in
 * order, such as {@code delay 0 1 50us} or {@code fail-link 0 4}.
 */
public final class Fault {
  /** The verbs. */
  public enum Kind {
    DELAY("FROM TO TIME"),
    HOLD("FROM TO"),
    RELEASE("FROM TO"),
    TRANSACTION_ERRORS("FROM TO COUNT"),
    SLOW_LINK("FROM TO FACTOR"),
    FAIL_LINK("FROM TO"),
    PARTITION("RANK..."),
    REPAIR(""),
    PAUSE("RANK"),
    RESUME("RANK"),
    KILL("RANK"),
    RESTART("RANK");

    private final String arguments;

    Kind(String arguments) {
      this.arguments = arguments;
    }

    private String verb() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private String usage() {
      return (verb() + " " + arguments).strip();
    }
  }

  private static final int MAX_SLOWDOWN = 1_000_000;

  private final Kind kind;
  private final List<Integer> ranks;
  private final long amount;

  /** Whether chance chose its ranks, knowing nothing of their places. No part of its value. */
  private final boolean drawn;

  private Fault(Fault original) {
    this.kind = original.kind;
    this.amount = original.amount;
    this.ranks = original.ranks;
    this.drawn = true;
  }

  private Fault(Kind kind, long amount, int... ranks) {
    this.kind = kind;
    this.drawn = false;
    this.amount = amount;
    this.ranks = IntStream.of(ranks).boxed().toList();
    if (IntStream.of(ranks).anyMatch(rank -> rank < 0)) {
      throw new IllegalArgumentException(
          "ranks count from 0, but " + kind.verb() + " got " + this.ranks);
    }
  }

  /** What one rank sends to another from now on takes this much longer; zero ends the delay. */
  public static Fault delay(int fromRank, int toRank, Duration time) {
    return new Fault(Kind.DELAY, Picos.toNanos(Picos.of(time)), fromRank, toRank);
  }

  /** What one rank sends to another waits, unharmed, until it is released. */
  public static Fault hold(int fromRank, int toRank) {
    return new Fault(Kind.HOLD, 0, fromRank, toRank);
  }

  /** Ends a {@link #hold} between two ranks, so that what has waited travels on. */
  public static Fault release(int fromRank, int toRank) {
    return new Fault(Kind.RELEASE, 0, fromRank, toRank);
  }

  /**
   * The next attempts that one rank makes toward another fail. A message is sent again; so is a
   * put, get or pull, up to five attempts in all; an atomic fails at the first.
   */
  public static Fault transactionErrors(int fromRank, int toRank, int count) {
    if (count < 1) {
      throw new IllegalArgumentException(
          "the count of transaction errors is at least 1, not " + count);
    }
    return new Fault(Kind.TRANSACTION_ERRORS, count, fromRank, toRank);
  }

  /** The first link on the usual route between two ranks' nodes runs this many times slower. */
  public static Fault slowLink(int fromRank, int toRank, int factor) {
    if (factor < 1 || factor > MAX_SLOWDOWN) {
      throw new IllegalArgumentException(
          "a link is slowed by a factor from 1 to " + MAX_SLOWDOWN + ", not " + factor);
    }
    return new Fault(Kind.SLOW_LINK, factor, fromRank, toRank);
  }

  /**
   * The first link on the usual route between two ranks' nodes fails, both ways. Adaptive routes
   * avoid it; otherwise what crosses it is cut off.
   */
  public static Fault failLink(int fromRank, int toRank) {
    return new Fault(Kind.FAIL_LINK, 0, fromRank, toRank);
  }

  /**
   * Cuts these ranks off from all others. A transfer across the cut fails once its five attempts, a
   * millisecond apart, have had no answer.
   */
  public static Fault partition(int... ranks) {
    if (ranks.length == 0) {
      throw new IllegalArgumentException("a partition needs at least one rank on its side");
    }
    return new Fault(Kind.PARTITION, 0, ranks);
  }

  /**
   * Ends every partition, delay, hold and run of errors, and restores every slow or failed link.
   */
  public static Fault repair() {
    return new Fault(Kind.REPAIR, 0);
  }

  /**
   * Stops a rank's threads and polls until {@link #resume}, as a long garbage collection would. Its
   * NIC works on.
   */
  public static Fault pause(int rank) {
    return new Fault(Kind.PAUSE, 0, rank);
  }

  /** Ends a rank's {@link #pause}. */
  public static Fault resume(int rank) {
    return new Fault(Kind.RESUME, 0, rank);
  }

  /** Ends a rank at once. Its peers lose their links to it, and barriers go on without it. */
  public static Fault kill(int rank) {
    return new Fault(Kind.KILL, 0, rank);
  }

  /** Starts a rank's code afresh, with new addresses, after killing it if it lives. */
  public static Fault restart(int rank) {
    return new Fault(Kind.RESTART, 0, rank);
  }

  /**
   * Reads what {@link #toString()} gave.
   *
   * @throws IllegalArgumentException if the text is no fault
   */
  public static Fault parse(String text) {
    List<String> words = Quantities.words(text.toLowerCase(Locale.ROOT));
    Kind kind =
        Stream.of(Kind.values())
            .filter(each -> each.verb().equals(words.getFirst()))
            .findFirst()
            .orElseThrow(
                () ->
                    malformed(
                        text,
                        Stream.of(Kind.values())
                            .map(Kind::usage)
                            .collect(Collectors.joining(", "))));
    if (kind != Kind.PARTITION && words.size() != kind.usage().split(" ", -1).length) {
      throw malformed(text, kind.usage());
    }
    try {
      return of(kind, words.subList(1, words.size()));
    } catch (NumberFormatException e) {
      throw malformed(text, kind.usage());
    }
  }

  /** Which fault this is. */
  public Kind kind() {
    return kind;
  }

  /** The ranks that it names, in the order of its arguments. */
  public List<Integer> ranks() {
    return ranks;
  }

  /** The nanoseconds of a delay, the count of errors or the factor of a slow link; otherwise 0. */
  public long amount() {
    return amount;
  }

  Fault asDrawn() {
    return new Fault(this);
  }

  boolean isDrawn() {
    return drawn;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Fault that
        && kind == that.kind
        && amount == that.amount
        && ranks.equals(that.ranks);
  }

  @Override
  public int hashCode() {
    return Objects.hash(kind.name(), ranks, amount);
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(" ").add(kind.verb());
    ranks.forEach(rank -> text.add(rank.toString()));
    if (kind == Kind.DELAY) {
      text.add(asWord(amount));
    } else if (amount > 0) {
      text.add(Long.toString(amount));
    }
    return text.toString();
  }

  static String asWord(long nanos) {
    return Quantities.formatNanos(nanos).replace(" ", "");
  }

  private static Fault of(Kind kind, List<String> arguments) {
    int rankCount = kind == Kind.DELAY ? 2 : arguments.size();
    int[] numbers = arguments.stream().limit(rankCount).mapToInt(Integer::parseInt).toArray();
    return switch (kind) {
      case DELAY -> delay(numbers[0], numbers[1], Quantities.parseDuration(arguments.getLast()));
      case TRANSACTION_ERRORS -> transactionErrors(numbers[0], numbers[1], numbers[2]);
      case SLOW_LINK -> slowLink(numbers[0], numbers[1], numbers[2]);
      case PARTITION -> partition(numbers);
      default -> new Fault(kind, 0, numbers);
    };
  }

  private static IllegalArgumentException malformed(String text, String usage) {
    return new IllegalArgumentException("\"" + text.strip() + "\" is no fault: write " + usage);
  }
}
