package io.jfabric;

/** What an application asks of a provider. Using one that was not asked for is refused. */
public enum Capability {
  /** Untagged messages ({@code FI_MSG}). */
  MESSAGE,
  /** Tagged messages ({@code FI_TAGGED}). */
  TAGGED,
  /** Reads and writes of remote memory ({@code FI_RMA}). */
  RMA,
  /** Atomic operations on remote memory ({@code FI_ATOMIC}). */
  ATOMIC,
  /** Receives honour their source; without this it is ignored ({@code FI_DIRECTED_RECV}). */
  DIRECTED_RECEIVE,
  /** Receive completions name the sender's {@link Peer} ({@code FI_SOURCE}). */
  SOURCE,
  /**
   * A message from a sender that is not in the address vector is delivered with {@link
   * ErrorCode#EADDRNOTAVAIL} ({@code FI_SOURCE_ERR}). Implies {@link #SOURCE}.
   */
  SOURCE_ERROR,
  /** One buffer receives many messages ({@code FI_MULTI_RECV}). */
  MULTI_RECEIVE,
  /** The target counts remote reads and writes ({@code FI_RMA_EVENT}). */
  RMA_EVENT,
  /** Operations can wait for a counter ({@code FI_TRIGGER}). */
  TRIGGER,
  /** Operations can wait for all earlier ones to the same peer ({@code FI_FENCE}). */
  FENCE
}
