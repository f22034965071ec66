package io.jfabric.core.peer;

import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.CompletionLevel;
import io.jfabric.Endpoint;
import io.jfabric.core.collect.Chain;
import io.jfabric.core.completion.PostedOperation;
import io.jfabric.core.completion.Trigger;
import io.jfabric.core.observe.Steering;
import io.jfabric.core.wire.Failure;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Status;
import io.jfabric.internal.Buffers;
import io.jfabric.internal.OperationDescriptor;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A send, read, write, atomic or deferred counter update. Each takes one transmit slot. */
public abstract class Transmit extends PostedOperation {
  /** What the operation waits for. */
  public enum Stage {
    DEFERRED("its counter"),
    QUEUED("room, credit or earlier operations"),
    TRANSMITTING("the link"),
    UNMATCHED("a matching receive"),
    RETRACTING("the peer to confirm its cancellation"),
    STREAMING("its bytes to move"),
    OFFLOADED("the network"),
    SENT("the peer's answer"),
    FENCED("the sends before its fence to be matched"),
    /** It has succeeded, and {@link Steering} keeps that from the application. */
    HELD("a matching receive");

    private final String awaited;

    Stage(String awaited) {
      this.awaited = awaited;
    }

    public String awaited() {
      return awaited;
    }
  }

  /** What holds the slots of an endpoint's transmits. */
  public interface Tracker {
    /** The one way out: undoes whatever the operation had begun, and reports it. */
    void end(Transmit operation, @Nullable Failure failure);

    /** Starts a deferred operation whose trigger has fired. */
    void fire(Transmit operation);

    @Nullable Endpoint endpoint();

    @Nullable Steering steering();
  }

  protected final Buffers buffers = new Buffers();

  /** Its place in a backlog, or among those that await transmission. */
  final Chain.Node<Transmit> node = new Chain.Node<>(this);

  /** The link's count of frames when this one's last was taken. */
  long transmitMark;

  // For TransmitOrder.
  boolean bypassesFrames;
  boolean landing;
  long sendsBefore;

  private final Tracker tracker;
  private Stage stage = Stage.QUEUED;
  private @Nullable CompletionLevel level;
  private long lengthBytes;
  private long data;
  private boolean inFlight;

  /** Null on a connected endpoint. */
  private @Nullable CorePeer peer;

  /** Null while the operation is deferred. */
  private @Nullable VirtualChannel channel;

  private @Nullable Trigger trigger;

  protected Transmit(Tracker tracker) {
    this.tracker = tracker;
  }

  /** Starts the operation, whose turn it is. Returns false if it must try again later. */
  protected abstract boolean tryStart();

  /** Lets go of whatever still moves its bytes. Called for one that has started. */
  public abstract void detach();

  /** The flags of its completion. */
  public abstract int completionFlags();

  /** What it does to remote memory, as {@link Rights}; 0 unless it is an access. */
  public int effects() {
    return 0;
  }

  protected boolean buffersAreAlive() {
    return buffers.isAlive();
  }

  /** Its target has answered. The payload is that of the answer. */
  public void onDone(Status status, long detail, MemorySegment payload, long offset, int bytes) {
    end(status, detail);
  }

  @Override
  public void cancel() {
    end(Failure.CANCELLED);
  }

  @Override
  public final boolean isCancellable() {
    return !inFlight || stage == Stage.UNMATCHED;
  }

  /** Takes what all transmits have. The level is null unless the application has named one. */
  protected final void describe(
      @Nullable CorePeer peer, @Nullable CompletionLevel level, long lengthBytes, long data) {
    this.lengthBytes = lengthBytes;
    this.data = data;
    if (this.level != level) {
      this.level = level;
    }
    if (this.peer != peer) {
      this.peer = peer;
    }
  }

  /** As {@link #tryStart}, but fails the operation if its buffer has been closed. */
  public final boolean tryStartOrFail() {
    try {
      return tryStart();
    } catch (IllegalStateException e) {
      if (buffersAreAlive()) {
        throw e;
      }
      end(Failure.BUFFER_CLOSED);
      return true;
    }
  }

  /**
   * Leaves the backlog, now that the link has some of it.
   *
   * @param sendsBefore how many sends had started on its link before it
   * @param bypassesFrames whether it may overtake frames, or lag behind them
   */
  protected final void started(Stage next, long sendsBefore, boolean bypassesFrames) {
    node.unlink();
    stage = next;
    if (!inFlight) {
      inFlight = true;
      this.sendsBefore = sendsBefore;
      this.bypassesFrames = bypassesFrames;
      channel().order().started(this);
    }
  }

  /** Leaves every list of its channel. */
  public final void leaveChannel(boolean succeeded) {
    node.unlink();
    if (inFlight) {
      inFlight = false;
      VirtualChannel own = channel();
      own.order().ended(this, succeeded);
      own.letPass(this);
      detach();
    }
  }

  /** Whether, as a fence, it must not complete until the sends before it have been matched. */
  public final boolean awaitsEarlierMatches() {
    return has(OperationDescriptor.FENCE)
        && level == CompletionLevel.MATCH
        && inFlight
        && stage != Stage.FENCED
        && sendsBefore > 0;
  }

  /** Asks the peer to answer once those sends have been matched. */
  public final void queryMatches() {
    stage = Stage.FENCED;
    node.unlink();
    detach();
    VirtualChannel own = channel();
    own.sendControl(own.startHeader(FrameKind.MATCH_QUERY, 0).word(id()).word(sendsBefore));
  }

  public final void end(@Nullable Failure failure) {
    tracker.end(this, failure);
  }

  public final void end(Status status, long detail) {
    tracker.end(this, status == Status.OK ? null : Failure.of(status, detail));
  }

  /** What starts the operation if it is deferred. */
  public final Trigger trigger() {
    if (trigger == null) {
      trigger = new Trigger(() -> tracker.fire(this));
    }
    return trigger;
  }

  @Override
  public void abandon() {
    end(Failure.CANCELLED);
  }

  @Override
  public void clear() {
    channel = null;
    buffers.clear();
    super.clear();
  }

  public final Stage stage() {
    return stage;
  }

  public final void setStage(Stage stage) {
    this.stage = stage;
  }

  /** Whether it has started, and its channel's {@link TransmitOrder} counts it. */
  public final boolean isInFlight() {
    return inFlight;
  }

  public final @Nullable CompletionLevel level() {
    return level;
  }

  public final long data() {
    return data;
  }

  public final @Nullable CorePeer peer() {
    return peer;
  }

  public final VirtualChannel channel() {
    return requireNonNull(channel);
  }

  public final @Nullable VirtualChannel channelIfAny() {
    return channel;
  }

  public final void setChannel(VirtualChannel channel) {
    this.channel = channel;
  }

  @Override
  public final @Nullable Endpoint endpoint() {
    return tracker.endpoint();
  }

  @Override
  public final @Nullable Address peerAddress() {
    if (channel != null) {
      return channel.remote().address();
    }
    return peer == null ? null : peer.address();
  }

  protected final @Nullable Steering steering() {
    return tracker.steering();
  }

  /** The peer, for {@code toString}. */
  protected final String peerName() {
    Address address = peerAddress();
    return address == null ? "the peer" : address.toString();
  }

  @Override
  public final long ignore() {
    return 0;
  }

  @Override
  public final Buffers payload() {
    return buffers;
  }

  @Override
  public final Buffers buffers() {
    return has(OperationDescriptor.INJECT) ? new Buffers() : buffers;
  }

  @Override
  public final long lengthBytes() {
    return lengthBytes;
  }

  @Override
  public long sequence() {
    return -1;
  }
}
