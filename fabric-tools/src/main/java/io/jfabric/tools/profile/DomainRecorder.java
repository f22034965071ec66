package io.jfabric.tools.profile;

import io.jfabric.Address;
import io.jfabric.Endpoint;
import io.jfabric.ErrorCode;
import io.jfabric.Layer;
import io.jfabric.core.observe.MessageView;
import io.jfabric.core.observe.Observer;
import io.jfabric.core.observe.OperationView;
import io.jfabric.internal.Verb;
import io.jfabric.tools.profile.MessageEnd.Side;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Tells a rank's recorder of one domain's traffic and waits. The domain's lock guards its fields.
 * The sums of traffic take no other lock, so two domains of one rank may lose a count in a race.
 */
final class DomainRecorder implements Observer {
  /** A longer message may take a while between its match and its completion. */
  private static final long SHORT_BYTES = 4096;

  private static final int PEER_SLOTS = 16;
  private static final int MAX_ENDPOINTS = 4096;

  private record Posted(Sample sample, long nanos) {}

  private record Matched(PeerSums sender, long id, long nanos) {}

  private final RankRecorder recorder;
  private final RankLog log;
  private final @Nullable Address[] cachedAddresses = new Address[PEER_SLOTS];
  private final @Nullable PeerSums[] cachedPeers = new PeerSums[PEER_SLOTS];

  /** The operations of timed calls. */
  private final IdentityHashMap<OperationView, Posted> posted = new IdentityHashMap<>(2);

  /** The long messages that were matched during a wait. */
  private final IdentityHashMap<OperationView, Matched> arriving = new IdentityHashMap<>(2);

  private @Nullable Layer layer;
  private int waiters;

  // The latest match and completion during a wait, as plain fields so that nothing is allocated.
  private @Nullable OperationView filled;
  private int filledPeer;
  private long filledId;
  private long completions;
  private Reason reason = Reason.TRANSFER;
  private int peer;
  private boolean ofSend;
  private long messageId;
  private long matchNanos;

  DomainRecorder(RankRecorder recorder) {
    this.recorder = recorder;
    log = recorder.writer.log;
  }

  @Override
  public boolean isChecking() {
    return false;
  }

  @Override
  public void layer(Layer described) {
    layer = described;
  }

  @Override
  public void opened(Endpoint endpoint) {
    synchronized (recorder) {
      if (log.endpoints.size() < MAX_ENDPOINTS) {
        log.endpoints.add(endpoint.address().toString());
      }
    }
  }

  @Override
  public void posted(OperationView operation) {
    Strand own = recorder.strand();
    if (own.depth == 0 && layer == null) {
      recorder.enter(Callers.UNNAMED, operation.lengthBytes());
      follow(operation, own.sample);
      recorder.exit();
    } else {
      follow(operation, own.sample);
    }
  }

  private void follow(OperationView operation, @Nullable Sample sample) {
    if (sample != null && (sample.detailed || operation.verb() == Verb.RECEIVE)) {
      posted.put(operation, new Posted(sample, sample.detailed ? recorder.clock.getAsLong() : 0));
    }
  }

  @Override
  public void filling(OperationView receive, MessageView message) {
    long bytes = message.lengthBytes();
    PeerSums sender = peer(message.sender());
    sender.bytesIn += bytes;
    countSize(bytes);
    if (!posted.isEmpty()) {
      noteMatch(receive, message, sender);
    }
    if (waiters > 0 || recorder.simulated) {
      filledId = MessageEnd.idOf(message.sequence(), message.tag());
      filledPeer = sender.index;
      if (filled != receive) {
        filled = receive;
      }
      if (bytes > SHORT_BYTES || recorder.simulated) {
        arriving.put(receive, new Matched(sender, filledId, recorder.clock.getAsLong()));
      }
    }
  }

  private void noteMatch(OperationView receive, MessageView message, PeerSums sender) {
    Posted post = posted.get(receive);
    if (post == null) {
      return;
    }
    Sample sample = post.sample;
    long nowNanos = sample.detailed ? recorder.clock.getAsLong() : 0;
    // The call was counted with the room in its buffer.
    long unusedBytes =
        Math.min(sample.bytes, Math.max(0, receive.lengthBytes() - message.lengthBytes()));
    synchronized (recorder) {
      sample.bytes -= unusedBytes;
      if (sample.row != Span.NONE) {
        log.rows.get(sample.row).bytes -= unusedBytes;
      }
      if (sample.detailed) {
        long id = MessageEnd.idOf(message.sequence(), message.tag());
        log.timeline.add(
            new MessageEnd(
                Side.RECEIVE,
                sender.index,
                id,
                Span.NONE,
                message.lengthBytes(),
                nowNanos,
                nowNanos));
      }
    }
  }

  @Override
  public void completed(OperationView operation, @Nullable ErrorCode error) {
    Verb verb = operation.verb();
    if (verb != Verb.SEND && verb != Verb.RECEIVE && error == null) {
      countAccess(operation, verb);
    }
    if (!posted.isEmpty()) {
      Posted post = posted.remove(operation);
      if (post != null && error == null && verb != Verb.RECEIVE) {
        addTransmit(operation, verb, post);
      }
    }
    Matched match = arriving.isEmpty() ? null : arriving.remove(operation);
    if (waiters > 0 || recorder.simulated) {
      noteCause(operation, verb, match);
    }
    if (recorder.simulated) {
      Strand own = recorder.strand();
      if (own.pause != null) {
        recorder.endPause(own, cause(own.pause.end()));
      }
    }
  }

  @Override
  public void dropped(OperationView operation) {
    posted.remove(operation);
    arriving.remove(operation);
  }

  @Override
  public void blocked(String subject, @Nullable Object label) {
    Strand own = recorder.strand();
    waiters++;
    if (own.waitDepth == 0) {
      own.completionsBeforeWait = completions;
      own.waitIsCall = own.depth == 0;
      if (own.waitIsCall) {
        recorder.enter(Callers.UNNAMED, 0);
      }
    }
    recorder.beginWait(own, label != null ? label : subject.isEmpty() ? "a completion" : subject);
  }

  @Override
  public void unblocked() {
    Strand own = recorder.strand();
    waiters--;
    if (--own.waitDepth > 0) {
      return;
    }
    long nowNanos = recorder.clock.getAsLong();
    if (recorder.isWorthRecording(own, nowNanos)) {
      recorder.addWait(
          own, nowNanos, completions == own.completionsBeforeWait ? null : cause(nowNanos));
    }
    own.waitSinceNanos = Strand.NEVER;
    if (own.waitIsCall) {
      recorder.exit();
    }
  }

  private Span.Cause cause(long endNanos) {
    long readyNanos = matchNanos == Strand.NEVER ? endNanos : Math.min(matchNanos, endNanos);
    return new Span.Cause(reason, peer, ofSend, messageId, readyNanos);
  }

  private void noteCause(OperationView operation, Verb verb, @Nullable Matched match) {
    completions++;
    ofSend = verb == Verb.SEND;
    matchNanos = match == null ? Strand.NEVER : match.nanos;
    Reason why = ofSend ? Reason.LATE_RECEIVER : Reason.LATE_SENDER;
    if (match != null) {
      peer = match.sender.index;
      messageId = match.id;
    } else if (filled == operation) {
      peer = filledPeer;
      messageId = filledId;
    } else {
      Address address = operation.peerAddress();
      peer = address == null ? Span.NONE : peer(address).index;
      messageId = MessageEnd.idOf(operation.sequence(), operation.tag());
      // A receive that has no buffer is a probe; any other had its message before the wait.
      why =
          ofSend || (verb == Verb.RECEIVE && operation.lengthBytes() == 0) ? why : Reason.TRANSFER;
    }
    if (filled == operation) {
      filled = null;
    }
    if (why != Reason.TRANSFER
        && layer != null
        && layer.originOf(operation.tag()) == Layer.Origin.COLLECTIVE) {
      why = Reason.IMBALANCE;
    }
    if (reason != why) {
      reason = why;
    }
  }

  private void countAccess(OperationView access, Verb verb) {
    Address target = access.peerAddress();
    if (target != null) {
      if (verb == Verb.READ) {
        peer(target).bytesIn += access.lengthBytes();
      } else {
        peer(target).bytesOut += access.lengthBytes();
      }
      countSize(access.lengthBytes());
    }
  }

  private void countSize(long bytes) {
    log.countsBySizeClass[Long.SIZE - Long.numberOfLeadingZeros(bytes)]++;
  }

  private void addTransmit(OperationView transmit, Verb verb, Posted post) {
    Address address = transmit.peerAddress();
    if (address == null) {
      return;
    }
    Sample sample = post.sample;
    MessageEnd end =
        new MessageEnd(
            verb == Verb.SEND ? Side.SEND : verb == Verb.READ ? Side.READ : Side.WRITE,
            peer(address).index,
            MessageEnd.idOf(transmit.sequence(), transmit.tag()),
            sample.row,
            transmit.lengthBytes(),
            post.nanos,
            verb == Verb.SEND ? post.nanos : recorder.clock.getAsLong());
    synchronized (recorder) {
      if (sample.row == Span.NONE && sample.messages.size() < Sample.MAX_HELD) {
        sample.messages.add(end);
      } else {
        log.timeline.add(end);
      }
    }
  }

  private PeerSums peer(Address address) {
    int slot = System.identityHashCode(address) & (PEER_SLOTS - 1);
    PeerSums cached = cachedPeers[slot];
    return cached != null && cachedAddresses[slot] == address ? cached : lookUp(address, slot);
  }

  private PeerSums lookUp(Address address, int slot) {
    synchronized (recorder) {
      PeerSums found = recorder.writer.peer(address);
      cachedAddresses[slot] = address;
      cachedPeers[slot] = found;
      return found;
    }
  }
}
