package io.jfabric;

import io.jfabric.internal.CompletionEntry;
import org.jspecify.annotations.Nullable;

/**
 * The end of an operation ({@code fi_cq_tagged_entry} and {@code fi_cq_err_entry}). The caller owns
 * it and a queue fills it, again and again. Not thread-safe. Once it is filled, the operation's
 * buffers are free, except that a multi-receive's stays posted until {@link
 * CompletionFlag#MULTI_RECEIVE}.
 */
public sealed interface Completion permits CompletionEntry, InPlaceCompletion {
  /** An entry to be filled. */
  static Completion create() {
    return new CompletionEntry();
  }

  /** The context that the operation was posted with. */
  @Nullable Object context();

  /**
   * Whether the entry has a flag, which tells what kind of operation ended ({@code
   * fi_cq_entry.flags}).
   */
  boolean has(CompletionFlag flag);

  /** The bytes placed in the buffer or transmitted; for a peek, the message's length. */
  long length();

  /** The bytes that a truncation cut off ({@code olen}). */
  long overflowLength();

  /** Where a message starts in its multi-receive buffer; otherwise 0. */
  long offset();

  /** The sender's tag. */
  long tag();

  /** The peer's value, if the entry has {@link CompletionFlag#REMOTE_DATA}. */
  long data();

  /**
   * The other side, or null if that is not in the address vector. A successful receive names it
   * only with {@link Capability#SOURCE} ({@code fi_cq_readfrom}).
   */
  @Nullable Peer peer();

  /**
   * The other side's address, by which an unknown sender can be answered; null if there is none.
   */
  @Nullable Address peerAddress();

  /**
   * Whether earlier messages from this message's sender may be missing: it is the first over a new
   * link, after one that had carried messages was lost or aborted. The later ones are in order
   * again. {@link Endpoint.Builder#noReconnect} rules such gaps out.
   */
  default boolean followsGap() {
    return false;
  }

  /**
   * Whether this error entry belongs to no operation, and says that the peer at {@link
   * #peerAddress()} is lost for good. Only an endpoint with {@link Endpoint.Builder#noReconnect}
   * gets one, after the entries of the operations that failed with the link.
   */
  default boolean isPeerLoss() {
    return false;
  }

  /** Whether this is an error entry. */
  boolean failed();

  /**
   * Why the operation failed.
   *
   * @throws IllegalStateException if it did not
   */
  ErrorCode error();

  /** A sentence on the failure ({@code fi_cq_strerror}); empty for a success. */
  String errorMessage();
}
