package io.jfabric.core.memory;

import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;

/** The operators of {@code fi_atomic}, on the zero-extended bits of one element. */
final class AtomicArithmetic {
  private AtomicArithmetic() {}

  /** The target's new bits. */
  static long apply(
      AtomicOperator operator, AtomicType type, long target, long operand, long compare) {
    long result =
        switch (operator) {
          case MIN -> less(type, operand, target) ? operand : target;
          case MAX -> less(type, target, operand) ? operand : target;
          case SUM ->
              type.isFloating()
                  ? bits(type, value(type, target) + value(type, operand))
                  : target + operand;
          case PRODUCT ->
              type.isFloating()
                  ? bits(type, value(type, target) * value(type, operand))
                  : target * operand;
          case LOGICAL_OR -> truth(type, isTrue(type, target) || isTrue(type, operand));
          case LOGICAL_AND -> truth(type, isTrue(type, target) && isTrue(type, operand));
          case LOGICAL_XOR -> truth(type, isTrue(type, target) != isTrue(type, operand));
          case BITWISE_OR -> target | operand;
          case BITWISE_AND -> target & operand;
          case BITWISE_XOR -> target ^ operand;
          case READ -> target;
          case WRITE -> operand;
          case SWAP_IF_EQUAL -> equal(type, compare, target) ? operand : target;
          case SWAP_IF_NOT_EQUAL -> equal(type, compare, target) ? target : operand;
          case SWAP_IF_LESS -> less(type, compare, target) ? operand : target;
          case SWAP_IF_LESS_OR_EQUAL -> atMost(type, compare, target) ? operand : target;
          case SWAP_IF_GREATER -> less(type, target, compare) ? operand : target;
          case SWAP_IF_GREATER_OR_EQUAL -> atMost(type, target, compare) ? operand : target;
          case MASKED_SWAP -> (operand & compare) | (target & ~compare);
        };
    return result & Elements.maskOf(type.byteSize());
  }

  private static boolean less(AtomicType type, long left, long right) {
    return switch (type) {
      case INT8 -> (byte) left < (byte) right;
      case INT16 -> (short) left < (short) right;
      case INT32 -> (int) left < (int) right;
      case INT64 -> left < right;
      case UINT8, UINT16, UINT32, UINT64 -> Long.compareUnsigned(left, right) < 0;
      case FLOAT, DOUBLE -> value(type, left) < value(type, right);
    };
  }

  private static boolean equal(AtomicType type, long left, long right) {
    return type.isFloating() ? value(type, left) == value(type, right) : left == right;
  }

  private static boolean atMost(AtomicType type, long left, long right) {
    return less(type, left, right) || equal(type, left, right);
  }

  private static boolean isTrue(AtomicType type, long bits) {
    return !equal(type, bits, 0);
  }

  private static long truth(AtomicType type, boolean truth) {
    int value = truth ? 1 : 0;
    return type.isFloating() ? bits(type, value) : value;
  }

  // A double has over twice a float's precision, so a sum or product of floats rounds as in float.
  private static double value(AtomicType type, long bits) {
    return type == AtomicType.FLOAT
        ? Float.intBitsToFloat((int) bits)
        : Double.longBitsToDouble(bits);
  }

  private static long bits(AtomicType type, double value) {
    return type == AtomicType.FLOAT
        ? Float.floatToRawIntBits((float) value)
        : Double.doubleToRawLongBits(value);
  }
}
