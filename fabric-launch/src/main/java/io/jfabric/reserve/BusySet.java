package io.jfabric.reserve;

import io.jfabric.Bitmask;
import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.internal.Text;
import io.jfabric.launch.text.Ranges;
import java.util.Arrays;
import java.util.BitSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * None, some or all of the hardware threads of one card: a socket, a NIC or an accelerator.
 * Immutable.
 */
public final class BusySet {
  /** Cards are numbered from 0 to one less than this. */
  public static final int MAX_CARDS = 32;

  /** A card's threads are numbered from 0 to one less than this; a full set has them all. */
  public static final int MAX_THREADS = 8192;

  private final int card;
  private final BitSet threads;

  BusySet(int card, BitSet threads) {
    if (card < 0 || card >= MAX_CARDS) {
      throw invalid(
          "there is no card " + card + ": cards are numbered from 0 to " + (MAX_CARDS - 1));
    }
    if (threads.length() > MAX_THREADS) {
      throw invalid(
          "there is no thread "
              + (threads.length() - 1)
              + ": threads are numbered from 0 to "
              + (MAX_THREADS - 1));
    }
    this.card = card;
    this.threads = (BitSet) threads.clone();
  }

  /**
   * No thread of a card.
   *
   * @throws FabricException with {@link ErrorCode#EINVAL} if there is no such card
   */
  public static BusySet empty(int card) {
    return new BusySet(card, new BitSet());
  }

  /**
   * A whole card.
   *
   * @throws FabricException with {@link ErrorCode#EINVAL} if there is no such card
   */
  public static BusySet full(int card) {
    BitSet all = new BitSet();
    all.set(0, MAX_THREADS);
    return new BusySet(card, all);
  }

  /**
   * The threads of a card whose bits are set.
   *
   * @throws FabricException with {@link ErrorCode#EINVAL} if the card or a thread is out of range
   */
  public static BusySet of(int card, Bitmask threads) {
    return new BusySet(card, BitSet.valueOf(threads.toBytes()));
  }

  /**
   * Reads what {@link #toString()} gives: {@code 3} for all of card 3, {@code 3:0-7,16} for some of
   * it.
   *
   * @throws FabricException with {@link ErrorCode#EINVAL} if the text is no busy set
   */
  public static BusySet parse(String text) {
    Matcher parts = Pattern.compile("(\\d{1,9})(?::(.*))?").matcher(text.strip());
    if (!parts.matches()) {
      throw invalid(
          "\"" + Text.shown(text) + "\" is no busy set: write CARD or CARD:THREADS, as in 0:2-5");
    }
    int card = Integer.parseInt(parts.group(1));
    String threads = parts.group(2);
    if (threads == null) {
      return full(card);
    }
    try {
      return threads.isEmpty()
          ? empty(card)
          : new BusySet(card, Ranges.parse(threads, MAX_THREADS));
    } catch (IllegalArgumentException e) {
      throw invalid(String.valueOf(e.getMessage()));
    }
  }

  /** The card's number. */
  public int card() {
    return card;
  }

  /** Whether it has no thread. */
  public boolean isEmpty() {
    return threads.isEmpty();
  }

  /** Whether it is the whole card. */
  public boolean isFull() {
    return threads.cardinality() == MAX_THREADS;
  }

  /** The threads, in a new mask of {@link #MAX_THREADS} bits. */
  public Bitmask threads() {
    return Bitmask.fromBytes(
        MAX_THREADS, Arrays.copyOf(threads.toByteArray(), MAX_THREADS / Byte.SIZE));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof BusySet that && card == that.card && threads.equals(that.threads);
  }

  @Override
  public int hashCode() {
    return 31 * card + threads.hashCode();
  }

  @Override
  public String toString() {
    return isFull() ? Integer.toString(card) : card + ":" + Ranges.format(threads);
  }

  IntStream threadNumbers() {
    return threads.stream();
  }

  boolean overlaps(BusySet other) {
    return card == other.card && threads.intersects(other.threads);
  }

  BusySet without(BusySet other) {
    if (!overlaps(other)) {
      return this;
    }
    BusySet rest = new BusySet(card, threads);
    rest.threads.andNot(other.threads);
    return rest;
  }

  String describe() {
    return isFull()
        ? "card " + card
        : (threads.cardinality() == 1 ? "thread " : "threads ")
            + Ranges.format(threads)
            + " of card "
            + card;
  }

  static FabricException invalid(String message) {
    return new FabricException(ErrorCode.EINVAL, message);
  }
}
