package io.jfabric;

/** What a {@link Completion} is about ({@code fi_cq_entry.flags}). */
public enum CompletionFlag {
  SEND,
  RECEIVE,
  /** An untagged message. */
  MESSAGE,
  TAGGED,
  RMA,
  ATOMIC,
  READ,
  WRITE,
  /** A peer wrote to local memory. The entry has no context. */
  REMOTE_WRITE,
  /** {@link Completion#data()} holds a value from the peer ({@code FI_REMOTE_CQ_DATA}). */
  REMOTE_DATA,
  /**
   * A multi-receive buffer is released ({@code FI_MULTI_RECV}). This is the buffer's last entry and
   * carries no message.
   */
  MULTI_RECEIVE
}
