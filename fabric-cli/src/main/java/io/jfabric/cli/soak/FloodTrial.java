package io.jfabric.cli.soak;

import io.jfabric.Completion;
import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.InPlaceCompletion;
import io.jfabric.Peer;
import io.jfabric.QueueingEndpoint;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Floods a receiver through {@link QueueingEndpoint}, often past its memory for unexpected
 * messages. The receiver takes the last message first, which must not starve behind the others.
 */
final class FloodTrial {
  /** Fewer than the rendezvous requests that a link may always have unmatched. */
  private static final int MESSAGES = 100;

  private static final int MAX_BYTES = 4096;

  private final Soak.Options options;
  private final Pulse pulse;
  private final Dice dice;
  private final Setup setup;
  private final EndpointPair pair;

  FloodTrial(long seed, Soak.Options options, Pulse pulse) {
    this.options = options;
    this.pulse = pulse;
    dice = new Dice(Long.reverse(seed));
    setup = new Setup(dice.fork(), options);
    pair =
        new EndpointPair(
            options,
            pulse,
            options.simulated() ? new Weather(seed, dice.fork(), options, new Tally()) : null);
  }

  /** Throws a {@link Violation} with the whole report. */
  void run(UnaryOperator<Fabric> decorate) {
    try (pair) {
      Hints hints = setup.hints(options.provider());
      flood(pair.open(true, hints, null, decorate), pair.open(false, hints, null, decorate));
    }
  }

  private void flood(EndpointPair.Side sender, EndpointPair.Side receiver) {
    String subject = "a flood with " + setup + pair;
    Runnable pass =
        () -> {
          sender.domain().progress();
          receiver.domain().progress();
        };
    Peer peer = sender.peers().insert(receiver.endpoint().address());
    MemorySegment noise = MemorySegment.ofArray(Noise.BYTES);
    int bytes = 1 + dice.below(MAX_BYTES);
    List<InPlaceCompletion> sends = new ArrayList<>();
    for (int i = 0; i < MESSAGES; i++) {
      sends.add(InPlaceCompletion.create());
      sender.endpoint().queueing().sendTagged(noise, i, bytes, peer, tagOf(i), i, sends.getLast());
    }
    MemorySegment buffer = MemorySegment.ofArray(new byte[bytes]);
    InPlaceCompletion receive = InPlaceCompletion.create();
    for (int turn = 0; turn < MESSAGES; turn++) {
      int due = (turn + MESSAGES - 1) % MESSAGES;
      receiver
          .endpoint()
          .queueing()
          .receiveTagged(buffer, 0, bytes, Peer.ANY, tagOf(due), 0, receive);
      pair.until(receive::isDone, pass, subject);
      pulse.beat();
      Violation.check(
          !receive.failed()
              && receive.data() == due
              && buffer.mismatch(noise.asSlice(due, bytes)) < 0,
          subject,
          "message " + due + " was due, but it got other bytes or: " + receive);
    }
    pair.until(() -> sends.stream().allMatch(InPlaceCompletion::isDone), pass, subject);
    Violation.check(sends.stream().noneMatch(Completion::failed), subject, "a send failed");
  }

  private static long tagOf(int message) {
    return message == MESSAGES - 1 ? 2 : 1;
  }
}
