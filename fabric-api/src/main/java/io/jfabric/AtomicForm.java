package io.jfabric;

/** The three families of atomic call. */
public enum AtomicForm {
  /** Updates the target ({@code fi_atomic}). */
  BASE,
  /** Also returns the old values ({@code fi_fetch_atomic}). */
  FETCH,
  /** Takes compare values and returns the old ones ({@code fi_compare_atomic}). */
  COMPARE;

  /**
   * Whether this form has the operator on the type, with any element count and on every provider
   * ({@code fi_query_atomic}, {@code fi_atomicvalid} and its relatives).
   */
  public boolean supports(AtomicOperator operator, AtomicType type) {
    boolean integer = !type.isFloating();
    return switch (operator) {
      case MIN, MAX, SUM, PRODUCT, LOGICAL_OR, LOGICAL_AND, LOGICAL_XOR, WRITE -> this != COMPARE;
      case BITWISE_OR, BITWISE_AND, BITWISE_XOR -> this != COMPARE && integer;
      case READ -> this == FETCH;
      case SWAP_IF_EQUAL,
          SWAP_IF_NOT_EQUAL,
          SWAP_IF_LESS,
          SWAP_IF_LESS_OR_EQUAL,
          SWAP_IF_GREATER,
          SWAP_IF_GREATER_OR_EQUAL ->
          this == COMPARE;
      case MASKED_SWAP -> this == COMPARE && integer;
    };
  }
}
