package io.jfabric.cli.soak;

import static io.jfabric.cli.soak.Violation.check;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import io.jfabric.Access;
import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.Completion;
import io.jfabric.CompletionQueue;
import io.jfabric.Fabric;
import io.jfabric.MemoryRegion;
import io.jfabric.Operation;
import io.jfabric.Ordering;
import io.jfabric.Peer;
import io.jfabric.cli.soak.Chain.Step;
import io.jfabric.cli.soak.Chain.Verb;
import io.jfabric.cli.soak.EndpointPair.Side;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Runs {@link Chain}s between two endpoints that have asked for a random set of orders. The kinds
 * of region and source decide whether bytes go by a mapping, by the NIC or in frames.
 */
final class OrderingTrial {
  private static final int CHAINS = 12;

  private final Soak.Options options;
  private final Pulse pulse;
  private final Dice dice;
  private final Setup setup;
  private final Tally tally = new Tally();
  private final EndpointPair pair;
  private final Set<Ordering> promised = EnumSet.noneOf(Ordering.class);

  private final Map<Step, MemorySegment> results = new HashMap<>();
  private final Completion entry = Completion.create();
  private int awaitedEntries;
  private boolean receiveOwed;

  OrderingTrial(long seed, Soak.Options options, Pulse pulse) {
    this.options = options;
    this.pulse = pulse;
    dice = new Dice(~seed);
    setup = new Setup(dice.fork(), options);
    pair =
        new EndpointPair(
            options,
            pulse,
            options.simulated() ? new Weather(seed, dice.fork(), options, tally) : null);
    int odds = dice.oneOf(0, 4, 2, 2, 1);
    for (Ordering order : Ordering.values()) {
      if (dice.oneIn(odds)) {
        promised.add(order);
      }
    }
  }

  /**
   * @param decorate stands between the soak and each fabric
   * @throws Violation with the whole report
   */
  Tally run(UnaryOperator<Fabric> decorate) {
    try {
      Side initiator = open(true, decorate);
      Side target = open(false, decorate);
      int windowBytes = dice.oneOf(8 << 10, 72 << 10, 300 << 10);
      List<MemoryRegion> windows = regions(target, windowBytes);
      List<MemoryRegion> sources = regions(initiator, windowBytes + Noise.STARTS);
      for (MemoryRegion source : sources) {
        MemorySegment noise = source.segment();
        MemorySegment.copy(Noise.BYTES, 0, noise, JAVA_BYTE, 0, (int) noise.byteSize());
      }
      pair.closeFirst(initiator.endpoint()::close);
      pair.closeFirst(target.endpoint()::close);
      for (int done = 0; done < CHAINS; done++) {
        MemoryRegion window = dice.oneOf(windows);
        Chain chain =
            new Chain(dice, promised, window.segment().toArray(JAVA_BYTE), setup.eagerBytes);
        run(chain, initiator, dice.oneOf(sources).segment(), target, window);
        tally.add(Tally.Item.ORDERED_CHAINS, 1);
      }
      return tally;
    } catch (Violation e) {
      throw new Violation(
          e.getMessage()
              + "\nwith the orders "
              + promised
              + pair
              + ", eager limit "
              + setup.eagerBytes);
    } finally {
      pair.close();
    }
  }

  private Side open(boolean first, UnaryOperator<Fabric> decorate) {
    return pair.open(
        first,
        setup.hints(options.provider(), promised),
        dice.oneIn(2) ? setup.level : null,
        decorate);
  }

  /** One that the peer may map, and one in ordinary memory. */
  private List<MemoryRegion> regions(Side side, int bytes) {
    MemorySegment ordinary = Slabs.make(dice.oneOf(Slabs.Kind.ORDINARY), bytes, Arena.ofAuto());
    List<MemoryRegion> regions =
        List.of(
            side.domain().allocate(bytes, Access.values()),
            side.domain().register(ordinary.asSlice(0, bytes), Access.values()));
    regions.forEach(region -> pair.closeFirst(region::close));
    return regions;
  }

  private void run(
      Chain chain, Side initiator, MemorySegment noise, Side target, MemoryRegion window) {
    Runnable pollInitiator = () -> poll(initiator, chain, window);
    Runnable pollBoth =
        () -> {
          pollInitiator.run();
          poll(target, chain, window);
        };
    for (Step step : chain.steps) {
      if (step.verb.sends() && !step.receivedLate) {
        post(target, receive(chain, step, window), pollBoth, chain);
      }
      receiveOwed |= step.receivedLate;
    }
    Peer peer = initiator.peers().insert(target.endpoint().address());
    ArrayDeque<Step> unposted = new ArrayDeque<>(chain.steps);
    Runnable postSome =
        () -> {
          while (!unposted.isEmpty()
              && initiator
                  .endpoint()
                  .tryPost(describe(chain, unposted.element(), peer, noise, window.key()))) {
            unposted.remove();
            awaitedEntries++;
          }
          pollInitiator.run();
        };
    if (!dice.oneIn(4)) {
      pair.repeat(postSome);
    }
    Runnable pass =
        () -> {
          postSome.run();
          poll(target, chain, window);
        };
    for (Step step : chain.steps) {
      if (step.receivedLate) {
        pair.repeat(pass);
        post(target, receive(chain, step, window), pass, chain);
        receiveOwed = false;
      }
    }
    pair.until(() -> unposted.isEmpty() && awaitedEntries == 0, pass, chain);
    checkWindow(chain, window, "in the end");
  }

  private static Operation receive(Chain chain, Step send, MemoryRegion window) {
    return Operation.create()
        .receive(Peer.ANY)
        .tag(chain.steps.indexOf(send))
        .buffer(window.segment(), send.offset, send.bytes);
  }

  private Operation describe(Chain chain, Step step, Peer peer, MemorySegment noise, long key) {
    Operation operation = Operation.create();
    switch (step.verb) {
      case SEND, EMPTY_SEND -> operation.send(peer).tag(chain.steps.indexOf(step));
      case WRITE -> operation.write(peer, key, step.offset);
      case READ -> operation.read(peer, key, step.offset).buffer(resultOf(step));
      case XOR, FETCH_XOR ->
          operation.atomic(peer, key, step.offset, AtomicOperator.BITWISE_XOR, AtomicType.INT64);
    }
    if (step.verb != Verb.READ) {
      operation.buffer(noise, step.noiseStart, step.bytes);
    }
    if (step.verb == Verb.FETCH_XOR) {
      operation.result(resultOf(step));
    }
    if (step.level != null) {
      operation.level(step.level);
    }
    return (step.fence ? operation.fence() : operation).context(step);
  }

  private MemorySegment resultOf(Step step) {
    return results.computeIfAbsent(step, _ -> MemorySegment.ofArray(new byte[step.bytes]));
  }

  private void poll(Side side, Chain chain, MemoryRegion window) {
    for (CompletionQueue.Result result = side.queue().read(entry);
        result != CompletionQueue.Result.EMPTY;
        result = side.queue().read(entry)) {
      if (result == CompletionQueue.Result.ERROR_AVAILABLE) {
        throw new Violation(chain + ": " + side.queue().readError(entry));
      }
      awaitedEntries--;
      pulse.beat();
      if (entry.context() instanceof Step step) {
        onCompleted(chain, step, window);
      }
    }
  }

  private void onCompleted(Chain chain, Step step, MemoryRegion window) {
    if (step.verb.reads()) {
      long at = requireNonNull(results.remove(step)).mismatch(MemorySegment.ofArray(step.expected));
      if (at >= 0) {
        throw new Violation(chain + ": the " + step + " was out of order, at its byte " + at);
      }
    }
    if (chain.isCompleteWith(step)) {
      check(!receiveOwed, chain, "its last step completed before an earlier send was matched");
      checkWindow(chain, window, "at its last step's completion");
      // The owner may now reuse the window, which shows a read that has yet to take its bytes.
      System.arraycopy(Noise.BYTES, dice.below(Noise.STARTS), chain.image, 0, chain.image.length);
      window.segment().copyFrom(MemorySegment.ofArray(chain.image));
    }
  }

  private static void checkWindow(Chain chain, MemoryRegion window, String occasion) {
    long at = window.segment().mismatch(MemorySegment.ofArray(chain.image));
    if (at >= 0) {
      throw new Violation(chain + ": it was out of order, at byte " + at + " " + occasion);
    }
  }

  private void post(Side side, Operation operation, Runnable pass, Chain chain) {
    pair.until(() -> side.endpoint().tryPost(operation), pass, chain);
    awaitedEntries++;
  }
}
