package io.jfabric.cli.soak;

import io.jfabric.AtomicForm;
import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.CompletionLevel;
import io.jfabric.ProviderInfo;
import io.jfabric.cli.soak.Transmit.Verb;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Draws one station's transmits for a round, and applies them to the models of the regions. */
final class Planner {
  /** Deferred operations hold slots, so a group must be smaller than the fewest slots. */
  private static final int MAX_TRIGGERED_GROUP = 3;

  private static final int MAX_ATOMIC_BYTES = 20 << 10;
  private static final List<AtomicType> INTEGERS =
      Stream.of(AtomicType.values()).filter(type -> !type.isFloating()).toList();
  private static final List<CompletionLevel> LEVELS = List.of(CompletionLevel.values());
  private static final List<AtomicOperator> OPERATORS =
      List.of(
          AtomicOperator.SUM,
          AtomicOperator.PRODUCT,
          AtomicOperator.MIN,
          AtomicOperator.MAX,
          AtomicOperator.BITWISE_OR,
          AtomicOperator.BITWISE_AND,
          AtomicOperator.BITWISE_XOR,
          AtomicOperator.READ,
          AtomicOperator.WRITE,
          AtomicOperator.SWAP_IF_EQUAL,
          AtomicOperator.SWAP_IF_NOT_EQUAL,
          AtomicOperator.MASKED_SWAP);

  /**
   * What goes to one peer. Accesses move forward through the window and so never overlap, until one
   * starts a new pass, which a fence or the promised orders keep apart from the last.
   */
  private static final class Route {
    final List<Transmit> transmits = new ArrayList<>();
    int cursor;
    int pass;
    @Nullable Transmit lastWrite;
  }

  /** In the order in which they must take effect. */
  final List<Transmit> planned = new ArrayList<>();

  private final Station station;
  private final Setup setup;
  private final Dice dice;
  private final ProviderInfo limits;
  private final List<Route> routes;
  private long gateCount;
  private long certainSends;

  Planner(Station station, Dice dice, ProviderInfo limits) {
    this.station = station;
    this.dice = dice;
    this.limits = limits;
    setup = station.setup;
    routes = Stream.generate(Route::new).limit(setup.endpoints).toList();
  }

  List<Transmit> plannedFor(Station target) {
    return routes.get(target.index).transmits;
  }

  boolean isLastOnItsRange(Transmit access) {
    return access.windowPass == routes.get(access.to.index).pass;
  }

  /** Returns the transmits in the order of posting, which differs where they are triggered. */
  List<Transmit> plan(Round round, List<Station> stations, long sendsSoFar) {
    planned.clear();
    certainSends = sendsSoFar;
    for (Route route : routes) {
      route.transmits.clear();
      route.cursor = dice.below(setup.windowBytes);
      route.lastWrite = null;
    }
    List<Transmit> posts = new ArrayList<>(round.transmitsEach + MAX_TRIGGERED_GROUP);
    Station target = dice.oneOf(stations);
    while (posts.size() < round.transmitsEach) {
      if (round.hotSpot >= 0) {
        target = stations.get(round.hotSpot);
      } else if (dice.oneIn(round.runLength)) {
        target = dice.oneOf(stations);
      }
      if (dice.oneIn(round.triggerOdds)) {
        planTriggered(round, target, posts);
      } else {
        posts.add(draw(round, target, false));
      }
    }
    posts.getLast().more = false;
    return posts;
  }

  /** A group is posted backwards with falling thresholds, or forwards with equal ones. */
  private void planTriggered(Round round, Station target, List<Transmit> posts) {
    int size = 1 + dice.below(MAX_TRIGGERED_GROUP);
    boolean backwards = dice.oneIn(2);
    int first = posts.size();
    for (int member = 1; member <= size; member++) {
      Transmit transmit = draw(round, target, true);
      transmit.gateThreshold = gateCount + (backwards ? member : size);
      posts.add(backwards ? first : posts.size(), transmit);
    }
    gateCount += size;
    posts.getLast().opensGateBy = size;
  }

  private Transmit draw(Round round, Station target, boolean gated) {
    Route route = routes.get(target.index);
    boolean doomed = round.dooms(station.index, target.index);
    Verb verb = dice.oneIn(round.accessOdds) ? accessVerb() : Verb.SEND;
    Transmit transmit = new Transmit(verb, station, target, planned.size());
    transmit.bytes = round.size(dice);
    transmit.noiseStart = dice.below(Noise.STARTS);
    transmit.fence = dice.oneIn(round.fenceOdds);
    boolean embellished = dice.oneIn(round.generalFormOdds);
    if (verb == Verb.SEND) {
      drawSend(transmit, round, route, embellished);
    } else {
      drawAccess(transmit, route, embellished);
    }
    boolean carriesData = verb != Verb.READ && verb != Verb.TICKET && !transmit.denied;
    // On a link that loses messages, only its data tells which one arrived.
    if (carriesData && transmit.hasSource() && (doomed || (embellished && dice.oneIn(2)))) {
      transmit.hasData = true;
      long highBits = dice.bits() >>> dice.oneOf(0, 31, 32, 63);
      transmit.data = (highBits & ~Transmit.INDEX_MASK) | transmit.index;
    }
    transmit.inject =
        !gated
            && transmit.hasSource()
            && transmit.bytes <= limits.maxInjectBytes()
            && dice.oneIn(round.injectOdds);
    transmit.general =
        embellished
            || gated
            || doomed
            || transmit.fence
            || verb == Verb.ATOMIC
            || verb == Verb.TICKET;
    if (embellished) {
      transmit.more = dice.oneIn(4);
      transmit.parts =
          verb != Verb.TICKET && dice.oneIn(3) ? 1 + dice.below(limits.maxBuffers()) : 1;
    }
    transmit.silent =
        transmit.general
            ? !doomed && !transmit.denied && dice.oneIn(8)
            : transmit.inject || setup.selective;
    transmit.toBeCancelled = verb == Verb.SEND && !transmit.silent && dice.oneIn(round.cancelOdds);
    if (verb == Verb.TICKET && !gated && !transmit.inject && round.victim < 0 && setup.counted) {
      transmit.sendsThreshold = dice.oneIn(2) ? certainSends : 0;
    }
    certainSends += verb == Verb.SEND && !transmit.toBeCancelled ? 1 : 0;
    planned.add(transmit);
    route.transmits.add(transmit);
    return transmit;
  }

  private Verb accessVerb() {
    return switch (dice.below(8)) {
      case 0, 1, 2 -> Verb.WRITE;
      case 3, 4 -> Verb.READ;
      case 5, 6 -> Verb.ATOMIC;
      default -> Verb.TICKET;
    };
  }

  private void drawSend(Transmit send, Round round, Route route, boolean embellished) {
    send.tagged = !dice.oneIn(round.untaggedOdds);
    send.tag = send.tagged ? round.tag(dice) : 0;
    send.level = embellished && dice.oneIn(3) ? dice.oneOf(LEVELS) : null;
    send.follows = send.fence || setup.ordered ? route.lastWrite : null;
  }

  private void drawAccess(Transmit access, Route route, boolean embellished) {
    RegionModel model = access.to.model;
    access.key = model.region.key();
    if (access.verb == Verb.TICKET) {
      access.bytes = Long.BYTES;
      return;
    }
    access.bytes = Math.min(access.bytes, setup.windowBytes);
    int alignment = 1;
    if (access.verb == Verb.ATOMIC) {
      access.operator = dice.oneOf(OPERATORS);
      access.type = dice.oneOf(INTEGERS);
      alignment = access.type.byteSize();
      int wantedBytes = dice.oneIn(2) ? 0 : Math.min(access.bytes, MAX_ATOMIC_BYTES);
      access.bytes = Math.max(alignment, wantedBytes & -alignment);
    } else if (embellished && access.bytes > 0 && dice.oneIn(32)) {
      deny(access, model);
      return;
    }
    place(access, route, alignment);
    switch (access.verb) {
      case READ -> access.expected = model.read(access.remoteOffset, access.bytes);
      case ATOMIC -> drawAtomic(access, model);
      default -> {
        model.write(access);
        route.lastWrite = access;
      }
    }
  }

  private void deny(Transmit access, RegionModel model) {
    access.denied = true;
    if (dice.oneIn(2)) {
      access.key = ~access.key;
    } else {
      access.remoteOffset = model.sizeBytes() - access.bytes + 1;
    }
  }

  private void place(Transmit access, Route route, int alignment) {
    int start = (route.cursor + alignment - 1) & -alignment;
    boolean fits = start + access.bytes <= setup.windowBytes;
    if (!fits || access.fence || (setup.ordered && dice.oneIn(4))) {
      int latest = Math.min(start, setup.windowBytes - access.bytes);
      start = fits ? Math.max(0, latest - dice.below(2 * access.bytes + 1)) & -alignment : 0;
      access.fence |= !setup.ordered;
      route.pass++;
    }
    access.windowPass = route.pass;
    access.remoteOffset = access.to.model.windowStart(station.index) + start;
    route.cursor = start + access.bytes;
  }

  private void drawAtomic(Transmit atomic, RegionModel model) {
    byte[] before = model.read(atomic.remoteOffset, atomic.bytes);
    if (AtomicForm.COMPARE.supports(atomic.operator, atomic.type)) {
      atomic.compare = before.clone();
      atomic.compare[dice.below(before.length)] ^= (byte) dice.below(2);
    }
    if (!AtomicForm.BASE.supports(atomic.operator, atomic.type) || dice.oneIn(2)) {
      atomic.expected = before;
    }
    model.update(atomic);
  }
}
