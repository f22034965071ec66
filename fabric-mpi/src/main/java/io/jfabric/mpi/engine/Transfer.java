package io.jfabric.mpi.engine;

import io.jfabric.Completion;
import io.jfabric.CompletionLevel;
import io.jfabric.ErrorCode;
import io.jfabric.Operation;
import io.jfabric.mpi.data.Payload;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.data.View;
import org.jspecify.annotations.Nullable;

/** A point-to-point send, receive or probe. Take one from {@link Engine#transfer()}. */
public final class Transfer extends Task implements Post {
  /** The peer of a transfer that does nothing. */
  public static final int NOBODY = -2;

  /** What a transfer does. */
  public enum Mode {
    SEND,
    SYNCHRONOUS_SEND,
    RECEIVE,
    PROBE,
    CLAIMING_PROBE,
    CLAIMED_RECEIVE;

    public boolean sends() {
      return this == SEND || this == SYNCHRONOUS_SEND;
    }
  }

  private final Payload payload;
  private Mode mode = Mode.SEND;
  private String call = "";
  private Channel channel;
  private Traffic traffic = Traffic.USER;
  private int peer;
  private int tag;
  private int matchedSource;
  private int matchedTag;
  private long matchedBytes;
  private boolean cancelled;
  private boolean cancelAsked;
  private boolean undelivered;
  private boolean patient;
  private @Nullable Runnable whenSent;

  Transfer(Engine engine) {
    super(engine);
    payload = new Payload(engine.scratch());
    channel = engine.world();
  }

  /** To be bound before the start. */
  public Payload payload() {
    return payload;
  }

  /** Has the action run, under the guard, when the send that is about to start is over. */
  public void whenSent(Runnable action) {
    whenSent = action;
  }

  /** Starts the transfer, which must be new, or a probe that is done. */
  public Transfer start(String call, Mode mode, Channel channel, int peer, int tag) {
    return start(call, mode, channel, Traffic.USER, peer, tag);
  }

  /** The same for any kind of traffic. */
  public Transfer start(
      String call, Mode mode, Channel channel, Traffic traffic, int peer, int tag) {
    prepare(call, mode, channel, traffic, peer, tag);
    if (peer == NOBODY) {
      matchedSource = NOBODY;
      finish();
    } else if (mode.sends()) {
      engine.transmit(this);
    } else {

      engine.receive(this);
      watchSource();
    }
    return this;
  }

  /** Starts a receive of so many items, with no payload bound yet. */
  public Transfer startReceive(
      String call,
      Channel channel,
      Traffic traffic,
      int source,
      int tag,
      View view,
      long count,
      TypeMap type) {
    // The short path: a message that may fill the whole buffer needs no payload or description.
    if (source != NOBODY && view.isTransferable() && type.fills(count, view.byteSize())) {
      prepare(call, Mode.RECEIVE, channel, traffic, source, tag);
      int from = sourceProcess();
      if (engine.tryReceive(this, from, bitsToReceive(from), tag, view.segment())) {
        watchSource();
        return this;
      }
    }
    payload.bind(view, 0, count, type);
    return start(call, Mode.RECEIVE, channel, traffic, source, tag);
  }

  @SuppressWarnings("ReferenceEquality") // Equal names that differ in identity only cost a store.
  private void prepare(
      String call, Mode mode, Channel channel, Traffic traffic, int peer, int tag) {
    // Storing a reference costs a collector barrier, and a transfer is mostly reused alike.
    if (this.call != call
        || this.mode != mode
        || this.channel != channel
        || this.traffic != traffic) {
      this.call = call;
      this.mode = mode;
      this.channel = channel;
      this.traffic = traffic;
    }
    this.peer = peer;
    this.tag = tag;
    matchedSource = matchedTag = TagLayout.ANY;
    matchedBytes = 0;
    cancelled = cancelAsked = false;
    rearm();
  }

  private void watchSource() {
    if (engine.directs(peer) || mode == Mode.CLAIMED_RECEIVE) {
      return;
    }
    engine.guard().lock();
    try {
      if (!getAsBoolean()) {
        engine.lostPeers().watch(this);
      }
    } finally {
      engine.guard().unlock();
    }
  }

  @Override
  protected void cancelReceivesFromLostPeers() {
    if (!getAsBoolean() && lostSource() != null && engine.withdraw(this)) {
      failIfSourceIsLost();
      end();
    }
  }

  private @Nullable Failure lostSource() {
    return engine.lostPeers().of(channel.remote(), peer);
  }

  private void failIfSourceIsLost() {
    Failure loss = lostSource();
    if (loss != null) {
      fail(loss);
    }
  }

  private int sourceProcess() {
    return peer == TagLayout.ANY ? peer : channel.remote().process(peer);
  }

  private long bitsToReceive(int sourceProcess) {
    return channel.bitsToReceive(traffic, traffic == Traffic.USER ? peer : sourceProcess, tag);
  }

  /** Starts a probe, which if patient stays posted until there is a message. */
  public Transfer startProbe(
      String call, Mode mode, boolean patient, Channel channel, int source, int tag) {
    this.patient = patient;
    return start(call, mode, channel, source, tag);
  }

  /** Receives the message that this claiming probe found. */
  public Transfer startClaimed(String call) {
    return start(call, Mode.CLAIMED_RECEIVE, channel, matchedSource, matchedTag);
  }

  @Override
  public void describe(Operation operation) {
    if (mode.sends()) {
      engine.describeSend(
          operation,
          channel.remote().process(peer),
          channel.bitsToSend(traffic, tag),
          channel.ownSource(traffic));
      if (mode == Mode.SYNCHRONOUS_SEND) {
        operation.level(CompletionLevel.MATCH);
      }
    } else {
      int from = sourceProcess();
      engine.describeReceive(operation, from, bitsToReceive(from), tag);
      if (mode != Mode.RECEIVE) {
        describeProbing(operation);
      }
    }
    if (mode != Mode.PROBE && mode != Mode.CLAIMING_PROBE) {
      operation.buffer(payload.segment(), payload.offset(), payload.bytes());
    }
    operation.label(label());
  }

  private void describeProbing(Operation operation) {
    if (mode != Mode.CLAIMED_RECEIVE) {
      operation.peek();
      if (patient) {
        operation.untilMatched();
      }
    }
    if (mode != Mode.PROBE) {
      operation.claim();
    }
  }

  @Override
  public void completed(Completion entry) {
    if (mode.sends()) {
      engine.sent(channel.remote().process(peer), entry);
    }
    if (entry.failed()) {
      failed(entry);
    } else if (!mode.sends()) {
      matched(entry);
    }
    end();
  }

  private void failed(Completion entry) {
    ErrorCode error = entry.error();
    if (error == ErrorCode.ECANCELED && cancelAsked) {
      cancelled = true;
    } else if (error == ErrorCode.ETRUNC) {
      if (!mode.sends()) {
        matched(entry);
        fail(
            Failure.of(
                entry,
                traffic == Traffic.USER ? channel.remote().process(matchedSource) : matchedSource));
      }
    } else if (error == ErrorCode.ENOMSG) {
      failIfSourceIsLost();
    } else {
      if (error == ErrorCode.ECANCELED && entry.peerAddress() == null && !mode.sends()) {
        failIfSourceIsLost();
      }
      fail(peer == TagLayout.ANY ? engine.failureOf(entry) : Failure.of(entry, sourceProcess()));
    }
  }

  private void matched(Completion entry) {
    matchedSource = engine.tags().sourceOf(entry);
    matchedTag = engine.tags().tagOf(entry);
    matchedBytes = entry.length();
    if (payload.isStaged()) {
      undelivered = !payload.tryStore(matchedBytes);
    }
  }

  @Override
  protected boolean storeResults() {
    undelivered = undelivered && !payload.tryStore(matchedBytes);
    return !undelivered;
  }

  private void end() {
    if (whenSent != null) {
      whenSent.run();
      whenSent = null;
    }
    finish();
  }

  /** Asks to cancel. The transfer still ends once, cancelled or not. */
  public void cancel() {
    engine.guard().lock();
    try {
      if (!getAsBoolean() && mode != Mode.CLAIMED_RECEIVE) {
        cancelAsked = true;
        if (engine.withdraw(this)) {
          cancelled = true;
          end();
        }
      }
    } finally {
      engine.guard().unlock();
    }
    engine.progress().wake();
  }

  @Override
  public void recycle() {
    reportIfAbandoned();
    storeResults();
    undelivered = false;
    payload.release();
    engine.recycle(this);
  }

  /** Whether a finished probe has a message to tell of. */
  public boolean found() {
    return matchedSource != TagLayout.ANY;
  }

  public int matchedSource() {
    return matchedSource;
  }

  public int matchedTag() {
    return matchedTag;
  }

  public long matchedBytes() {
    return matchedBytes;
  }

  public boolean isCancelled() {
    return cancelled;
  }

  @Override
  public Label name() {
    Label.Role role = mode.sends() ? Label.Role.DEST : Label.Role.SOURCE;
    return new Label(call, traffic == Traffic.USER ? role : Label.Role.NONE, peer, tag, channel);
  }
}
