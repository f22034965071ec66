package io.jfabric;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.time.temporal.ChronoUnit;

/**
 * An endpoint's verbs as calls that wait, which suits a virtual thread per request. An operation
 * that is waited for here is counted as usual, but its completion comes to the caller and not to
 * the queue. A failure is thrown as a {@link FabricException}. However a call ends, the buffers are
 * free again.
 *
 * <p>A receive that fails with {@link ErrorCode#ETRUNC} or {@link ErrorCode#EADDRNOTAVAIL} has
 * taken its message. To learn that message's tag, length and sender, use {@link #perform(Operation,
 * Completion, Duration)} with an entry of your own; the other forms throw without one.
 *
 * <p>Any number of threads may wait at once, unless the domain has {@link Threading#DOMAIN}: the
 * caller then serialises all calls on it and its objects.
 */
public interface BlockingEndpoint {
  /**
   * Sends a tagged message and waits for its completion.
   *
   * @throws FabricException if the operation failed
   */
  void sendTagged(MemorySegment buffer, Peer destination, long tag) throws InterruptedException;

  /**
   * Sends an untagged message and waits for its completion.
   *
   * @throws FabricException if the operation failed
   */
  void send(MemorySegment buffer, Peer destination) throws InterruptedException;

  /**
   * Waits for a tagged message, and returns a new entry that describes it.
   *
   * @param source the sender, or {@link Peer#ANY}; without {@link Capability#DIRECTED_RECEIVE}, any
   *     sender matches
   * @param tag what the message's tag must equal outside the ignored bits
   * @param ignore the tag bits that are not compared
   * @throws FabricException if the operation failed
   */
  Completion receiveTagged(MemorySegment buffer, Peer source, long tag, long ignore)
      throws InterruptedException;

  /**
   * Waits for an untagged message, and returns a new entry that describes it.
   *
   * @param source the sender, or {@link Peer#ANY}; without {@link Capability#DIRECTED_RECEIVE}, any
   *     sender matches
   * @throws FabricException if the operation failed
   */
  Completion receive(MemorySegment buffer, Peer source) throws InterruptedException;

  /**
   * Fills the buffer from a peer's region, and waits until it is full.
   *
   * @param key the region's {@link MemoryRegion#key()}
   * @param remoteOffset where the access starts, in bytes from the start of the region
   * @throws FabricException if the operation failed
   */
  default void read(MemorySegment buffer, Peer target, long key, long remoteOffset)
      throws InterruptedException {
    perform(Operation.create().read(target, key, remoteOffset).buffer(buffer));
  }

  /**
   * Writes the buffer to a peer's region, and waits until the bytes are there.
   *
   * @param key the region's {@link MemoryRegion#key()}
   * @param remoteOffset where the access starts, in bytes from the start of the region
   * @throws FabricException if the operation failed
   */
  default void write(MemorySegment buffer, Peer target, long key, long remoteOffset)
      throws InterruptedException {
    perform(Operation.create().write(target, key, remoteOffset).buffer(buffer));
  }

  /**
   * Posts any operation but a multi-receive, and waits for its end with no time-out. An interrupt
   * acts as for {@link #perform(Operation, Completion, Duration)}.
   *
   * @return a new entry that describes the operation
   * @throws FabricException if the operation failed
   */
  default Completion perform(Operation operation) throws InterruptedException {
    return perform(operation, Completion.create(), ChronoUnit.FOREVER.getDuration());
  }

  /**
   * Posts any operation but a multi-receive, waits for its end and fills the entry. A time-out or
   * an interrupt ends the operation on this side, but cannot call back what has left: a send may
   * still be received, and a write or an atomic may still take effect, wholly or in part. So do not
   * repeat a fetch-and-add blindly. If a long message was under way, its other side fails too.
   *
   * @return the entry
   * @throws FabricException if the operation failed, with the entry filled all the same; the code
   *     is {@link ErrorCode#ETIMEDOUT} if the time ran out
   */
  Completion perform(Operation operation, Completion entry, Duration timeout)
      throws InterruptedException;

  /**
   * Waits for room and posts. The completion goes to the queue.
   *
   * @return false if the time ran out, and nothing was posted
   */
  @CheckReturnValue
  boolean post(Operation operation, Duration timeout) throws InterruptedException;
}
