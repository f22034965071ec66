package io.jfabric.reserve;

import static java.util.Objects.requireNonNull;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.log.Loggers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Who may keep which hardware threads busy, after Intel's ORSL. The owner of a reservation is its
 * tag: the same tag may reserve a thread again, from any process, and must release it as often.
 * What a process reserved is freed when that process ends.
 *
 * <p>A call that fails throws {@link FabricException} and changes nothing. Every call gives {@link
 * ErrorCode#EINVAL} for a tag that is too long or a card that is named twice, and every reservation
 * {@link ErrorCode#EAGAIN} past {@link #MAX_DEPTH}. Thread-safe.
 */
public final class Reservations {
  /** The most characters in a tag. */
  public static final int MAX_TAG_LENGTH = 128;

  /** How many times one tag may hold one thread. */
  public static final int MAX_DEPTH = 255;

  static final String DIRECTORY_VARIABLE = "FABRIC_RESERVATIONS_DIRECTORY";

  private static final Duration RETRY = Duration.ofMillis(50);
  private static final Duration STALL = Duration.ofSeconds(30);

  private final Ledger ledger;

  /** The unit in which {@link #reservePartial} gives way. */
  public enum Granularity {
    /** Takes each busy set whole, or nothing of it. */
    CARD,
    /** Takes every thread that is free. */
    THREAD
  }

  private Reservations(Path directory) {
    this.ledger = new Ledger(directory);
  }

  /**
   * This host's reservations, kept in {@code FABRIC_RESERVATIONS_DIRECTORY} or else under {@code
   * /tmp}.
   */
  public static Reservations ofHost() {
    String named = System.getenv(DIRECTORY_VARIABLE);
    // Not the temporary folder, which may differ from one user or job to the next.
    return in(Path.of(named == null || named.isBlank() ? "/tmp/jfabric-reservations" : named));
  }

  /** The reservations kept in a folder, which is made when needed and removed when it is empty. */
  public static Reservations in(Path directory) {
    return new Reservations(directory);
  }

  /**
   * Waits until all the sets are free at once, and takes them. It holds nothing while it waits, so
   * requests cannot deadlock, whatever their order.
   */
  public void reserve(String tag, List<BusySet> sets) throws InterruptedException {
    List<BusySet> wanted = checked(tag, sets);
    long retries = 0;
    for (var obstacle = takeAll(tag, wanted);
        obstacle.isPresent();
        obstacle = takeAll(tag, wanted)) {
      if (++retries == STALL.dividedBy(RETRY)) {
        Loggers.of(Reservations.class)
            .warn("\"{}\" is still waiting for its reservation: {}", tag, obstacle.get());
      }
      Thread.sleep(RETRY);
    }
  }

  /**
   * Takes all the sets without waiting, or else nothing.
   *
   * @param tag the owner
   * @throws FabricException with {@link ErrorCode#EBUSY} if another tag holds any of their threads
   */
  public void tryReserve(String tag, List<BusySet> sets) {
    Optional<Holding> obstacle = takeAll(tag, checked(tag, sets));
    if (obstacle.isPresent()) {
      throw busy(tag, obstacle.get());
    }
  }

  /**
   * Takes what is free of the sets, and gives {@link ErrorCode#EBUSY} only if that is nothing.
   *
   * @return what it took of each set, in their order; {@link #release} takes the list as it is
   */
  public List<BusySet> reservePartial(String tag, List<BusySet> sets, Granularity granularity) {
    List<BusySet> wanted = checked(tag, sets);
    requireNonNull(granularity, "granularity");
    return ledger.update(
        table -> {
          List<BusySet> taken = new ArrayList<>();
          for (BusySet set : wanted) {
            BusySet free = table.freePart(tag, set);
            taken.add(
                granularity == Granularity.THREAD || free.equals(set)
                    ? free
                    : BusySet.empty(set.card()));
          }
          Optional<Holding> obstacle = table.obstacle(tag, wanted);
          if (obstacle.isPresent() && taken.stream().allMatch(BusySet::isEmpty)) {
            throw busy(tag, obstacle.get());
          }
          taken.forEach(set -> table.add(tag, set));
          return List.copyOf(taken);
        });
  }

  /**
   * Gives the sets back once.
   *
   * @param tag the owner
   * @throws FabricException with {@link ErrorCode#EPERM} if the tag does not hold all of them
   */
  public void release(String tag, List<BusySet> sets) {
    List<BusySet> given = checked(tag, sets);
    ledger.update(
        table -> {
          given.forEach(set -> table.remove(tag, set));
          return given;
        });
  }

  /** Who holds what, oldest first. */
  public List<Holding> holdings() {
    return ledger.update(Table::holdings);
  }

  private Optional<Holding> takeAll(String tag, List<BusySet> sets) {
    return ledger.update(
        table -> {
          Optional<Holding> obstacle = table.obstacle(tag, sets);
          if (obstacle.isEmpty()) {
            sets.forEach(set -> table.add(tag, set));
          }
          return obstacle;
        });
  }

  private static List<BusySet> checked(String tag, List<BusySet> sets) {
    int length = requireNonNull(tag, "tag").codePointCount(0, tag.length());
    if (length > MAX_TAG_LENGTH) {
      throw BusySet.invalid(
          "a tag has at most " + MAX_TAG_LENGTH + " characters, but this one has " + length);
    }
    if (!StandardCharsets.UTF_8.newEncoder().canEncode(tag)) {
      throw BusySet.invalid("the tag \"" + tag + "\" has half of a surrogate pair");
    }
    List<BusySet> copy = List.copyOf(sets);
    Set<Integer> cards = new HashSet<>();
    for (BusySet set : copy) {
      if (!cards.add(set.card())) {
        throw BusySet.invalid(
            "card " + set.card() + " is named twice: put its threads in one busy set");
      }
    }
    return copy;
  }

  private static FabricException busy(String tag, Holding obstacle) {
    return new FabricException(ErrorCode.EBUSY, "cannot reserve for \"" + tag + "\": " + obstacle);
  }
}
