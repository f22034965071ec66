package io.jfabric;

/**
 * Promises that an operation takes effect after an earlier one to the same peer ({@code
 * FI_ORDER_*}). Plain atomics are writes; fetching and comparing ones are both reads and writes.
 */
public enum Ordering {
  READ_AFTER_READ,
  READ_AFTER_WRITE,
  READ_AFTER_SEND,
  WRITE_AFTER_READ,
  WRITE_AFTER_WRITE,
  WRITE_AFTER_SEND,
  SEND_AFTER_READ,
  SEND_AFTER_WRITE,
  /** Messages are matched in sending order. Always holds. */
  SEND_AFTER_SEND
}
