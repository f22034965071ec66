package io.jfabric.internal;

import static java.util.Objects.requireNonNull;

import io.jfabric.AtomicForm;
import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.CompletionLevel;
import io.jfabric.Counter;
import io.jfabric.Operation;
import io.jfabric.Peer;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The one {@link Operation}, with its fields open to the core, which checks them at the post. */
public final class OperationDescriptor implements Operation {
  public static final int TAGGED = 1;
  public static final int DATA = 1 << 1;
  public static final int COMPLETION = 1 << 2;
  public static final int NO_COMPLETION = 1 << 3;
  public static final int INJECT = 1 << 4;
  public static final int MORE = 1 << 5;
  public static final int FENCE = 1 << 6;
  public static final int TRIGGER = 1 << 7;
  public static final int MULTI_RECEIVE = 1 << 8;
  public static final int PEEK = 1 << 9;
  public static final int CLAIM = 1 << 10;
  public static final int DISCARD = 1 << 11;
  public static final int IGNORE = 1 << 12;
  public static final int LEVEL = 1 << 13;
  public static final int RESULT = 1 << 14;
  public static final int COMPARE = 1 << 15;
  public static final int UNTIL_MATCHED = 1 << 16;

  private static final List<String> METHODS_BY_BIT =
      List.of(
          "tag",
          "data",
          "completion",
          "noCompletion",
          "inject",
          "more",
          "fence",
          "after",
          "multiReceive",
          "peek",
          "claim",
          "discard",
          "ignore",
          "level",
          "result",
          "compare",
          "untilMatched");

  public final Buffers buffers = new Buffers();
  public final Buffers result = new Buffers();
  public final Buffers compare = new Buffers();
  public @Nullable Verb verb;
  public int flags;
  public Peer peer = Peer.ANY;
  public long tag;
  public long ignore;
  public long data;
  public long key;
  public long remoteOffset;
  public AtomicOperator operator = AtomicOperator.READ;
  public AtomicType type = AtomicType.INT8;
  public CompletionLevel level = CompletionLevel.TRANSMIT;
  public @Nullable Object context;
  public @Nullable Object label;
  public @Nullable Counter trigger;
  public long threshold;
  public boolean thresholdCountsErrors;
  public @Nullable Counter updatedCounter;
  public long counterOperand;

  public OperationDescriptor() {}

  /** The method that sets the lowest of these flags, for messages. */
  public static String methodOf(int flags) {
    return METHODS_BY_BIT.get(Integer.numberOfTrailingZeros(flags)) + "()";
  }

  /** Whether any of these flags is set. */
  public boolean has(int anyOf) {
    return (flags & anyOf) != 0;
  }

  /** The form of an atomic with these flags. */
  public static AtomicForm formOf(int flags) {
    if ((flags & COMPARE) != 0) {
      return AtomicForm.COMPARE;
    }
    return (flags & RESULT) != 0 ? AtomicForm.FETCH : AtomicForm.BASE;
  }

  /** Lets go of everything that belongs to the caller. */
  public void clear() {
    buffers.clear();
    verb = null;
    forgetOptions();
  }

  // Storing a reference costs a collector barrier, so this class stores only those that change.
  private OperationDescriptor start(Verb verb, Peer peer) {
    requireNonNull(peer, "peer");
    buffers.restart();
    forgetOptions();
    if (this.verb != verb) {
      this.verb = verb;
    }
    if (this.peer != peer) {
      this.peer = peer;
    }
    return this;
  }

  private void forgetOptions() {
    if (has(RESULT | COMPARE | TRIGGER) || updatedCounter != null) {
      result.clear();
      compare.clear();
      trigger = updatedCounter = null;
    }
    flags = 0;
    tag = ignore = data = 0;
    context = label = null;
  }

  private Operation startAccess(Verb verb, Peer target, long key, long remoteOffset) {
    start(verb, target);
    this.key = key;
    this.remoteOffset = remoteOffset;
    return this;
  }

  private Operation startUpdate(Verb verb, Counter counter, long operand) {
    requireNonNull(counter, "counter");
    start(verb, Peer.ANY);
    updatedCounter = counter;
    counterOperand = operand;
    return this;
  }

  private Operation with(int flag) {
    flags |= flag;
    return this;
  }

  @Override
  public Operation send(Peer destination) {
    return start(Verb.SEND, destination);
  }

  @Override
  public Operation receive(Peer source) {
    return start(Verb.RECEIVE, source);
  }

  @Override
  public Operation read(Peer target, long key, long remoteOffset) {
    return startAccess(Verb.READ, target, key, remoteOffset);
  }

  @Override
  public Operation write(Peer target, long key, long remoteOffset) {
    return startAccess(Verb.WRITE, target, key, remoteOffset);
  }

  @Override
  public Operation atomic(
      Peer target, long key, long remoteOffset, AtomicOperator operator, AtomicType type) {
    this.operator = requireNonNull(operator, "operator");
    this.type = requireNonNull(type, "type");
    return startAccess(Verb.ATOMIC, target, key, remoteOffset);
  }

  @Override
  public Operation addToCounter(Counter counter, long amount) {
    return startUpdate(Verb.ADD_TO_COUNTER, counter, amount);
  }

  @Override
  public Operation setCounter(Counter counter, long value) {
    return startUpdate(Verb.SET_COUNTER, counter, value);
  }

  @Override
  public Operation buffer(MemorySegment segment) {
    return buffer(segment, 0, requireNonNull(segment, "segment").byteSize());
  }

  @Override
  public Operation buffer(MemorySegment segment, long offset, long length) {
    buffers.add(segment, offset, length);
    return this;
  }

  @Override
  public Operation result(MemorySegment segment) {
    return result(segment, 0, requireNonNull(segment, "segment").byteSize());
  }

  @Override
  public Operation result(MemorySegment segment, long offset, long length) {
    result.add(segment, offset, length);
    return with(RESULT);
  }

  @Override
  public Operation compare(MemorySegment segment) {
    return compare(segment, 0, requireNonNull(segment, "segment").byteSize());
  }

  @Override
  public Operation compare(MemorySegment segment, long offset, long length) {
    compare.add(segment, offset, length);
    return with(COMPARE);
  }

  @Override
  public Operation tag(long tag) {
    this.tag = tag;
    return with(TAGGED);
  }

  @Override
  public Operation ignore(long mask) {
    ignore = mask;
    return with(IGNORE);
  }

  @Override
  public Operation data(long data) {
    this.data = data;
    return with(DATA);
  }

  @Override
  public Operation context(@Nullable Object context) {
    this.context = context;
    return this;
  }

  @Override
  public Operation label(@Nullable Object label) {
    this.label = label;
    return this;
  }

  @Override
  public Operation level(CompletionLevel level) {
    if (this.level != level) {
      this.level = requireNonNull(level, "level");
    }
    return with(LEVEL);
  }

  @Override
  public Operation completion() {
    flags &= ~NO_COMPLETION;
    return with(COMPLETION);
  }

  @Override
  public Operation noCompletion() {
    flags &= ~COMPLETION;
    return with(NO_COMPLETION);
  }

  @Override
  public Operation inject() {
    return with(INJECT);
  }

  @Override
  public Operation more() {
    return with(MORE);
  }

  @Override
  public Operation fence() {
    return with(FENCE);
  }

  @Override
  public Operation after(Counter counter, long threshold) {
    return after(counter, threshold, false);
  }

  public Operation after(Counter counter, long threshold, boolean countsErrors) {
    trigger = requireNonNull(counter, "counter");
    this.threshold = threshold;
    thresholdCountsErrors = countsErrors;
    return with(TRIGGER);
  }

  @Override
  public Operation multiReceive() {
    return with(MULTI_RECEIVE);
  }

  @Override
  public Operation peek() {
    return with(PEEK);
  }

  @Override
  public Operation untilMatched() {
    return with(UNTIL_MATCHED);
  }

  @Override
  public Operation claim() {
    return with(CLAIM);
  }

  @Override
  public Operation discard() {
    return with(DISCARD);
  }
}
