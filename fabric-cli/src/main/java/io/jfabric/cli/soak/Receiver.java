package io.jfabric.cli.soak;

import static io.jfabric.cli.soak.Violation.check;

import io.jfabric.Completion;
import io.jfabric.CompletionFlag;
import io.jfabric.Endpoint;
import io.jfabric.ErrorCode;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.cli.soak.Receive.Form;
import io.jfabric.cli.soak.Tally.Item;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Posts a station's receives and records their entries. Each is drawn for a planned message, but
 * wildcards take each other's, so receives for anything follow until all messages are in. Those
 * that are left over then are cancelled.
 */
final class Receiver {
  /** Idle steps after which a receiver that holds back gives in. */
  private static final int PATIENCE = 16;

  /** Of each kind. Both together must leave one of the fewest receive slots for a claim. */
  private static final int MAX_SWEEPERS = 7;

  final Count receives = new Count("receives");

  /** In the order of posting. */
  final List<Receive> posted = new ArrayList<>();

  private final Station station;
  private final Dice dice;
  private final Operation operation = Operation.create();
  private final AtomicInteger postsBegun = new AtomicInteger();
  private final ArrayDeque<Receive> claims = new ArrayDeque<>();

  // By kind: untagged, then tagged.
  private final AtomicIntegerArray cancelledSends = new AtomicIntegerArray(2);
  private final int[] untaken = new int[2];
  private final int[] sweepers = new int[2];
  private final int[] longestBytes = new int[2];

  private List<Transmit> inbox = List.of();
  private @Nullable Receive next;
  private int drawn;
  private int pending;
  private int oldestUncancelled;
  private int clock;
  private boolean holdingBack;

  Receiver(Station station, Dice dice) {
    this.station = station;
    this.dice = dice;
  }

  /** Must come before any station posts in the round. */
  void reset() {
    posted.clear();
    postsBegun.set(0);
    drawn = 0;
    oldestUncancelled = 0;
    clock = 0;
    for (int kind = 0; kind < 2; kind++) {
      cancelledSends.set(kind, 0);
      untaken[kind] = 0;
      longestBytes[kind] = 0;
    }
  }

  void begin(Round round, List<Transmit> messages) {
    inbox = messages;
    holdingBack = dice.oneIn(3);
    for (int at = 0; at < inbox.size(); at++) {
      Transmit message = inbox.get(at);
      int kind = kindOf(message.tagged);
      untaken[kind]++;
      longestBytes[kind] = Math.max(longestBytes[kind], message.bytes);
      Collections.swap(inbox, at, Math.max(0, at - dice.below(round.shuffleDistance)));
    }
  }

  /** Any thread may call. */
  int postsBegun() {
    return postsBegun.get();
  }

  /** Any thread may call. */
  void onSendCancelled(Transmit send) {
    cancelledSends.incrementAndGet(kindOf(send.tagged));
  }

  /** Returns how many posts and cancels were accepted. */
  int post(Round round, int idleSteps) {
    int done = 0;
    while (!claims.isEmpty() && station.endpoint.tryPost(describeClaim(claims.element()))) {
      claims.remove();
      done++;
    }
    if (hasAllMessages(round)) {
      next = null;
      while (cancelOldest(true)) {
        done++;
      }
      return done;
    }
    // News of a fault is slow, and some messages should still be unexpected when it comes.
    holdingBack &= round.victim >= 0 ? !round.fellIdle : idleSteps < PATIENCE;
    boolean refused = !claims.isEmpty();
    for (int budget = holdingBack ? 0 : 1 + dice.below(2 * round.burst);
        budget > 0 && !refused;
        budget--) {
      next = next != null ? next : draw(round);
      if (next == null) {
        break;
      }
      refused = !tryPost(next);
      if (!refused) {
        next = null;
        done++;
        if (dice.oneIn(round.cancelOdds)) {
          cancel(posted.get(Math.max(0, posted.size() - 1 - dice.below(8))));
        }
      }
    }
    // The slots may be full of receives whose messages went to others.
    return done + (refused && idleSteps > 0 && cancelOldest(false) ? 1 : 0);
  }

  boolean isDone(Round round) {
    return pending == 0 && hasAllMessages(round);
  }

  private boolean hasAllMessages(Round round) {
    return round.abandoned || (missing(0) <= 0 && missing(1) <= 0);
  }

  private int missing(int kind) {
    return untaken[kind] - cancelledSends.get(kind);
  }

  private boolean cancelOldest(boolean sweepersToo) {
    while (oldestUncancelled < posted.size()
        && (sweepersToo || !posted.get(oldestUncancelled).sweeps)) {
      if (cancel(posted.get(oldestUncancelled++))) {
        return true;
      }
    }
    return false;
  }

  private boolean cancel(Receive receive) {
    if (receive.ended || receive.cancelledAt != 0 || !station.endpoint.cancel(receive)) {
      return false;
    }
    receive.cancelledAt = ++clock;
    return true;
  }

  private @Nullable Receive draw(Round round) {
    if (drawn < inbox.size()) {
      return drawFor(inbox.get(drawn++), round);
    }
    for (int kind = 0; kind < 2; kind++) {
      if (sweepers[kind] < Math.min(missing(kind), MAX_SWEEPERS)) {
        Buffer buffer = station.slabs.allocate(round.memory(dice), longestBytes[kind], 1);
        Receive sweeper = new Receive(station, Form.PLAIN, kind == 1, 0, -kind, null, buffer);
        sweeper.sweeps = true;
        return sweeper;
      }
    }
    return null;
  }

  private Receive drawFor(Transmit message, Round round) {
    Form form = Form.PLAIN;
    int bytes =
        dice.oneIn(round.exactFitOdds) ? message.bytes : longestBytes[kindOf(message.tagged)];
    if (dice.oneIn(round.multiReceiveOdds)) {
      form = Form.MULTI;
      bytes += station.setup.minMultiReceiveBytes + dice.below(2 * bytes + 1);
    } else if (dice.oneIn(round.peekOdds)) {
      form = dice.oneIn(2) ? Form.CLAIM : dice.oneIn(2) ? Form.PEEK : Form.DISCARD;
    } else if (dice.oneIn(round.truncationOdds)) {
      bytes = dice.oneIn(2) ? Math.max(0, message.bytes - 1) : dice.below(message.bytes + 1);
    }
    long ignore = 0;
    if (message.tagged && dice.oneIn(round.maskOdds)) {
      ignore = dice.oneIn(2) ? dice.bits() : dice.oneOf(1, 2, 0xFF, -1);
    }
    boolean general = form != Form.PLAIN || dice.oneIn(round.generalFormOdds);
    int parts = general && form != Form.MULTI && dice.oneIn(3) ? 1 + dice.below(16) : 1;
    Receive receive =
        new Receive(
            station,
            form,
            message.tagged,
            message.tag ^ (ignore & dice.bits()),
            ignore,
            dice.oneIn(round.anySourceOdds) ? null : message.from,
            station.slabs.allocate(round.memory(dice), bytes, parts));
    receive.general = general;
    return receive;
  }

  private boolean tryPost(Receive receive) {
    receive.index = posted.size();
    postsBegun.setRelease(receive.index + 1);
    Endpoint endpoint = station.endpoint;
    boolean accepted;
    if (receive.general) {
      accepted = endpoint.tryPost(describe(receive));
    } else if (receive.tagged) {
      accepted =
          endpoint.tryReceiveTagged(
              receive.buffer.whole(), sourceOf(receive), receive.tag, receive.ignore, receive);
    } else {
      accepted = endpoint.tryReceive(receive.buffer.whole(), sourceOf(receive), receive);
    }
    Tally tally = station.tally;
    if (!accepted) {
      tally.add(Item.PUSHED_BACK, 1);
      return false;
    }
    receive.postedAt = clock;
    posted.add(receive);
    pending++;
    sweepers[kindOf(receive.tagged)] += receive.sweeps ? 1 : 0;
    tally.add(Item.RECEIVES, 1);
    tally.count(Item.WILDCARDS, receive.source == null || receive.ignore != 0);
    tally.count(Item.MULTI_RECEIVES, receive.form == Form.MULTI);
    tally.count(Item.PEEKS, receive.form != Form.MULTI && receive.form != Form.PLAIN);
    return true;
  }

  private Peer sourceOf(Receive receive) {
    return receive.source == null ? Peer.ANY : station.peerOf(receive.source);
  }

  private Operation describeMatch(Receive receive) {
    operation.receive(sourceOf(receive)).context(receive);
    return receive.tagged ? operation.tag(receive.tag).ignore(receive.ignore) : operation;
  }

  private Operation describe(Receive receive) {
    describeMatch(receive);
    switch (receive.form) {
      case PLAIN -> receive.buffer.appendTo(operation);
      case MULTI -> receive.buffer.appendTo(operation.multiReceive());
      case PEEK -> operation.peek();
      case DISCARD -> operation.peek().discard();
      case CLAIM -> operation.peek().claim();
    }
    return operation;
  }

  private Operation describeClaim(Receive receive) {
    receive.buffer.appendTo(describeMatch(receive).claim());
    return operation;
  }

  void onEntry(Receive receive, Completion entry, Round round) {
    check(!receive.ended, receive, "it completed twice");
    ErrorCode error = entry.failed() ? entry.error() : null;
    boolean peeking = receive.form != Form.PLAIN && receive.form != Form.MULTI && !receive.claimed;
    if (entry.has(CompletionFlag.MULTI_RECEIVE)) {
      check(receive.form == Form.MULTI, receive, "it was released like a multi-receive buffer");
      endWithoutMessage(receive, entry, round);
    } else if (peeking) {
      onPeek(receive, entry, error);
    } else if (error == null || error == ErrorCode.ETRUNC) {
      onMessage(receive, entry, round);
    } else if (entry.has(CompletionFlag.REMOTE_DATA)) {
      onBrokenMessage(receive, entry, round);
    } else {
      check(receive.form != Form.MULTI, receive, "it failed without giving its buffer back");
      endWithoutMessage(receive, entry, round);
    }
  }

  private void onPeek(Receive peek, Completion entry, @Nullable ErrorCode error) {
    if (error != null) {
      if (error != ErrorCode.ENOMSG) {
        station.excuse(peek, entry, null);
      }
      end(peek);
      return;
    }
    if (peek.form == Form.CLAIM) {
      peek.claimed = true;
      claims.add(peek);
      return;
    }
    record(peek, entry, null, false);
    end(peek);
  }

  private void onMessage(Receive receive, Completion entry, Round round) {
    long offset = entry.offset();
    long length = entry.length();
    check(
        offset >= 0 && length >= 0 && offset + length <= receive.buffer.bytes,
        receive,
        "its entry reaches past its buffer");
    check(entry.failed() == entry.overflowLength() > 0, receive, "it misreports a truncation");
    check(
        entry.has(CompletionFlag.RECEIVE) && entry.has(CompletionFlag.TAGGED) == receive.tagged,
        receive,
        "its entry has the wrong flags");
    Receive.Arrival arrival =
        record(receive, entry, receive.buffer.take((int) offset, (int) length), false);
    if (arrival.hasData() && !round.dooms(arrival.sender().index, station.index)) {
      Transmit write = arrival.sender().transmitNamedBy(arrival.data(), station).follows;
      if (write != null) {
        station.model.checkLanded(write, "when a send that is ordered after it was received");
      }
    }
    station.tally.count(Item.TRUNCATED, entry.failed());
    receives.add(!entry.failed());
    if (receive.form != Form.MULTI) {
      end(receive);
    }
  }

  private void onBrokenMessage(Receive receive, Completion entry, Round round) {
    Station sender = record(receive, entry, null, true).sender();
    station.excuse(receive, entry, round.dooms(sender.index, station.index) ? sender : null);
    receives.add(false);
    if (receive.form != Form.MULTI) {
      end(receive);
    }
  }

  private void endWithoutMessage(Receive receive, Completion entry, Round round) {
    if (entry.failed()) {
      receive.error = entry.error();
      receives.add(false);
      if (receive.cancelledAt != 0 && receive.error == ErrorCode.ECANCELED) {
        station.tally.add(Item.CANCELLED, 1);
      } else {
        Station source = receive.source;
        boolean doomed = source != null && round.dooms(source.index, station.index);
        station.excuse(receive, entry, doomed ? source : null);
      }
    }
    end(receive);
  }

  private Receive.Arrival record(
      Receive receive, Completion entry, byte @Nullable [] bytes, boolean broken) {
    Receive.Arrival arrival =
        new Receive.Arrival(
            station.senderOf(receive, entry),
            entry.tag(),
            entry.has(CompletionFlag.REMOTE_DATA),
            entry.data(),
            entry.offset(),
            entry.length() + entry.overflowLength(),
            bytes,
            broken,
            ++clock);
    receive.arrivals.add(arrival);
    untaken[kindOf(receive.tagged)] -= receive.form == Form.PEEK ? 0 : 1;
    return arrival;
  }

  private void end(Receive receive) {
    receive.ended = true;
    pending--;
    sweepers[kindOf(receive.tagged)] -= receive.sweeps ? 1 : 0;
    for (Receive.Arrival arrival : receive.arrivals) {
      if (arrival.broken()) {
        receive.buffer.poison();
      }
    }
  }

  /** What the station still waits for. */
  Stream<String> describePending() {
    return Stream.concat(
        IntStream.of(0, 1)
            .filter(kind -> missing(kind) > 0)
            .mapToObj(
                kind ->
                    station
                        + " lacks "
                        + missing(kind)
                        + (kind == 1 ? " tagged" : " untagged")
                        + " messages"),
        posted.stream()
            .filter(receive -> !receive.ended)
            .map(receive -> "no completion for " + receive));
  }

  private static int kindOf(boolean tagged) {
    return tagged ? 1 : 0;
  }
}
