package io.jfabric.contract;

import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import java.math.BigInteger;

/** What fi_atomic says, in plain Java and by other means than the core's: integers are exact. */
final class AtomicModel {
  private AtomicModel() {}

  static long apply(
      AtomicOperator operator, AtomicType type, long target, long operand, long compare) {
    return switch (type) {
      case FLOAT, DOUBLE -> floating(operator, type == AtomicType.FLOAT, target, operand, compare);
      default ->
          integer(operator, exact(type, target), exact(type, operand), exact(type, compare))
              .longValue();
    };
  }

  private static BigInteger exact(AtomicType type, long bits) {
    BigInteger range = BigInteger.ONE.shiftLeft(8 * type.byteSize());
    BigInteger value = BigInteger.valueOf(bits).mod(range);
    return type.name().startsWith("INT") && value.testBit(8 * type.byteSize() - 1)
        ? value.subtract(range)
        : value;
  }

  private static BigInteger integer(
      AtomicOperator operator, BigInteger t, BigInteger o, BigInteger c) {
    return switch (operator) {
      case MIN -> t.min(o);
      case MAX -> t.max(o);
      case SUM -> t.add(o);
      case PRODUCT -> t.multiply(o);
      case LOGICAL_OR, LOGICAL_AND, LOGICAL_XOR ->
          logical(operator, t.signum() != 0, o.signum() != 0) ? BigInteger.ONE : BigInteger.ZERO;
      case BITWISE_OR -> t.or(o);
      case BITWISE_AND -> t.and(o);
      case BITWISE_XOR -> t.xor(o);
      case MASKED_SWAP -> o.and(c).or(t.andNot(c));
      default -> stores(operator, c.compareTo(t), 0) ? o : t;
    };
  }

  private static long floating(
      AtomicOperator operator, boolean single, long target, long operand, long compare) {
    double t = single ? Float.intBitsToFloat((int) target) : Double.longBitsToDouble(target);
    double o = single ? Float.intBitsToFloat((int) operand) : Double.longBitsToDouble(operand);
    double c = single ? Float.intBitsToFloat((int) compare) : Double.longBitsToDouble(compare);
    return switch (operator) {
      case MIN -> o < t ? operand : target;
      case MAX -> o > t ? operand : target;
      case SUM ->
          single
              ? Float.floatToRawIntBits((float) t + (float) o)
              : Double.doubleToRawLongBits(t + o);
      case PRODUCT ->
          single
              ? Float.floatToRawIntBits((float) t * (float) o)
              : Double.doubleToRawLongBits(t * o);
      case LOGICAL_OR, LOGICAL_AND, LOGICAL_XOR ->
          bitsOf(single, logical(operator, t != 0, o != 0) ? 1 : 0);
      default -> stores(operator, c, t) ? operand : target;
    };
  }

  static long bitsOf(boolean single, double value) {
    return single ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value);
  }

  private static boolean logical(AtomicOperator operator, boolean t, boolean o) {
    return operator == AtomicOperator.LOGICAL_OR
        ? t || o
        : operator == AtomicOperator.LOGICAL_AND ? t && o : t ^ o;
  }

  private static boolean stores(AtomicOperator operator, double compare, double target) {
    return switch (operator) {
      case SWAP_IF_EQUAL -> compare == target;
      case SWAP_IF_NOT_EQUAL -> compare != target;
      case SWAP_IF_LESS -> compare < target;
      case SWAP_IF_LESS_OR_EQUAL -> compare <= target;
      case SWAP_IF_GREATER -> compare > target;
      case SWAP_IF_GREATER_OR_EQUAL -> compare >= target;
      default -> operator == AtomicOperator.WRITE;
    };
  }
}
