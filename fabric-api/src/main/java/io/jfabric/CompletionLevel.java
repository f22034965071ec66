package io.jfabric;

/**
 * The least that a send's completion promises. Reads, writes and atomics always complete after the
 * target has applied them. A send that names no level has {@link
 * ProviderInfo#defaultCompletionLevel()}.
 */
public enum CompletionLevel {
  /** The buffer may be reused ({@code FI_INJECT_COMPLETE}). */
  INJECT,
  /**
   * The message no longer depends on its sender, and arrives even if that is killed ({@code
   * FI_TRANSMIT_COMPLETE}). Over TCP the peer acknowledges it, and must make progress for that.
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
