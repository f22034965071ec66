package io.jfabric;

/**
 * The least that a send's completion promises. Reads, writes and atomics always complete after the
 * target has applied them.
 */
public enum CompletionLevel {
  /** The buffer may be reused ({@code FI_INJECT_COMPLETE}). */
  INJECT,
  /**
   * The message no longer depends on its sender, and arrives even if that exits ({@code
   * FI_TRANSMIT_COMPLETE}). The default. Over TCP, a sender that is killed while its peer is behind
   * can still lose it; {@link #DELIVERY} holds even then.
   */
  TRANSMIT,
  /**
   * The receiving endpoint has the message: in its receive if one was posted, else among its
   * unexpected messages ({@code FI_DELIVERY_COMPLETE}).
   */
  DELIVERY,
  /** A receive has taken the message, or a peek has discarded it ({@code FI_MATCH_COMPLETE}). */
  MATCH
}
