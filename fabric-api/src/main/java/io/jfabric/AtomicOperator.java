package io.jfabric;

/**
 * What an atomic operation does to each target element ({@code fi_op}). Comparisons are those of C:
 * a NaN compares unequal to everything, and the two zeros are equal.
 */
public enum AtomicOperator {
  /** Stores the operand if it is less than the target. */
  MIN,
  /** Stores the operand if it is greater than the target. */
  MAX,
  SUM,
  PRODUCT,
  /** Stores 1 or 0, as do the other logical operators. */
  LOGICAL_OR,
  LOGICAL_AND,
  LOGICAL_XOR,
  BITWISE_OR,
  BITWISE_AND,
  BITWISE_XOR,
  /** Changes nothing and takes no operand; only for {@link AtomicForm#FETCH}. */
  READ,
  WRITE,
  /** Stores the operand if {@code compare == target} ({@code FI_CSWAP}). */
  SWAP_IF_EQUAL,
  /** Stores the operand if {@code compare != target}. */
  SWAP_IF_NOT_EQUAL,
  /** Stores the operand if {@code compare < target}. */
  SWAP_IF_LESS,
  /** Stores the operand if {@code compare <= target}. */
  SWAP_IF_LESS_OR_EQUAL,
  /** Stores the operand if {@code compare > target}. */
  SWAP_IF_GREATER,
  /** Stores the operand if {@code compare >= target}. */
  SWAP_IF_GREATER_OR_EQUAL,
  /** Stores the operand's bits where {@code compare} has a 1 ({@code FI_MSWAP}). */
  MASKED_SWAP
}
