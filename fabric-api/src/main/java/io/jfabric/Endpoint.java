package io.jfabric;

import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Sends, receives and reaches remote memory ({@code fid_ep}). Each verb has a short form here, and
 * {@link #tryPost} takes the general one.
 *
 * <p>A {@code try} method returns {@code false} when there is no room ({@code FI_EAGAIN}); reading
 * the completion queue makes some. Once it returns {@code true} the operation ends exactly once,
 * and owns its buffer until then.
 *
 * <p>Any thread may call, unless the domain has {@link Threading#DOMAIN}: the caller then
 * serialises all calls on it and its objects. A transmit's buffer must not change, and a receive's
 * or read's must not be used, until the completion or the count. An inject's is free when the call
 * returns.
 */
public interface Endpoint extends AutoCloseable {
  /** Where peers reach this endpoint ({@code fi_getname}). */
  Address address();

  /**
   * Sends an untagged message ({@code fi_send}).
   *
   * @param context any object or null, which the completion gives back
   * @return false if there is no room and nothing was posted; read the completion queue and try
   *     again
   */
  @CheckReturnValue
  boolean trySend(MemorySegment buffer, Peer destination, @Nullable Object context);

  /**
   * Sends a tagged message ({@code fi_tsend}).
   *
   * @param context any object or null, which the completion gives back
   * @return false if there is no room and nothing was posted; read the completion queue and try
   *     again
   */
  @CheckReturnValue
  boolean trySendTagged(MemorySegment buffer, Peer destination, long tag, @Nullable Object context);

  /**
   * Sends at most {@link ProviderInfo#maxInjectBytes()} and gives the buffer back at once ({@code
   * fi_inject}). Success is counted but has no completion; failure has one, with no context. The
   * message leaves within the call, unless its link is still being set up, the receiver has no
   * memory left for unexpected messages, or the kernel's buffer for a TCP connection is full; it
   * then needs later progress.
   *
   * @return false if there is no room and nothing was posted; read the completion queue and try
   *     again
   */
  @CheckReturnValue
  boolean tryInject(MemorySegment buffer, Peer destination);

  /**
   * Sends a tagged message of at most {@link ProviderInfo#maxInjectBytes()}, and gives the buffer
   * back at once ({@code fi_tinject}). As for {@link #tryInject}, only a failure has a completion.
   *
   * @return false if there is no room and nothing was posted; read the completion queue and try
   *     again
   */
  @CheckReturnValue
  boolean tryInjectTagged(MemorySegment buffer, Peer destination, long tag);

  /**
   * Receives an untagged message from a peer or {@link Peer#ANY} ({@code fi_recv}).
   *
   * @param source the sender, or {@link Peer#ANY}; without {@link Capability#DIRECTED_RECEIVE}, any
   *     sender matches
   * @param context any object or null, which the completion gives back
   * @return false if there is no room and nothing was posted; read the completion queue and try
   *     again
   */
  @CheckReturnValue
  boolean tryReceive(MemorySegment buffer, Peer source, @Nullable Object context);

  /**
   * Receives a tagged message ({@code fi_trecv}).
   *
   * @param source the sender, or {@link Peer#ANY}; without {@link Capability#DIRECTED_RECEIVE}, any
   *     sender matches
   * @param tag what the message's tag must equal outside the ignored bits
   * @param ignore the tag bits that are not compared
   * @param context any object or null, which the completion gives back
   * @return false if there is no room and nothing was posted; read the completion queue and try
   *     again
   */
  @CheckReturnValue
  boolean tryReceiveTagged(
      MemorySegment buffer, Peer source, long tag, long ignore, @Nullable Object context);

  /**
   * Fills the buffer from a peer's region ({@code fi_read}).
   *
   * @param key the region's {@link MemoryRegion#key()}
   * @param remoteOffset where the access starts, in bytes from the start of the region
   * @param context any object or null, which the completion gives back
   * @return false if there is no room and nothing was posted; read the completion queue and try
   *     again
   */
  @CheckReturnValue
  boolean tryRead(
      MemorySegment buffer, Peer target, long key, long remoteOffset, @Nullable Object context);

  /**
   * Writes the buffer to a peer's region ({@code fi_write}).
   *
   * @param key the region's {@link MemoryRegion#key()}
   * @param remoteOffset where the access starts, in bytes from the start of the region
   * @param context any object or null, which the completion gives back
   * @return false if there is no room and nothing was posted; read the completion queue and try
   *     again
   */
  @CheckReturnValue
  boolean tryWrite(
      MemorySegment buffer, Peer target, long key, long remoteOffset, @Nullable Object context);

  /**
   * Writes at most {@link ProviderInfo#maxInjectBytes()} to a peer's region, and gives the buffer
   * back at once ({@code fi_inject_write}). As for {@link #tryInject}, only a failure has a
   * completion.
   *
   * @param key the region's {@link MemoryRegion#key()}
   * @param remoteOffset where the access starts, in bytes from the start of the region
   * @return false if there is no room and nothing was posted; read the completion queue and try
   *     again
   */
  @CheckReturnValue
  boolean tryInjectWrite(MemorySegment buffer, Peer target, long key, long remoteOffset);

  /**
   * Posts any operation. The description may be reused as soon as this returns.
   *
   * @return false if there is no room and nothing was posted; read the completion queue and try
   *     again
   */
  @CheckReturnValue
  boolean tryPost(Operation operation);

  /**
   * Asks to cancel the oldest receive, or else transmit, with this very context that can still be
   * cancelled ({@code fi_cancel}): a receive or send that is not matched yet, or a transmit that
   * has not started. It still ends exactly once: with {@link ErrorCode#ECANCELED}, or as usual if
   * the match wins the race.
   *
   * @return whether there was such an operation
   */
  boolean cancel(Object context);

  /**
   * Gives up on a peer without its help. Every operation tied to it fails with {@link
   * ErrorCode#ECONNABORTED}, and their buffers are free when this returns. The peer sees this
   * endpoint leave; a later post makes contact afresh.
   */
  void abort(Peer peer);

  /**
   * What carries the traffic to a peer, such as {@code shm} or {@code tcp} under the provider
   * {@code auto}, or {@code self}; empty while there is no contact.
   */
  Optional<String> transportTo(Peer peer);

  /** The same verbs as calls that wait. Thread-safe as far as the endpoint is. */
  BlockingEndpoint blocking();

  /**
   * The same verbs as posts that are never refused, and that can complete in place.
   *
   * @return the same object every time, thread-safe as far as the endpoint is
   */
  default QueueingEndpoint queueing() {
    throw new UnsupportedOperationException(getClass().getName() + " cannot queue posts");
  }

  /**
   * The same verbs as calls that return futures. The first call gives the domain a progress thread,
   * as {@link Progress#AUTO} does.
   *
   * @return the same object every time
   * @throws IllegalStateException under {@link Threading#DOMAIN}
   */
  default AsyncEndpoint async() {
    throw new UnsupportedOperationException(getClass().getName() + " returns no futures");
  }

  /** What has passed through the endpoint and what it holds, as of now. */
  EndpointStatistics statistics();

  /**
   * What is pending, for people to read: posted receives, transmits and unexpected messages. An
   * operation shows its label, or else its context: as text if that is a string, a number, an enum
   * constant or {@link java.util.Formattable}.
   */
  String describePending();

  /**
   * Closes the endpoint ({@code fi_close}). Accepted transmits get {@link Setting#LINGER} to leave,
   * and a warning in the log if they fail meanwhile or do not finish. Those that still wait for a
   * counter, or that a {@link BlockingEndpoint} call waits for, are dropped at once. Nothing that
   * is still posted gets a completion. If another thread is closing the endpoint, this waits for
   * it.
   */
  @Override
  void close();

  /** Stands for {@code fi_ep_bind}, {@code fi_setopt} and {@code fi_enable}. Not thread-safe. */
  interface Builder {
    /** The peers of a connectionless endpoint, which must have them. */
    Builder addressVector(AddressVector peers);

    /** The queue for both directions. Without a queue, errors are counted and logged. */
    Builder completionQueue(CompletionQueue queue);

    /** The queue for sends, reads, writes and atomics. */
    Builder transmitQueue(CompletionQueue queue);

    /** The queue for receives, and for peers' writes with data. */
    Builder receiveQueue(CompletionQueue queue);

    /**
     * Transmits report success only if they ask with {@link Operation#completion()} ({@code
     * FI_SELECTIVE_COMPLETION}).
     */
    Builder selectiveTransmit();

    /** Receives report success only if they ask. Peeks and releases are always reported. */
    Builder selectiveReceive();

    /** Binds a counter. Each kind takes one. */
    Builder counter(Counter counter, Counted... kinds);

    /**
     * Where connection events go, or {@link Event.Kind#PEER_LEFT} for a connectionless endpoint.
     */
    Builder eventQueue(EventQueue events);

    /**
     * Makes the loss of a link final, so that nothing is ever delivered beyond a gap. When the link
     * to a peer is lost, refused or aborted, later transmits to that address and receives directed
     * at it fail with the same error, and its attempts to connect again are refused. Messages that
     * had arrived whole can still be received.
     *
     * <p>Unless the application aborted the peer, the receive queue also gets one error entry that
     * has {@link Completion#isPeerLoss()}, so that receives from {@link Peer#ANY} need not wait in
     * vain. The endpoint remembers every lost address until it closes. Without this option the next
     * post connects again; see {@link Completion#followsGap()}.
     *
     * @return this builder
     */
    default Builder noReconnect() {
      throw new UnsupportedOperationException(
          getClass().getName() + " cannot turn reconnecting off");
    }

    /** Takes receives from a shared queue, in place of the endpoint's own. */
    Builder sharedReceiveQueue(SharedReceiveQueue receives);

    /**
     * The level of sends that name none; {@link ProviderInfo#defaultCompletionLevel()} by default.
     */
    Builder completionLevel(CompletionLevel level);

    /**
     * A multi-receive buffer is released once less than this is left, or nothing; 64 by default
     * ({@code FI_OPT_MIN_MULTI_RECV}).
     */
    Builder minMultiReceiveBytes(long bytes);

    /** Opens a reliable or a datagram endpoint, as the hints say. */
    Endpoint open();

    /** Opens an endpoint that is yet to {@link ConnectedEndpoint#connect connect}. */
    ConnectedEndpoint openConnected();

    /**
     * Opens an endpoint that is yet to {@link ConnectedEndpoint#accept accept} the request, which
     * must have come to a listener of this domain.
     */
    ConnectedEndpoint openConnected(ConnectionRequest request);
  }
}
