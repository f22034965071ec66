package io.jfabric.sim;

import static java.util.Objects.requireNonNull;

import io.jfabric.internal.Quantities;
import io.jfabric.internal.Text;
import io.jfabric.sim.engine.Picos;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Faults at virtual times. An immutable value. As text, each is its time and the {@link Fault}, on
 * a line of its own or after a semicolon: {@code 10us hold 0 1; 2ms release 0 1}.
 */
public final class FaultScript {
  private static final FaultScript EMPTY = new FaultScript(List.of());
  private static final Duration LONGEST_DRAWN = Duration.ofMillis(2);

  /** A fault and its time. An immutable value. */
  public static final class Step {
    private final Duration time;
    private final Fault fault;

    private Step(Duration time, Fault fault) {
      var _ = Picos.of(time);
      this.time = time;
      this.fault = requireNonNull(fault, "fault");
    }

    /** The fault at this virtual time, counted from the start of the run. */
    public static Step of(Duration time, Fault fault) {
      return new Step(time, fault);
    }

    /** The virtual time at which the fault strikes, counted from the start of the run. */
    public Duration time() {
      return time;
    }

    /** The fault that strikes. */
    public Fault fault() {
      return fault;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Step that && time.equals(that.time) && fault.equals(that.fault);
    }

    @Override
    public int hashCode() {
      return 31 * time.hashCode() + fault.hashCode();
    }

    @Override
    public String toString() {
      return Fault.asWord(time.toNanos()) + " " + fault;
    }
  }

  private final List<Step> steps;

  private FaultScript(List<Step> steps) {
    this.steps = steps.stream().sorted(Comparator.comparing(Step::time)).toList();
  }

  /** The script with no faults, to which {@link #at} adds some. */
  public static FaultScript empty() {
    return EMPTY;
  }

  /** A script of these steps. Those at the same time strike in the order given. */
  public static FaultScript of(List<Step> steps) {
    return new FaultScript(steps);
  }

  /**
   * Reads what {@link #toString()} gave. Blank lines and comments from {@code #} on are ignored.
   *
   * @throws IllegalArgumentException naming the line, if the text is no script
   */
  public static FaultScript parse(String text) {
    List<Step> steps = new ArrayList<>();
    List<String> lines = Text.withoutMark(text).lines().toList();
    for (int line = 0; line < lines.size(); line++) {
      for (String step : lines.get(line).replaceFirst("(?s)#.*", "").split(";", -1)) {
        try {
          List<String> words = Quantities.words(step);
          if (!words.getFirst().isEmpty()) {
            String fault = String.join(" ", words.subList(1, words.size()));
            steps.add(new Step(Quantities.parseDuration(words.getFirst()), Fault.parse(fault)));
          }
        } catch (IllegalArgumentException e) {
          throw new IllegalArgumentException(
              "line "
                  + (line + 1)
                  + " of the fault script: "
                  + Text.shown(String.valueOf(e.getMessage())),
              e);
        }
      }
    }
    return new FaultScript(steps);
  }

  /**
   * Draws faults from a seed. A delay, hold, slow or failed link, partition or pause is undone
   * within 2 ms; a rank that is killed stays dead. A simulation leaves out a drawn link fault
   * between two ranks of one router, where it would refuse any other.
   *
   * @param ranks the size of the job, at least 2
   * @param span they strike between the start and this time
   * @param kinds what to draw from
   */
  public static FaultScript random(
      long seed, int ranks, Duration span, int count, Fault.Kind... kinds) {
    if (ranks < 2 || count < 0 || kinds.length == 0) {
      throw new IllegalArgumentException(
          "cannot draw "
              + count
              + " faults of "
              + kinds.length
              + " kinds for "
              + ranks
              + " ranks: it takes at least 2 ranks, 1 kind and a count of 0");
    }
    long spanNanos = Picos.toNanos(Picos.of(span));
    SplittableRandom random = new SplittableRandom(seed);
    List<Step> steps = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Duration time = Duration.ofNanos(random.nextLong(spanNanos + 1));
      Duration length = Duration.ofNanos(1 + random.nextLong(LONGEST_DRAWN.toNanos()));
      int from = random.nextInt(ranks);
      int to = (from + random.nextInt(1, ranks)) % ranks;
      List<Fault> episode = episode(kinds[random.nextInt(kinds.length)], from, to, length, random);
      steps.add(new Step(time, episode.getFirst().asDrawn()));
      if (episode.size() > 1) {
        steps.add(new Step(time.plus(length), episode.getLast()));
      }
    }
    return new FaultScript(steps);
  }

  /** This script and one more step. */
  public FaultScript at(Duration time, Fault fault) {
    return new FaultScript(
        Stream.concat(steps.stream(), Stream.of(new Step(time, fault))).toList());
  }

  /** The steps in the order of their times. */
  public List<Step> steps() {
    return steps;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FaultScript that && steps.equals(that.steps);
  }

  @Override
  public int hashCode() {
    return steps.hashCode();
  }

  @Override
  public String toString() {
    return steps.stream().map(Step::toString).collect(Collectors.joining("; "));
  }

  /** A fault, and what undoes it if anything does. */
  private static List<Fault> episode(
      Fault.Kind kind, int from, int to, Duration length, RandomGenerator random) {
    return switch (kind) {
      case DELAY ->
          List.of(Fault.delay(from, to, length.dividedBy(8)), Fault.delay(from, to, Duration.ZERO));
      case HOLD, RELEASE -> List.of(Fault.hold(from, to), Fault.release(from, to));
      case TRANSACTION_ERRORS -> List.of(Fault.transactionErrors(from, to, random.nextInt(1, 7)));
      case SLOW_LINK -> List.of(Fault.slowLink(from, to, random.nextInt(2, 33)), Fault.repair());
      case FAIL_LINK -> List.of(Fault.failLink(from, to), Fault.repair());
      case PARTITION, REPAIR -> List.of(Fault.partition(from), Fault.repair());
      case PAUSE, RESUME -> List.of(Fault.pause(from), Fault.resume(from));
      case KILL -> List.of(Fault.kill(from));
      case RESTART -> List.of(Fault.restart(from));
    };
  }
}
