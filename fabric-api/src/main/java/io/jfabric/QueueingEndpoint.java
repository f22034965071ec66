package io.jfabric;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * An endpoint's verbs as posts that are never refused, and that can complete in place. This is the
 * style of MPI and UCX; libfabric has no such calls.
 *
 * {@snippet :
 * QueueingEndpoint posts = endpoint.queueing();
 * InPlaceCompletion reply = InPlaceCompletion.create();
 * posts.receiveTagged(buffer, 0, buffer.byteSize(), bob, 7, 0, reply);
 * if (posts.await(reply, Duration.ofSeconds(5)) && !reply.failed()) {
 *   use(buffer, reply.length());
 * }
 * }
 *
 * <p>A transmit that cannot start waits in a queue of its peer's, in order with all others to that
 * peer, and starts during progress once there is room. It holds up no other peer. Only the heap
 * limits these posts, so a caller that may outrun its peers counts what is pending and waits. They
 * do take {@link Setting#TRANSMIT_SLOTS} and {@link Setting#RECEIVE_SLOTS} away from the {@code
 * try} methods of {@link Endpoint}.
 *
 * <p>An operation that is posted with an entry is counted as usual, and ends in that entry, success
 * or error, and not in the completion queue. It may have ended when the post returns. Closing the
 * endpoint ends it with {@link ErrorCode#ECANCELED}, unless it is a transmit that finishes within
 * {@link Setting#LINGER}. Misuse throws as for any post, and {@link IllegalStateException} for an
 * entry that is not done. Threads and buffers are as for any {@link Endpoint}.
 */
public interface QueueingEndpoint {
  /**
   * Sends part of a segment as a tagged message with remote data ({@code fi_tsenddata}), at the
   * endpoint's {@link Endpoint.Builder#completionLevel level}.
   *
   * @param buffer holds the message
   * @param offset where the message starts in the buffer, in bytes
   * @param length the message's length in bytes
   * @param destination the receiver
   * @param tag what a receive matches
   * @param data the receiver's {@link Completion#data()}; values that fit 32 unsigned bits are
   *     cheapest
   * @param entry where the send ends
   */
  void sendTagged(
      MemorySegment buffer,
      long offset,
      long length,
      Peer destination,
      long tag,
      long data,
      InPlaceCompletion entry);

  /**
   * Receives a tagged message into part of a segment ({@code fi_trecv}).
   *
   * @param buffer takes the message
   * @param offset where the message is to start in the buffer, in bytes
   * @param length the most bytes to take
   * @param source the sender, or {@link Peer#ANY}
   * @param tag what the message's tag must equal outside the ignored bits
   * @param ignore the tag bits that are not compared
   * @param entry where the receive ends
   */
  void receiveTagged(
      MemorySegment buffer,
      long offset,
      long length,
      Peer source,
      long tag,
      long ignore,
      InPlaceCompletion entry);

  /**
   * Posts any operation but a multi-receive, to end in an entry.
   *
   * @param operation may be reused as soon as this returns
   * @param entry where the operation ends, whatever it says of completions
   */
  void post(Operation operation, InPlaceCompletion entry);

  /**
   * Posts any operation, to end in the completion queue, even if that is full.
   *
   * @param operation may be reused as soon as this returns
   */
  void post(Operation operation);

  /**
   * Makes progress until an entry is done. The cost does not grow with the number of other threads
   * that wait. The operation stays pending if the wait ends early.
   *
   * @param entry one of this endpoint's, which no other thread waits for
   * @param timeout how long to wait
   * @return false if the time ran out
   * @throws InterruptedException if the thread is interrupted before the entry is done
   */
  @CheckReturnValue
  boolean await(InPlaceCompletion entry, Duration timeout) throws InterruptedException;

  /**
   * As {@link #await}, until any of several entries is done.
   *
   * @param entries those to wait for; null elements are skipped
   * @param timeout how long to wait
   * @return the lowest index of an entry that is done, or -1 if the time ran out
   * @throws IllegalArgumentException if there is no entry to wait for
   * @throws InterruptedException if the thread is interrupted before an entry is done
   */
  @CheckReturnValue
  int awaitAny(@Nullable InPlaceCompletion[] entries, Duration timeout) throws InterruptedException;

  /**
   * As {@link Endpoint#cancel}, for the operation that is to end in an entry.
   *
   * @param entry one of this endpoint's
   * @return whether it has an operation that could still be cancelled
   */
  boolean cancel(InPlaceCompletion entry);

  /**
   * Has a pending operation end in the completion queue after all, for a caller that will not wait
   * for it. The entry stays pending, as after {@link #begin}, until {@link #complete}, and can
   * still {@link #cancel} the operation.
   *
   * @param entry one of this endpoint's
   * @param context the context of the operation's entry in the queue
   * @return false if the entry has no pending operation, and nothing has changed
   */
  @CheckReturnValue
  boolean reportToQueue(InPlaceCompletion entry, @Nullable Object context);

  /**
   * Makes an entry pending for work of the caller's own, such as a collective, so that threads can
   * wait for that as they do for an operation ({@code MPI_Grequest_start}).
   *
   * @param entry an entry that is done
   */
  void begin(InPlaceCompletion entry);

  /**
   * Ends the work of {@link #begin} as a success of no length, and wakes the thread that waits for
   * it ({@code MPI_Grequest_complete}).
   *
   * @param entry a pending entry
   * @throws IllegalStateException if the entry is done, or its operation is pending
   */
  void complete(InPlaceCompletion entry);
}
