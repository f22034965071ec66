package io.jfabric.cli.soak;

import static io.jfabric.Ordering.READ_AFTER_READ;
import static io.jfabric.Ordering.READ_AFTER_SEND;
import static io.jfabric.Ordering.READ_AFTER_WRITE;
import static io.jfabric.Ordering.SEND_AFTER_READ;
import static io.jfabric.Ordering.SEND_AFTER_WRITE;
import static io.jfabric.Ordering.WRITE_AFTER_READ;
import static io.jfabric.Ordering.WRITE_AFTER_SEND;
import static io.jfabric.Ordering.WRITE_AFTER_WRITE;

import io.jfabric.CompletionLevel;
import io.jfabric.Ordering;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Operations on overlapping ranges of one window, each kept behind the one before it by a promised
 * order or a fence. So they must leave what they would leave one at a time, which this works out.
 */
final class Chain {
  private static final int MAX_LENGTH = 6;
  private static final List<CompletionLevel> LEVELS = List.of(CompletionLevel.values());

  enum Verb {
    /** Into a receive whose buffer is the range. */
    SEND,
    WRITE,
    READ,
    /** An atomic exclusive or. */
    XOR,
    FETCH_XOR,
    /** An empty message, which is there for its fence or its match. */
    EMPTY_SEND;

    static final List<Verb> WITH_BYTES = List.of(SEND, WRITE, READ, XOR, FETCH_XOR);

    boolean sends() {
      return this == SEND || this == EMPTY_SEND;
    }

    boolean reads() {
      return this == READ || this == FETCH_XOR;
    }

    boolean writes() {
      return this == WRITE || this == XOR || this == FETCH_XOR;
    }
  }

  /** One operation, and its context. */
  static final class Step {
    final Verb verb;
    int offset;
    int bytes;
    int noiseStart;
    boolean fence;

    /** Whether the target puts off its receive for a while. */
    boolean receivedLate;

    @Nullable CompletionLevel level;

    /** What it must fetch. */
    byte[] expected = {};

    Step(Verb verb) {
      this.verb = verb;
    }

    @Override
    public String toString() {
      return (fence ? "fenced " : "")
          + verb.name().toLowerCase(Locale.ROOT).replace('_', ' ')
          + (bytes > 0 ? " of " + bytes + " bytes at offset " + offset : "")
          + (level != null ? " at level " + level : "")
          + (receivedLate ? " that is received late" : "");
    }
  }

  final List<Step> steps = new ArrayList<>();

  /** What the window must hold in the end. */
  final byte[] image;

  private final Dice dice;
  private final int eagerBytes;

  /**
   * Draws a chain.
   *
   * @param window what the window holds now, in whole words
   */
  Chain(Dice dice, Set<Ordering> promised, byte[] window, int eagerBytes) {
    this.dice = dice;
    this.eagerBytes = eagerBytes;
    image = window.clone();
    Verb last = null;
    for (int left = 2 + dice.below(MAX_LENGTH - 1); left > 0; left--) {
      Step step = draw(drawVerb(last, promised));
      if (last != null && !isOrdered(last, step.verb, promised)) {
        // A fence holds back all that follow it, so another operation may carry it.
        Step carrier = dice.oneIn(3) ? add(new Step(Verb.EMPTY_SEND)) : step;
        carrier.fence = true;
      }
      apply(add(step));
      last = step.verb;
    }
    if (dice.oneIn(4)) {
      endWithAFencedLevel();
    }
  }

  /** Prefers a verb that needs no fence. */
  private Verb drawVerb(@Nullable Verb last, Set<Ordering> promised) {
    List<Verb> ordered =
        Verb.WITH_BYTES.stream()
            .filter(verb -> last != null && isOrdered(last, verb, promised))
            .toList();
    return dice.oneOf(ordered.isEmpty() || dice.oneIn(4) ? Verb.WITH_BYTES : ordered);
  }

  /** Messages match in order, but nothing short of a fence orders the arrival of their bytes. */
  private static boolean isOrdered(Verb earlier, Verb later, Set<Ordering> promised) {
    if (later.sends()) {
      return !earlier.sends()
          && (!earlier.reads() || promised.contains(SEND_AFTER_READ))
          && (!earlier.writes() || promised.contains(SEND_AFTER_WRITE));
    }
    return (!later.reads()
            || follows(earlier, promised, READ_AFTER_READ, READ_AFTER_WRITE, READ_AFTER_SEND))
        && (!later.writes()
            || follows(earlier, promised, WRITE_AFTER_READ, WRITE_AFTER_WRITE, WRITE_AFTER_SEND));
  }

  private static boolean follows(
      Verb earlier, Set<Ordering> promised, Ordering read, Ordering write, Ordering send) {
    return (!earlier.reads() || promised.contains(read))
        && (!earlier.writes() || promised.contains(write))
        && (!earlier.sends() || promised.contains(send));
  }

  /** Most ranges hold the window's last word, which a long transfer reaches last. */
  private Step draw(Verb verb) {
    Step step = new Step(verb);
    int bytes = dice.oneOf(8, 8, 200, 5000, eagerBytes, eagerBytes + 8, image.length, image.length);
    if (verb == Verb.XOR || verb == Verb.FETCH_XOR) {
      bytes = dice.oneOf(8, 8, 200, 20 << 10);
    }
    step.bytes = Math.clamp(bytes & -Long.BYTES, Long.BYTES, image.length);
    step.offset = dice.oneIn(8) ? 0 : image.length - step.bytes;
    step.noiseStart = dice.below(Noise.STARTS);
    step.level = verb == Verb.SEND && dice.oneIn(4) ? dice.oneOf(LEVELS) : null;
    return step;
  }

  /** A fenced operation's completion says that the earlier ones have reached its level too. */
  private void endWithAFencedLevel() {
    boolean match = dice.oneIn(2);
    if (match) {
      add(new Step(Verb.EMPTY_SEND)).receivedLate = true;
    }
    Step step = dice.oneIn(3) ? new Step(Verb.EMPTY_SEND) : draw(dice.oneOf(Verb.WITH_BYTES));
    step.fence = true;
    step.level = match ? CompletionLevel.MATCH : CompletionLevel.DELIVERY;
    apply(add(step));
  }

  private Step add(Step step) {
    steps.add(step);
    return step;
  }

  private void apply(Step step) {
    if (step.verb.reads()) {
      step.expected = Arrays.copyOfRange(image, step.offset, step.offset + step.bytes);
    }
    if (step.verb == Verb.SEND || step.verb == Verb.WRITE) {
      System.arraycopy(Noise.BYTES, step.noiseStart, image, step.offset, step.bytes);
    } else if (step.verb.writes()) {
      for (int at = 0; at < step.bytes; at++) {
        image[step.offset + at] ^= Noise.BYTES[step.noiseStart + at];
      }
    }
  }

  /** Whether every step must have taken effect once this one completes. */
  boolean isCompleteWith(Step step) {
    boolean delivered =
        step.level == CompletionLevel.DELIVERY || step.level == CompletionLevel.MATCH;
    return step == steps.getLast() && (!step.verb.sends() || (step.fence && delivered));
  }

  @Override
  public String toString() {
    return "the chain " + steps;
  }
}
