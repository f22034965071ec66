package io.jfabric.mpi.window;

import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.mpi.data.BuiltinCombiner;
import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.data.Operator;
import io.jfabric.mpi.data.Payload;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Accumulates, element by element atomically and in the order of the calls, but for those of one
 * operator that fetch nothing. Aligned primitives go as the fabric's atomics. Pairs, complex
 * numbers and unaligned elements are read, combined and written back under a lock at the target;
 * all ranks choose alike for one element, which is all that atomicity asks.
 */
public final class Accumulator {
  private final Targets targets;
  private final Locks locks;

  private final AtomicReferenceArray<@Nullable AccumulateOrder> orders;

  public Accumulator(Targets targets, Locks locks) {
    this.targets = targets;
    this.locks = locks;
    orders = new AtomicReferenceArray<>(targets.channel.local().size());
  }

  /**
   * Applies the access's operand to a place.
   *
   * @param operator null to compare and swap
   * @return the access under way, or null if it is over and recycled
   */
  public @Nullable RemoteAccess start(
      String call, RemoteAccess access, Place place, @Nullable Operator operator, boolean fetches) {
    Element element = Objects.requireNonNullElse(place.type().element(), Element.BYTE);
    long bytes = operator == Operator.NO_OP ? place.bytes() : access.operand().bytes();
    boolean commutes = !fetches && operator != Operator.REPLACE;
    keepOrder(call, place, commutes ? operator : null);
    AtomicType type = atomicTypeOf(element);
    if (type != null && place.isAligned(type.byteSize())) {
      return access.atomic(
          place,
          bytes,
          operator == null ? AtomicOperator.SWAP_IF_EQUAL : atomicOf(operator),
          type,
          fetches);
    }
    locks.exclusively(
        call, place.target(), () -> byHand(call, access, place, element, operator, fetches, bytes));

    access.recycle();
    return null;
  }

  // The fabric promises no order, and its fence would also wait for unmatched sends to the target.
  private void keepOrder(String call, Place place, @Nullable Operator commuting) {
    int target = place.target();
    if (orders.get(target) == null) {
      orders.compareAndSet(target, null, new AccumulateOrder());
    }
    AccumulateOrder order = Objects.requireNonNull(orders.get(target));
    if (targets.isIdle(target) || order.conflictsWith(place, commuting)) {
      targets.flush(call, target);
      order.clear();
    }
    order.add(place, commuting);
  }

  private void byHand(
      String call,
      RemoteAccess access,
      Place place,
      Element element,
      @Nullable Operator operator,
      boolean fetches,
      long bytes) {
    RemoteAccess read = targets.access(call);
    MemorySegment old = read.result().bindScratch(place.bytes()).segment();
    read.read(place).await();
    if (read.failure() == null) {
      if (changes(access, operator, old, bytes)) {
        RemoteAccess write = targets.access(call);
        Payload operand = access.operand();
        MemorySegment updated = write.operand().bindScratch(bytes).segment();
        if (operator == null || operator == Operator.REPLACE) {
          MemorySegment.copy(operand.segment(), operand.offset(), updated, 0, bytes);
        } else {
          new BuiltinCombiner()
              .set(operator, element)
              .combine(old, 0, operand.segment(), operand.offset(), updated, 0, bytes);
        }
        targets.complete(write.write(place));
      }
      if (fetches) {
        MemorySegment.copy(old, 0, access.result().segment(), access.result().offset(), bytes);
        access.result().store(bytes);
      }
    }
    read.recycle();
  }

  private static boolean changes(
      RemoteAccess access, @Nullable Operator operator, MemorySegment old, long bytes) {
    if (operator != null) {
      return operator != Operator.NO_OP;
    }
    Payload expected = access.compare();
    return MemorySegment.mismatch(
            old, 0, bytes, expected.segment(), expected.offset(), expected.offset() + bytes)
        < 0;
  }

  private static @Nullable AtomicType atomicTypeOf(Element element) {
    return switch (element) {
      case BYTE, BOOLEAN -> AtomicType.UINT8;
      case CHAR -> AtomicType.UINT16;
      case SHORT -> AtomicType.INT16;
      case INT -> AtomicType.INT32;
      case LONG -> AtomicType.INT64;
      case FLOAT -> AtomicType.FLOAT;
      case DOUBLE -> AtomicType.DOUBLE;
      default -> null;
    };
  }

  private static AtomicOperator atomicOf(Operator operator) {
    return switch (operator) {
      case MAX -> AtomicOperator.MAX;
      case MIN -> AtomicOperator.MIN;
      case SUM -> AtomicOperator.SUM;
      case PROD -> AtomicOperator.PRODUCT;
      case LAND -> AtomicOperator.LOGICAL_AND;
      case BAND -> AtomicOperator.BITWISE_AND;
      case LOR -> AtomicOperator.LOGICAL_OR;
      case BOR -> AtomicOperator.BITWISE_OR;
      case LXOR -> AtomicOperator.LOGICAL_XOR;
      case BXOR -> AtomicOperator.BITWISE_XOR;
      case REPLACE -> AtomicOperator.WRITE;
      case NO_OP -> AtomicOperator.READ;
      case MINLOC, MAXLOC ->
          throw new IllegalArgumentException(operator + " applies to pairs alone");
    };
  }
}
