package io.jfabric;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An endpoint's verbs as calls that return futures. Any thread may call.
 *
 * {@snippet :
 * AsyncEndpoint async = endpoint.async();
 * CompletableFuture<ReceivedMessage> reply = async.receiveTaggedMessage(server, call, 0, 1 << 20);
 * async.sendTagged(request, server, call).thenCompose(sent -> reply).thenAccept(this::use).join();
 * }
 *
 * <p>An operation waits for room by itself, as for {@link QueueingEndpoint}, and owns its buffers
 * until its future is done. It is counted as usual, and has no entry in the completion queue. A
 * failure completes the future with a {@link FabricException}; misuse throws at the call. Closing
 * the endpoint completes what is pending, with {@link ErrorCode#ECANCELED} unless it is a transmit
 * that finishes within {@link Setting#LINGER}.
 *
 * <p>The domain has a progress thread from {@link Endpoint#async()} on. Callbacks run on that
 * thread or on any other that waits or makes progress in the domain, with no lock held. They may
 * post, close the endpoint and its domain, and wait for these futures. Such a wait runs the later
 * callbacks and ends only after them, so prefer to compose futures. Where more than 128 callbacks
 * wait at once, later ones run on new threads, so hold no lock across such a wait. A callback that
 * blocks on anything else may hold up the whole domain.
 *
 * <p>To {@code cancel} a future that was returned here, or to complete it as {@code orTimeout}
 * does, first ends its operation as a time-out of {@link BlockingEndpoint#perform(Operation,
 * Completion, java.time.Duration)} does. If the operation has just ended, its result stands, and
 * the call returns false.
 *
 * <p>In a simulation, {@code join} and {@code get} on these futures, and on those that are derived
 * from them, wait in virtual time and replay. Pass any other future through {@link #adopt}, such as
 * that of {@link CompletableFuture#allOf}. The JDK's own executors and timers do not replay.
 */
public interface AsyncEndpoint {
  /**
   * Posts any operation but a multi-receive.
   *
   * @param operation may be reused as soon as this returns
   * @return the operation's completion, which is the caller's to keep
   */
  CompletableFuture<Completion> perform(Operation operation);

  /**
   * Sends an untagged message.
   *
   * @param buffer the message
   * @param destination the receiver
   * @return the send's completion
   */
  default CompletableFuture<Completion> send(MemorySegment buffer, Peer destination) {
    return perform(Operation.create().send(destination).buffer(buffer));
  }

  /**
   * Sends a tagged message.
   *
   * @param buffer the message
   * @param destination the receiver
   * @param tag what a receive matches
   * @return the send's completion
   */
  default CompletableFuture<Completion> sendTagged(
      MemorySegment buffer, Peer destination, long tag) {
    return perform(Operation.create().send(destination).tag(tag).buffer(buffer));
  }

  /**
   * Receives an untagged message into a buffer.
   *
   * @param buffer takes the message
   * @param source the sender, or {@link Peer#ANY}
   * @return the completion, with the message's length and sender
   */
  default CompletableFuture<Completion> receive(MemorySegment buffer, Peer source) {
    return perform(Operation.create().receive(source).buffer(buffer));
  }

  /**
   * Receives a tagged message into a buffer.
   *
   * @param buffer takes the message
   * @param source the sender, or {@link Peer#ANY}
   * @param tag what the message's tag must equal outside the ignored bits
   * @param ignore the tag bits that are not compared
   * @return the completion, with the message's length, tag and sender
   */
  default CompletableFuture<Completion> receiveTagged(
      MemorySegment buffer, Peer source, long tag, long ignore) {
    return perform(Operation.create().receive(source).tag(tag).ignore(ignore).buffer(buffer));
  }

  /**
   * Receives an untagged message of unknown size; see {@link #receiveTaggedMessage}.
   *
   * @param source the sender, or {@link Peer#ANY}
   * @param maxBytes the longest message to accept
   * @return the message
   */
  CompletableFuture<ReceivedMessage> receiveMessage(Peer source, int maxBytes);

  /**
   * Receives a tagged message of unknown size. As with {@code MPI_Mprobe}, a receive that has a
   * buffer and matches the same message goes first, whenever it was posted.
   *
   * @param source the sender, or {@link Peer#ANY}
   * @param tag what the message's tag must equal outside the ignored bits
   * @param ignore the tag bits that are not compared
   * @param maxBytes the longest message to accept. A longer one, or one that the heap has no room
   *     for, is dropped and fails the future with {@link ErrorCode#ETRUNC}.
   * @return the message
   */
  CompletableFuture<ReceivedMessage> receiveTaggedMessage(
      Peer source, long tag, long ignore, int maxBytes);

  /**
   * Fills a buffer from a peer's region.
   *
   * @param buffer takes the bytes
   * @param target the region's owner
   * @param key the region's {@link MemoryRegion#key()}
   * @param remoteOffset where the bytes start in the region
   * @return the read's completion
   */
  default CompletableFuture<Completion> read(
      MemorySegment buffer, Peer target, long key, long remoteOffset) {
    return perform(Operation.create().read(target, key, remoteOffset).buffer(buffer));
  }

  /**
   * Writes a buffer to a peer's region.
   *
   * @param buffer the bytes
   * @param target the region's owner
   * @param key the region's {@link MemoryRegion#key()}
   * @param remoteOffset where the bytes are to start in the region
   * @return the write's completion, once the bytes are there
   */
  default CompletableFuture<Completion> write(
      MemorySegment buffer, Peer target, long key, long remoteOffset) {
    return perform(Operation.create().write(target, key, remoteOffset).buffer(buffer));
  }

  /**
   * Makes a wait for any future one of the fabric's, which warns if it stalls and replays in a
   * simulation.
   *
   * @param <T> the future's result
   * @param future such as that of {@link CompletableFuture#allOf}, or one of the caller's own
   * @return a future that ends as the given one does
   */
  <T extends @Nullable Object> CompletableFuture<T> adopt(CompletableFuture<T> future);
}
