package io.jfabric.cli.soak;

import static io.jfabric.cli.soak.Violation.check;
import static io.jfabric.cli.soak.Violation.expect;
import static java.util.Objects.requireNonNull;

import io.jfabric.Completion;
import io.jfabric.CompletionFlag;
import io.jfabric.CompletionLevel;
import io.jfabric.Endpoint;
import io.jfabric.ErrorCode;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.cli.soak.Tally.Item;
import io.jfabric.cli.soak.Transmit.Verb;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/** Posts a station's planned transmits, and checks how each ends. */
final class Sender {
  private static final byte[] ONE =
      ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder()).putLong(1).array();

  final Count sends = new Count("sends");
  final Count accesses = new Count("reads and writes");

  private final Station station;
  private final Dice dice;
  private final Operation operation = Operation.create();
  private final List<Transmit> gated = new ArrayList<>();
  private final ArrayDeque<Transmit> toCancel = new ArrayDeque<>();
  private final BitSet targetsWithLosses = new BitSet();
  private List<Transmit> posts = List.of();
  private int posted;
  private int awaitedEntries;
  private int gateOwed;
  private long gateCount;
  private boolean prepared;

  Sender(Station station, Dice dice) {
    this.station = station;
    this.dice = dice;
  }

  void begin(List<Transmit> planned) {
    posts = planned;
    posted = 0;
  }

  /** Returns how many posts and cancels were accepted. */
  int post(Round round) {
    int done = 0;
    while (!toCancel.isEmpty() && dice.oneIn(2)) {
      cancel(toCancel.remove());
      done++;
    }
    for (int budget = 1 + dice.below(round.burst); budget > 0; budget--) {
      if (gateOwed > 0) {
        openGate();
      } else if (posted == posts.size() || !tryPostNext(round)) {
        break;
      }
      done++;
    }
    return done;
  }

  boolean isDone() {
    return posted == posts.size()
        && gateOwed == 0
        && awaitedEntries == 0
        && toCancel.isEmpty()
        && station.endpoint.statistics().pendingTransmits() == 0;
  }

  /** Whether the model no longer knows what this station's window at the target holds. */
  boolean lostAccessTo(Station target) {
    return station.dead || targetsWithLosses.get(target.index);
  }

  private void cancel(Transmit send) {
    send.cancelAccepted = station.endpoint.cancel(send);
    check(!(send.cancelAccepted && send.ended), send, "it was cancelled after its completion");
  }

  private boolean tryPostNext(Round round) {
    Transmit transmit = posts.get(posted);
    if (!prepared) {
      prepare(transmit, round);
      prepared = true;
    }
    if (round.victim >= 0) {
      transmit.errorsAtPost = station.endpoint.statistics().errors();
    }
    if (!(transmit.general ? tryGeneralForm(transmit) : tryShortForm(transmit))) {
      station.tally.add(Item.PUSHED_BACK, 1);
      return false;
    }
    prepared = false;
    posted++;
    awaitedEntries += transmit.silent ? 0 : 1;
    gateOwed = transmit.opensGateBy;
    if (transmit.inject) {
      poisonSources(transmit);
    }
    if (transmit.gateThreshold > 0) {
      gated.add(transmit);
    }
    if (transmit.toBeCancelled) {
      toCancel.add(transmit);
    }
    tally(transmit);
    return true;
  }

  private void prepare(Transmit transmit, Round round) {
    Slabs slabs = station.slabs;
    if (transmit.hasSource()) {
      transmit.source = slabs.allocate(round.memory(dice), transmit.bytes, transmit.parts);
    }
    if (transmit.compare != null) {
      transmit.compareBuffer = slabs.allocate(round.memory(dice), transmit.bytes, 1);
    }
    if (transmit.fetches()) {
      int parts = transmit.verb == Verb.READ ? transmit.parts : 1;
      transmit.result = slabs.allocate(round.memory(dice), transmit.bytes, parts);
    }
    if (transmit.gateThreshold == 0) {
      fillSources(transmit);
    }
  }

  /** Gated operations get their bytes only now, so one that started early has sent poison. */
  private void openGate() {
    gated.stream().filter(transmit -> !transmit.ended).forEach(Sender::fillSources);
    gated.clear();
    if (dice.oneIn(2)
        || !station.endpoint.tryPost(operation.addToCounter(station.gate, gateOwed))) {
      station.gate.add(gateOwed);
    }
    gateCount += gateOwed;
    gateOwed = 0;
  }

  private static void fillSources(Transmit transmit) {
    if (transmit.source != null) {
      boolean ticket = transmit.verb == Verb.TICKET;
      transmit.source.fill(ticket ? ONE : Noise.BYTES, ticket ? 0 : transmit.noiseStart);
    }
    if (transmit.compareBuffer != null) {
      transmit.compareBuffer.fill(requireNonNull(transmit.compare), 0);
    }
  }

  private static void poisonSources(Transmit transmit) {
    if (transmit.source != null) {
      transmit.source.poison();
      transmit.source = null;
    }
    if (transmit.compareBuffer != null) {
      transmit.compareBuffer.poison();
      transmit.compareBuffer = null;
    }
  }

  private boolean tryShortForm(Transmit transmit) {
    Endpoint endpoint = station.endpoint;
    Peer peer = station.peerOf(transmit.to);
    if (transmit.verb == Verb.READ) {
      MemorySegment result = requireNonNull(transmit.result).whole();
      return endpoint.tryRead(result, peer, transmit.key, transmit.remoteOffset, transmit);
    }
    MemorySegment source = requireNonNull(transmit.source).whole();
    if (dice.oneIn(8)) {
      source = source.asReadOnly();
    }
    if (transmit.verb == Verb.WRITE) {
      return transmit.inject
          ? endpoint.tryInjectWrite(source, peer, transmit.key, transmit.remoteOffset)
          : endpoint.tryWrite(source, peer, transmit.key, transmit.remoteOffset, transmit);
    }
    if (transmit.inject) {
      return transmit.tagged
          ? endpoint.tryInjectTagged(source, peer, transmit.tag)
          : endpoint.tryInject(source, peer);
    }
    return transmit.tagged
        ? endpoint.trySendTagged(source, peer, transmit.tag, transmit)
        : endpoint.trySend(source, peer, transmit);
  }

  private boolean tryGeneralForm(Transmit transmit) {
    describeVerb(transmit).context(transmit);
    if (transmit.tagged) {
      operation.tag(transmit.tag);
    }
    if (transmit.hasData) {
      operation.data(transmit.data);
    }
    if (transmit.level != null) {
      operation.level(transmit.level);
    }
    if (transmit.inject) {
      operation.inject();
    }
    if (transmit.more) {
      operation.more();
    }
    if (transmit.fence) {
      operation.fence();
    }
    if (transmit.silent) {
      operation.noCompletion();
    } else if (station.setup.selective) {
      operation.completion();
    }
    if (transmit.gateThreshold > 0) {
      operation.after(station.gate, transmit.gateThreshold);
    } else if (transmit.sendsThreshold > 0) {
      operation.after(sends.counter(), transmit.sendsThreshold);
    }
    return station.endpoint.tryPost(operation);
  }

  private Operation describeVerb(Transmit transmit) {
    Peer peer = station.peerOf(transmit.to);
    switch (transmit.verb) {
      case SEND -> operation.send(peer);
      case WRITE -> operation.write(peer, transmit.key, transmit.remoteOffset);
      case READ -> operation.read(peer, transmit.key, transmit.remoteOffset);
      case ATOMIC, TICKET ->
          operation.atomic(
              peer, transmit.key, transmit.remoteOffset, transmit.operator, transmit.type);
    }
    if (transmit.source != null) {
      transmit.source.appendTo(operation);
    }
    if (transmit.compareBuffer != null) {
      operation.compare(transmit.compareBuffer.whole());
    }
    if (transmit.result != null && transmit.verb == Verb.READ) {
      transmit.result.appendTo(operation);
    } else if (transmit.result != null) {
      operation.result(transmit.result.whole());
    }
    return operation;
  }

  void onEntry(Transmit transmit, Completion entry, Round round) {
    check(!transmit.ended, transmit, "it completed twice");
    boolean doomed = round.dooms(station.index, transmit.to.index);
    if (entry.failed()) {
      onFailure(transmit, entry, doomed);
    } else {
      onSuccess(transmit, entry, doomed);
    }
    awaitedEntries--;
    end(transmit);
  }

  private void onSuccess(Transmit transmit, Completion entry, boolean doomed) {
    check(!transmit.silent, transmit, "it has an entry that it did not ask for");
    check(!transmit.denied, transmit, "it succeeded with a wrong key or range");
    check(transmit.gateThreshold <= gateCount, transmit, "it completed before its trigger");
    if (transmit.sendsThreshold > 0) {
      check(
          sends.counter().read() >= transmit.sendsThreshold,
          transmit,
          "it completed before its trigger");
    }
    expect(transmit, "the length", entry.length(), transmit.bytes);
    CompletionFlag flag =
        transmit.verb == Verb.SEND
            ? CompletionFlag.SEND
            : transmit.fetches() ? CompletionFlag.READ : CompletionFlag.WRITE;
    check(entry.has(flag), transmit, "its entry is flagged as another verb's");
    if (transmit.verb == Verb.SEND && transmit.effectiveLevel() == CompletionLevel.MATCH) {
      transmit.receivesPostedAtEnd = transmit.to.receiver.postsBegun();
    } else if (!doomed && (transmit.verb == Verb.WRITE || transmit.verb == Verb.ATOMIC)) {
      transmit.to.model.checkLanded(transmit, "at its completion");
    }
  }

  private void onFailure(Transmit transmit, Completion entry, boolean doomed) {
    transmit.error = entry.error();
    if (transmit.cancelAccepted && transmit.error == ErrorCode.ECANCELED) {
      station.tally.add(Item.CANCELLED, 1);
      if (!doomed) {
        transmit.to.receiver.onSendCancelled(transmit);
      }
    } else if (transmit.denied && transmit.error == ErrorCode.EACCES) {
      station.tally.add(Item.DENIED, 1);
    } else {
      station.excuse(transmit, entry, doomed ? transmit.to : null);
      if (transmit.verb != Verb.SEND) {
        targetsWithLosses.set(transmit.to.index);
      }
    }
  }

  private void end(Transmit transmit) {
    transmit.ended = true;
    poisonSources(transmit);
    if (transmit.result != null && !(transmit.denied && transmit.error == ErrorCode.EACCES)) {
      transmit.fetched = transmit.result.take(0, transmit.bytes);
    }
    (transmit.verb == Verb.SEND ? sends : accesses).add(transmit.error == null);
  }

  /** Ends the transmits that report nothing, and checks what reads and atomics returned. */
  void finishRound() {
    for (Transmit transmit : posts) {
      if (!transmit.ended) {
        end(transmit);
      }
      if (transmit.expected != null && transmit.error == null && !lostAccessTo(transmit.to)) {
        int at = Arrays.mismatch(transmit.expected, requireNonNull(transmit.fetched));
        if (at >= 0) {
          throw new Violation(transmit + ": byte " + at + " of what it fetched is wrong");
        }
      }
    }
  }

  /** What the station still waits for. */
  Stream<String> describePending() {
    return Stream.concat(
        posts.stream()
            .limit(posted)
            .filter(transmit -> !transmit.ended && !transmit.silent)
            .map(transmit -> "no completion for " + transmit),
        posts.stream().skip(posted).limit(1).map(transmit -> "no room for " + transmit));
  }

  private void tally(Transmit transmit) {
    Tally tally = station.tally;
    tally.add(
        switch (transmit.verb) {
          case SEND -> Item.SENDS;
          case WRITE -> Item.WRITES;
          case READ -> Item.READS;
          case ATOMIC, TICKET -> Item.ATOMICS;
        },
        1);
    tally.add(Item.BYTES, transmit.bytes);
    tally.count(Item.TAGGED, transmit.tagged);
    tally.count(Item.INJECTS, transmit.inject);
    tally.count(Item.VECTORS, transmit.parts > 1);
    tally.count(Item.FENCES, transmit.fence);
    tally.count(Item.TRIGGERS, transmit.isTriggered());
    tally.count(
        Item.ABOVE_EAGER_LIMIT,
        transmit.verb == Verb.SEND && transmit.bytes > station.setup.eagerBytes);
  }
}
