package io.jfabric.testkit.check;

import io.jfabric.Address;
import io.jfabric.core.observe.MessageView;
import io.jfabric.core.observe.OperationView;
import io.jfabric.core.observe.Policy;
import io.jfabric.internal.Verb;
import io.jfabric.sim.FaultScript;
import io.jfabric.sim.observe.Interference;
import io.jfabric.sim.observe.TransferKind;
import io.jfabric.sim.tools.Tooling;
import io.jfabric.tools.watch.Listener;
import io.jfabric.tools.watch.Post;
import io.jfabric.tools.watch.Site;
import io.jfabric.tools.watch.Words;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Every way in which one run is disturbed. A disturbance is a function of the seed and of its place
 * among those of its own ranks, so it stays much the same when others are left out.
 */
final class Schedule implements Interference, Listener {
  private static final long MIN_SCALE_NANOS = 2_000;
  private static final int JITTER_DOUBLINGS = 7;
  private static final int HOSTILE_DOUBLINGS = 11;
  private static final int STRAGGLER_SCALES = 8;
  private static final long MIN_LATENESS_NANOS = 1_000_000;
  private static final int MAX_REFUSALS_IN_A_ROW = 2;

  private enum Kind {
    UNBUFFERED,
    FAULT,
    MATCH,
    REFUSAL,
    DELAY,
    WITHHELD
  }

  private record Series(Kind kind, int detail, int from, int to) {}

  /** Names a disturbance across runs. */
  record Choice(Series series, long number) {
    /** Whether it is of a kind that strikes at any transfer, match or post. */
    boolean isRecurring() {
      return series.kind == Kind.DELAY || series.kind == Kind.MATCH || series.kind == Kind.REFUSAL;
    }
  }

  private record Route(int from, int to, boolean isAccess) {}

  private final long seed;
  private final Weather weather;
  private final Predicate<Choice> allowed;
  private final boolean records;
  private final Supplier<Site> here;
  private final long scaleNanos;
  private final Map<Series, Long> counts = new HashMap<>();
  private final Map<Choice, Supplier<String>> made = new LinkedHashMap<>();
  private final Map<Route, Post> latestPosts = new HashMap<>();

  /**
   * Draws a schedule.
   *
   * @param allowed if present, only these disturbances strike, and those that do are recorded
   */
  Schedule(long seed, Weather weather, @Nullable Predicate<Choice> allowed, Supplier<Site> here) {
    this.seed = new SplittableRandom(seed).nextLong();
    this.weather = weather;
    this.allowed = allowed == null ? _ -> true : allowed;
    this.records = allowed != null;
    this.here = here;
    int doublings = weather == Weather.HOSTILE ? HOSTILE_DOUBLINGS : JITTER_DOUBLINGS;
    scaleNanos = MIN_SCALE_NANOS << new SplittableRandom(this.seed).nextInt(doublings);
  }

  /** The disturbances that struck, in order, each with its description. */
  synchronized Map<Choice, Supplier<String>> made() {
    return new LinkedHashMap<>(made);
  }

  synchronized FaultScript filter(FaultScript script) {
    return FaultScript.of(
        script.steps().stream()
            .filter(step -> make(next(Kind.FAULT, 0, 0, 0), () -> "the fault \"" + step + "\""))
            .toList());
  }

  @Override
  public synchronized void posted(Post post, OperationView view) {
    if (records && post.verb != Verb.RECEIVE) {
      latestPosts.put(new Route(post.rank, post.peer, post.verb != Verb.SEND), post);
    }
  }

  @Override
  public synchronized long delayNanos(long index, TransferKind kind, int fromRank, int toRank) {
    Choice choice = next(Kind.DELAY, kind.ordinal(), fromRank, toRank);
    SplittableRandom random = randomFor(choice);
    boolean isAccess =
        kind == TransferKind.PUT || kind == TransferKind.GET || kind == TransferKind.ATOMIC;
    int draw = random.nextInt(16);
    long nanos;
    if (isAccess && weather == Weather.HOSTILE) {
      // Long enough for a whole exchange of stragglers to overtake it.
      long late = MIN_LATENESS_NANOS + 4 * STRAGGLER_SCALES * scaleNanos;
      nanos = random.nextLong(late, 2 * late);
    } else if (draw < 8) {
      return 0;
    } else {
      nanos = random.nextLong(1, draw == 15 ? STRAGGLER_SCALES * scaleNanos : scaleNanos);
    }
    Post post = latestPosts.get(new Route(fromRank, toRank, isAccess));
    Supplier<String> words =
        () ->
            "%s from rank %s to rank %s is %s late%s"
                .formatted(
                    nameOf(kind),
                    fromRank,
                    toRank,
                    Words.time(nanos),
                    post == null ? "" : ", after " + post);
    return make(choice, words) ? nanos : 0;
  }

  @Nullable Policy policy(int rank) {
    return weather == Weather.HOSTILE ? new Hostility(rank) : null;
  }

  private static String nameOf(TransferKind kind) {
    return switch (kind) {
      case DATAGRAM -> "the first contact";
      case MESSAGE -> "a message";
      case MESSAGE_PULL -> "the fetching of a message";
      case PUT -> "a remote write";
      case GET -> "a remote read";
      case ATOMIC -> "an atomic";
    };
  }

  private Choice next(Kind kind, int detail, int from, int to) {
    Series series = new Series(kind, detail, from, to);
    return new Choice(series, counts.merge(series, 1L, Long::sum));
  }

  private SplittableRandom randomFor(Choice choice) {
    Series series = choice.series;
    long mixed = seed;
    for (long part :
        new long[] {series.kind.ordinal(), series.detail, series.from, series.to, choice.number}) {
      mixed = new SplittableRandom(mixed + part).nextLong();
    }
    return new SplittableRandom(mixed);
  }

  private boolean make(Choice choice, Supplier<String> words) {
    boolean strikes = allowed.test(choice);
    if (strikes && records) {
      made.putIfAbsent(choice, words);
    }
    return strikes;
  }

  private final class Hostility implements Policy {
    private static final Choice UNBUFFERED = new Choice(new Series(Kind.UNBUFFERED, 0, 0, 0), 0);

    private final int rank;
    private int refusals;

    Hostility(int rank) {
      this.rank = rank;
    }

    @Override
    public long eagerLimitBytes(long configuredBytes) {
      synchronized (Schedule.this) {
        return make(UNBUFFERED, () -> "sends are not buffered") ? -1 : configuredBytes;
      }
    }

    @Override
    public boolean withholdsReceives() {
      synchronized (Schedule.this) {
        return make(
            new Choice(new Series(Kind.WITHHELD, 0, 0, 0), 0),
            () ->
                "the buffer of a non-blocking receive holds garbage until its request is complete");
      }
    }

    @Override
    public int chooseMatch(List<? extends MessageView> candidates) {
      synchronized (Schedule.this) {
        Choice choice = next(Kind.MATCH, 0, rank, rank);
        int index = randomFor(choice).nextInt(candidates.size());
        Address sender = candidates.get(index).sender();
        Site site = records ? here.get() : Site.UNKNOWN;
        Supplier<String> words =
            () ->
                "rank %s's wildcard receive at %s takes rank %s's message, though another came first"
                    .formatted(rank, site, Tooling.rankOf(sender));
        return index != 0 && make(choice, words) ? index : 0;
      }
    }

    @Override
    public boolean refusesPost() {
      synchronized (Schedule.this) {
        Choice choice = next(Kind.REFUSAL, 0, rank, rank);
        boolean refuses = refusals < MAX_REFUSALS_IN_A_ROW && randomFor(choice).nextInt(8) == 0;
        Site site = refuses && records ? here.get() : Site.UNKNOWN;
        refuses =
            refuses && make(choice, () -> "rank " + rank + " finds its queue full at " + site);
        refusals = refuses ? refusals + 1 : 0;
        return refuses;
      }
    }
  }
}
