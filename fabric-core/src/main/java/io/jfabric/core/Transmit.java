package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.AtomicForm;
import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.CompletionLevel;
import io.jfabric.Endpoint;
import io.jfabric.core.collect.Chain;
import io.jfabric.core.memory.Copies;
import io.jfabric.core.memory.Rights;
import io.jfabric.core.wire.Status;
import io.jfabric.internal.Buffers;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Verb;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A send, read, write, atomic or deferred counter update. Each takes one transmit slot. */
final class Transmit extends PostedOperation {
  /** What the operation waits for. */
  enum Stage {
    DEFERRED("its counter"),
    QUEUED("room, credit or earlier operations"),
    TRANSMITTING("the link"),
    ANNOUNCED("a matching receive"),
    RETRACTING("the peer to confirm its cancellation"),
    STREAMING("its bytes to move"),
    OFFLOADED("the network"),
    SENT("the peer's answer"),
    FENCED("the sends before its fence to be matched");

    final String awaited;

    Stage(String awaited) {
      this.awaited = awaited;
    }
  }

  final CoreEndpoint endpoint;

  /** Its place in a backlog, among those that await transmission, or among the due triggers. */
  final Chain.Node<Transmit> node = new Chain.Node<>(this);

  final Buffers compare = new Buffers();
  final Buffers result = new Buffers();

  Verb verb = Verb.SEND;
  Stage stage = Stage.QUEUED;
  @Nullable CompletionLevel level;
  AtomicOperator operator = AtomicOperator.READ;
  AtomicType type = AtomicType.INT8;
  long lengthBytes;
  long data;
  long key;
  long remoteOffset;
  long sequence;

  /** How much of a long atomic the target has applied. */
  long appliedBytes;

  /** The link's count of frames when this one's last was taken. */
  long transmitMark;

  /** The key that an announced message is exposed under, or 0. */
  long pullKey;

  long threshold;
  boolean thresholdCountsErrors;
  long counterOperand;
  @Nullable CoreCounter trigger;
  @Nullable CoreCounter updatedCounter;

  /** Null on a connected endpoint. */
  @Nullable CorePeer peer;

  /** Null while the operation is deferred. */
  @Nullable Channel channel;

  /** The private copy of an inject's source. */
  @Nullable MemorySegment block;

  @Nullable Inflow inflow;
  @Nullable Outflow outflow;
  @Nullable OffloadedAccess access;

  /** Whether its channel's {@link TransmitOrder} counts it, and as offloaded. */
  boolean inFlight;

  boolean bypassesFrames;

  /** For {@link TransmitOrder}. */
  boolean landing;

  /** How many sends had started on its link before it did. */
  long sendsBefore;

  Transmit(CoreEndpoint endpoint) {
    this.endpoint = endpoint;
  }

  void describe(OperationDescriptor post, Verb verb) {
    this.verb = verb;
    flags = post.flags;
    tag = post.tag;
    data = post.data;
    key = post.key;
    remoteOffset = post.remoteOffset;
    context = post.context;
    label = post.label;
    sequence = -1;
    appliedBytes = 0;
    lengthBytes = post.buffers.totalBytes();
    if (verb == Verb.ATOMIC) {
      operator = post.operator;
      type = post.type;
      result.addAll(post.result);
      lengthBytes = Math.max(lengthBytes, result.totalBytes());
    }
    if (has(OperationDescriptor.INJECT)) {
      copySource(post);
    } else {
      buffers.addAll(post.buffers);
      compare.addAll(post.compare);
    }
  }

  private void copySource(OperationDescriptor post) {
    int sourceBytes = (int) post.buffers.totalBytes();
    int compareBytes = (int) post.compare.totalBytes();
    block = endpoint.domain.blocks.acquire(sourceBytes + compareBytes);
    Copies.gather(post.buffers, 0, block, 0, sourceBytes);
    Copies.gather(post.compare, 0, block, sourceBytes, compareBytes);
    buffers.add(block, 0, sourceBytes);
    compare.add(block, sourceBytes, compareBytes);
  }

  Channel channel() {
    return requireNonNull(channel);
  }

  AtomicForm form() {
    return OperationDescriptor.formOf(flags);
  }

  /** What it does to remote memory, as {@link Rights}; 0 for a send. */
  int effects() {
    return switch (verb) {
      case READ -> Rights.READ;
      case WRITE -> Rights.WRITE;
      case ATOMIC -> Rights.neededBy(form(), operator);
      default -> 0;
    };
  }

  boolean buffersAreAlive() {
    return buffers.isAlive() && compare.isAlive() && result.isAlive();
  }

  @Override
  void abandon() {
    if (stage == Stage.ANNOUNCED) {
      endpoint.sender.retract(this);
    }
    endpoint.transmitter.end(this, Status.CANCELLED, 0);
  }

  @Override
  void clear() {
    super.clear();
    compare.clear();
    result.clear();
    if (block != null) {
      endpoint.domain.blocks.release(block);
      block = null;
    }
    peer = null;
    channel = null;
  }

  @Override
  public Endpoint endpoint() {
    return endpoint;
  }

  @Override
  public Verb verb() {
    return verb;
  }

  @Override
  public @Nullable Address peerAddress() {
    if (channel != null) {
      return channel.remote.address;
    }
    return peer == null ? null : peer.address;
  }

  @Override
  public long ignore() {
    return 0;
  }

  @Override
  public Buffers buffers() {
    return block == null ? buffers : new Buffers();
  }

  @Override
  public long lengthBytes() {
    return lengthBytes;
  }

  @Override
  public long sequence() {
    return sequence;
  }

  @Override
  public String toString() {
    Address address = peerAddress();
    String other = address == null ? "the peer" : address.toString();
    String what = verb + " of " + lengthBytes + " bytes ";
    return switch (verb) {
      case SEND ->
          what + (isTagged() ? "with tag 0x" + Long.toHexString(tag) + " " : "") + "to " + other;
      case READ, WRITE, ATOMIC ->
          what
              + "at offset "
              + remoteOffset
              + " of key 0x"
              + Long.toHexString(key)
              + " at "
              + other;
      default -> "update of a counter";
    };
  }
}
