package io.jfabric.mpi.engine;

import io.jfabric.Completion;
import io.jfabric.CompletionLevel;
import io.jfabric.ErrorCode;
import io.jfabric.InPlaceCompletion;
import io.jfabric.Operation;
import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.data.Guard;
import io.jfabric.mpi.data.Payload;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.data.View;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A point-to-point send, receive or probe. Take one from {@link Engine#transfer()}. It completes in
 * place, and the thread that asks for its outcome reads the entry.
 */
public final class Transfer extends Task implements Post, Matching {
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

  private final InPlaceCompletion entry = InPlaceCompletion.create();
  private final Payload payload;
  private final Guard guard;
  private final Posts posts;
  private Mode mode = Mode.SEND;
  private String call = "";
  private Channel channel;
  private Traffic traffic = Traffic.USER;
  private int peer;
  private int tag;
  private int matchedSource;
  private int matchedTag;
  private long matchedBytes;

  /** Whether the completion has been read into this transfer's fields. */
  private boolean settled;

  private boolean cancelled;
  private boolean cancelAsked;
  private boolean undelivered;
  private boolean patient;
  private boolean watched;
  private @Nullable Consumer<Transfer> whenDone;
  private int primitiveBits;
  private @Nullable Consumer<Element> primitiveCheck;

  Transfer(Engine engine) {
    super(engine);
    payload = new Payload(engine.scratch());
    guard = engine.guard();
    posts = engine.posts();
    channel = engine.world();
  }

  /** To be bound before {@link #start}. */
  public Payload payload() {
    return payload;
  }

  /**
   * Abandons a transfer that has started, and has an action run under the guard when it is over. A
   * failure is then the action's to pass on.
   */
  public void whenDone(Consumer<Transfer> action) {
    whenDone = action;
    abandon();
  }

  /** For a checking tool: has a send that is about to start tell what it is made of. */
  public void namePrimitive(Element primitive) {
    primitiveBits = TagFormat.primitiveBits(primitive);
  }

  /** The same for a receive: the check is told what its message is made of. */
  public void checkPrimitive(Consumer<Element> check) {
    primitiveCheck = check;
  }

  /** Starts the transfer, which must be new, or a probe that is done. */
  public Transfer start(String call, Mode mode, Channel channel, int peer, int tag) {
    return start(call, mode, channel, Traffic.USER, peer, tag);
  }

  /** The same for any kind of traffic. */
  public Transfer start(
      String call, Mode mode, Channel channel, Traffic traffic, int peer, int tag) {
    prepare(call, mode, channel, traffic, peer, tag);
    return post(payload.segment(), payload.offset(), payload.bytes());
  }

  /** Starts a send or a receive of the first items of a buffer, with no payload bound yet. */
  public Transfer start(
      String call,
      Mode mode,
      Channel channel,
      int peer,
      int tag,
      View view,
      long count,
      TypeMap type) {
    prepare(call, mode, channel, Traffic.USER, peer, tag);
    if (Payload.liesInPlace(view, count, type)) {
      return post(view.segment(), type.trueLowerBound(), count * type.size());
    }
    payload.bind(view, 0, count, type);
    if (mode.sends()) {
      payload.load();
    }
    return post(payload.segment(), payload.offset(), payload.bytes());
  }

  /** Starts a probe, which if patient stays posted until there is a message. */
  public Transfer startProbe(
      String call, Mode mode, boolean patient, Channel channel, int source, int tag) {
    this.patient = patient;
    return start(call, mode, channel, source, tag);
  }

  /** Receives the message that this claiming probe found. */
  public Transfer startClaimed(String call) {
    return start(call, Mode.CLAIMED_RECEIVE, channel, matchedSource(), matchedTag());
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
    matchedSource = peer == NOBODY ? NOBODY : TagLayout.ANY;
    matchedTag = TagLayout.ANY;
    matchedBytes = 0;
    settled = peer == NOBODY;
    cancelled = cancelAsked = false;
    rearm();
    entry.label(label());
  }

  private Transfer post(MemorySegment segment, long offset, long bytes) {
    if (peer == NOBODY) {
      return this;
    }
    int process = peerProcess();
    guard.lock();
    try {
      if (mode == Mode.SEND) {
        posts.send(
            process,
            channel.bitsToSend(traffic, tag),
            channel.ownSource(traffic) | primitiveBits,
            segment,
            offset,
            bytes,
            entry);
      } else if (mode == Mode.RECEIVE) {
        posts.receive(process, bitsToReceive(process), tag, segment, offset, bytes, entry);
        watchSource();
      } else {
        postDescribed(process, segment, offset, bytes);
      }
    } finally {
      guard.unlock();
    }
    // After the post: the model's latencies include MPI's part, so this shows in the rate alone.
    if (mode == Mode.SEND || mode == Mode.RECEIVE) {
      engine.chargeCall();
    }
    return this;
  }

  private void postDescribed(int process, MemorySegment segment, long offset, long bytes) {
    if (mode == Mode.SYNCHRONOUS_SEND) {
      posts
          .operation()
          .send(posts.peer(process))
          .tag(channel.bitsToSend(traffic, tag))
          .data(channel.ownSource(traffic) | primitiveBits)
          .level(CompletionLevel.MATCH)
          .buffer(segment, offset, bytes);
      posts.post(entry);
      return;
    }
    Operation operation = posts.describeReceive(process, bitsToReceive(process), tag).context(this);
    if (mode != Mode.PROBE) {
      operation.claim();
    }
    if (mode == Mode.CLAIMED_RECEIVE) {
      operation.buffer(segment, offset, bytes);
    } else if (patient) {
      operation.peek().untilMatched();
    } else {
      operation.peek();
    }
    posts.post(entry);
    watchSource();
  }

  private int peerProcess() {
    return peer == TagLayout.ANY ? peer : channel.remote().process(peer);
  }

  private long bitsToReceive(int sourceProcess) {
    return channel.bitsToReceive(traffic, traffic == Traffic.USER ? peer : sourceProcess, tag);
  }

  private void watchSource() {
    if (!posts.directs(peer)) {
      watched = true;
      engine.lostPeers().watch(this);
    }
  }

  @Override
  protected boolean watchesPeers() {
    return watched && !entry.isDone();
  }

  @Override
  protected void cancelIfPeerIsLost() {
    if (lostSource() != null) {
      posts.cancel(entry);
    }
  }

  private @Nullable Failure lostSource() {
    return engine.lostPeers().of(channel.remote(), peer);
  }

  @Override
  public void cancel() {
    guard.lock();
    try {
      if (!isDone() && mode != Mode.CLAIMED_RECEIVE) {
        cancelAsked = true;
        posts.cancel(entry);
      }
    } finally {
      guard.unlock();
    }
  }

  @Override
  public boolean isDone() {
    return entry.isDone();
  }

  /** Whether it has succeeded already, and so needs only to be recycled if it is a send. */
  public boolean hasSucceeded() {
    return entry.isDone() && failure() == null;
  }

  @Override
  InPlaceCompletion entry() {
    return entry;
  }

  @Override
  public void abandon() {
    guard.lock();
    try {
      setAbandoned();
      if (entry.isDone() || !posts.redirect(entry, this)) {
        recycle();
      }
    } finally {
      guard.unlock();
    }
  }

  /** The end of a transfer that has been abandoned. */
  @Override
  public void completed(Completion queued) {
    read(queued);
    posts.complete(entry);
    recycle();
  }

  private void settle() {
    if (!settled && entry.isDone()) {
      read(entry);
    }
  }

  private void read(Completion completion) {
    settled = true;
    if (completion.failed()) {
      readFailure(completion);
    } else if (!mode.sends()) {
      readMatch(completion);
    }
  }

  private void readFailure(Completion completion) {
    guard.lock();
    try {
      ErrorCode error = completion.error();
      if (error == ErrorCode.ECANCELED && cancelAsked) {
        cancelled = true;
      } else if (error == ErrorCode.ETRUNC) {
        readMatch(completion);
        fail(
            Failure.of(
                completion,
                traffic == Traffic.USER ? channel.remote().process(matchedSource) : matchedSource));
      } else if (error == ErrorCode.ENOMSG) {
        failIfSourceIsLost();
      } else {
        if (error == ErrorCode.ECANCELED && completion.peerAddress() == null && !mode.sends()) {
          failIfSourceIsLost();
        }
        fail(
            peer == TagLayout.ANY
                ? engine.failureOf(completion)
                : Failure.of(completion, peerProcess()));
      }
    } finally {
      guard.unlock();
    }
  }

  private void failIfSourceIsLost() {
    Failure loss = lostSource();
    if (loss != null) {
      fail(loss);
    }
  }

  private void readMatch(Completion completion) {
    matchedSource = engine.tags().sourceOf(completion);
    matchedTag = engine.tags().tagOf(completion);
    matchedBytes = completion.length();
    if (primitiveCheck != null) {
      Consumer<Element> check = primitiveCheck;
      primitiveCheck = null;
      check.accept(TagFormat.primitiveOf(completion));
    }
    undelivered = payload.isStaged() && !payload.tryStore(matchedBytes);
  }

  @Override
  public @Nullable Failure failure() {
    settle();
    return super.failure();
  }

  @Override
  protected boolean storeResults() {
    undelivered = undelivered && !payload.tryStore(matchedBytes);
    return !undelivered;
  }

  @Override
  public void recycle() {
    settle();
    Consumer<Transfer> action = whenDone;
    if (action == null) {
      reportIfAbandoned();
    } else {
      whenDone = null;
      action.accept(this);
    }
    storeResults();
    undelivered = watched = false;
    primitiveBits = 0;
    if (primitiveCheck != null) {
      primitiveCheck = null;
    }
    payload.release();
    engine.recycle(this);
  }

  /** Whether a finished probe has a message to tell of. */
  public boolean found() {
    return matchedSource() != TagLayout.ANY;
  }

  @Override
  public int matchedSource() {
    settle();
    return matchedSource;
  }

  @Override
  public int matchedTag() {
    settle();
    return matchedTag;
  }

  @Override
  public long matchedBytes() {
    settle();
    return matchedBytes;
  }

  @Override
  public boolean isCancelled() {
    settle();
    return cancelled;
  }

  @Override
  public Label name() {
    Label.Role role = mode.sends() ? Label.Role.DEST : Label.Role.SOURCE;
    return new Label(call, traffic == Traffic.USER ? role : Label.Role.NONE, peer, tag, channel);
  }
}
