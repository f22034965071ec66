package io.jfabric;

import io.jfabric.internal.OperationDescriptor;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The general form of every post ({@code fi_msg}, {@code fi_msg_tagged}, {@code fi_msg_rma}, {@code
 * fi_msg_atomic} and their flags). Start with a verb, which clears all that came before, then add
 * what is needed:
 *
 * {@snippet :
 * endpoint.tryPost(operation.send(bob).tag(7).buffer(values, 8, 64).data(42).context(request));
 * }
 *
 * <p>A post copies the description, so one instance serves for any number of posts. Not
 * thread-safe. The segments are not copied: see {@link Endpoint} for when they are free.
 */
public sealed interface Operation permits OperationDescriptor {
  /** A description with no verb yet. */
  static Operation create() {
    return new OperationDescriptor();
  }

  /** Verb: sends a message ({@code fi_sendmsg}, {@code fi_tsendmsg}). */
  Operation send(Peer destination);

  /** Verb: receives from a peer or {@link Peer#ANY} ({@code fi_recvmsg}, {@code fi_trecvmsg}). */
  Operation receive(Peer source);

  /**
   * Verb: reads from a peer's region into the buffers ({@code fi_readmsg}).
   *
   * @param key the region's {@link MemoryRegion#key()}
   * @param remoteOffset where the access starts, in bytes from the start of the region
   */
  Operation read(Peer target, long key, long remoteOffset);

  /**
   * Verb: writes the buffers to a peer's region ({@code fi_writemsg}).
   *
   * @param key the region's {@link MemoryRegion#key()}
   * @param remoteOffset where the access starts, in bytes from the start of the region
   */
  Operation write(Peer target, long key, long remoteOffset);

  /**
   * Verb: applies an operator to elements of a peer's region, each one atomically ({@code
   * fi_atomicmsg}). The buffers hold the operands. With {@link #result} it fetches, and with {@link
   * #compare} too it compares. The offset must be a multiple of the element's size.
   *
   * @param key the region's {@link MemoryRegion#key()}
   * @param remoteOffset where the access starts, in bytes from the start of the region
   */
  Operation atomic(
      Peer target, long key, long remoteOffset, AtomicOperator operator, AtomicType type);

  /** Verb: adds to a local counter, usually {@link #after} another ({@code FI_OP_CNTR_ADD}). */
  Operation addToCounter(Counter counter, long amount);

  /** Verb: sets a local counter ({@code FI_OP_CNTR_SET}). */
  Operation setCounter(Counter counter, long value);

  /** Appends a buffer. Several form one run of bytes; with none the length is zero. */
  Operation buffer(MemorySegment segment);

  /**
   * Appends part of a segment as a buffer.
   *
   * @param offset where the part starts in the segment, in bytes
   * @param length the part's length in bytes
   */
  Operation buffer(MemorySegment segment, long offset, long length);

  /** Where an atomic puts the old values. */
  Operation result(MemorySegment segment);

  /**
   * Where an atomic puts the old values, as part of a segment.
   *
   * @param offset where the part starts in the segment, in bytes
   * @param length the part's length in bytes
   */
  Operation result(MemorySegment segment, long offset, long length);

  /** An atomic's compare values. */
  Operation compare(MemorySegment segment);

  /**
   * An atomic's compare values, as part of a segment.
   *
   * @param offset where the part starts in the segment, in bytes
   * @param length the part's length in bytes
   */
  Operation compare(MemorySegment segment, long offset, long length);

  /** Makes a send or receive tagged. */
  Operation tag(long tag);

  /** The tag bits that a receive does not compare. */
  Operation ignore(long mask);

  /**
   * A value for the peer's completion ({@code FI_REMOTE_CQ_DATA}). A write or atomic that has one
   * gives the target an entry once its bytes are in place.
   */
  Operation data(long data);

  /** Any object, which the completion gives back and {@link Endpoint#cancel} takes. */
  Operation context(@Nullable Object context);

  /** Names the operation in a layer's own terms, for stall warnings and checking tools. */
  Operation label(@Nullable Object label);

  /** What this send's completion promises, in place of the endpoint's level. */
  Operation level(CompletionLevel level);

  /** Reports success even on an endpoint with selective completion ({@code FI_COMPLETION}). */
  Operation completion();

  /** Reports only failure, on any endpoint. With {@link #inject()} this is {@code fi_inject}. */
  Operation noCompletion();

  /** Copies the source at the call, so that it may be reused at once ({@code FI_INJECT}). */
  Operation inject();

  /** Promises another post soon, so that the provider may batch ({@code FI_MORE}). */
  Operation more();

  /**
   * Holds this and later transmits to the peer until the earlier ones have completed ({@code
   * FI_FENCE}). They see what the earlier ones have written, a message into a posted receive
   * included. This one's completion also means that the earlier ones have reached its {@link
   * #level}.
   */
  Operation fence();

  /**
   * Defers a transmit or counter update until the counter reaches the threshold ({@code
   * FI_TRIGGER}). Only successes count, so it stays deferred if an operation that it follows fails;
   * see {@link #afterSuccessesAndErrors}. Its buffers are read when it starts.
   */
  Operation after(Counter counter, long threshold);

  /**
   * As {@link #after}, but the counter's errors count toward the threshold too, as for libfabric's
   * deferred work ({@code FI_QUEUE_WORK}). A chain of operations then runs on past one that failed.
   *
   * @param counter whose successes and errors are added up
   * @param threshold the unsigned sum at which the operation starts
   * @return this description
   */
  default Operation afterSuccessesAndErrors(Counter counter, long threshold) {
    return ((OperationDescriptor) this).after(counter, threshold, true);
  }

  /**
   * Packs message after message into one buffer, until less than {@link
   * Endpoint.Builder#minMultiReceiveBytes} is left ({@code FI_MULTI_RECV}).
   */
  Operation multiReceive();

  /**
   * Reports the oldest matching unexpected message and leaves it, or fails with {@link
   * ErrorCode#ENOMSG} ({@code FI_PEEK}).
   */
  Operation peek();

  /**
   * Makes a {@link #peek()} that finds nothing stay posted until a matching message is unexpected.
   * libfabric has no such flag; it spares a blocking probe the polling.
   */
  Operation untilMatched();

  /**
   * With {@link #peek()}, reserves the message for this context; without, receives the message that
   * this context reserved ({@code FI_CLAIM}).
   */
  Operation claim();

  /** Drops the peeked or claimed message ({@code FI_DISCARD}). */
  Operation discard();
}
