package io.jfabric.core.memory;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.internal.Buffers;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * Applies atomic operations to memory. Every path ends here (a target's emulation, a peer's
 * mapping, a simulated NIC), and picks its means from the element's place alone, so all are atomic
 * with each other.
 */
public final class AtomicUnit {
  private static final VarHandle INTS = JAVA_INT.varHandle();
  private static final VarHandle LONGS = JAVA_LONG.varHandle();

  /**
   * Guards what the processor cannot update: arrays and ragged edges, which no other process sees.
   */
  private static final Object LOCK = new Object();

  private AtomicUnit() {}

  /**
   * Updates {@code bytes} of the target from an offset.
   *
   * @param operands empty for {@link AtomicOperator#READ}
   * @param compares empty unless the operator compares
   * @param results gets the old values, unless it is empty
   */
  public static void apply(
      AtomicOperator operator,
      AtomicType type,
      MemorySegment target,
      long offset,
      long bytes,
      Buffers operands,
      Buffers compares,
      Buffers results) {
    int size = type.byteSize();
    for (long position = 0; position < bytes; position += size) {
      long operand = operands.totalBytes() == 0 ? 0 : Elements.get(operands, position, size);
      long compare = compares.totalBytes() == 0 ? 0 : Elements.get(compares, position, size);
      long old = update(operator, type, target, offset + position, operand, compare);
      if (results.totalBytes() != 0) {
        Elements.set(results, position, size, old);
      }
    }
  }

  private static long update(
      AtomicOperator operator,
      AtomicType type,
      MemorySegment target,
      long offset,
      long operand,
      long compare) {
    int size = type.byteSize();
    long address = target.address() + offset;
    if (target.isNative() && (address & (size - 1)) == 0) {
      if (size == Long.BYTES) {
        return updateLong(operator, type, target, offset, operand, compare);
      }
      int byteInWord = (int) (address & (Integer.BYTES - 1));
      long wordOffset = offset - byteInWord;
      if (wordOffset >= 0 && wordOffset + Integer.BYTES <= target.byteSize()) {
        int shift = Elements.shiftOf(byteInWord, size, Integer.BYTES);
        return updateWithinInt(operator, type, target, wordOffset, shift, operand, compare);
      }
    }
    synchronized (LOCK) {
      long old = Elements.get(target, offset, size);
      long updated = AtomicArithmetic.apply(operator, type, old, operand, compare);
      if (updated != old) {
        Elements.set(target, offset, size, updated);
      }
      return old;
    }
  }

  private static long updateLong(
      AtomicOperator operator,
      AtomicType type,
      MemorySegment target,
      long offset,
      long operand,
      long compare) {
    if (operator == AtomicOperator.SUM && !type.isFloating()) {
      return (long) LONGS.getAndAdd(target, offset, operand);
    }
    while (true) {
      long old = (long) LONGS.getVolatile(target, offset);
      long updated = AtomicArithmetic.apply(operator, type, old, operand, compare);
      if (updated == old || LONGS.compareAndSet(target, offset, old, updated)) {
        return old;
      }
    }
  }

  /**
   * Java has no compare-and-set on bytes and shorts, so those go through the word that holds them.
   */
  private static long updateWithinInt(
      AtomicOperator operator,
      AtomicType type,
      MemorySegment target,
      long wordOffset,
      int shift,
      long operand,
      long compare) {
    long mask = Elements.maskOf(type.byteSize());
    while (true) {
      int word = (int) INTS.getVolatile(target, wordOffset);
      long old = (Integer.toUnsignedLong(word) >>> shift) & mask;
      long change = old ^ AtomicArithmetic.apply(operator, type, old, operand, compare);
      if (change == 0
          || INTS.compareAndSet(target, wordOffset, word, word ^ (int) (change << shift))) {
        return old;
      }
    }
  }
}
