package io.jfabric.core.spi;

import io.jfabric.Address;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Frames to and from one incarnation of one peer: reliable, and in order in each direction. A frame
 * is a few header words and a payload, which only the core reads. The provider copies both straight
 * into place, so that its own code only ever sees its own kind of segment. The core serialises its
 * calls with all others on the device. It may reuse the header and the payload as soon as {@link
 * #send} returns.
 */
public interface Link {
  /** The most words in a header. */
  int MAX_HEADER_WORDS = 8;

  /** The least that {@link #maxPayloadBytes()} may be. */
  int MIN_PAYLOAD_BYTES = 4096;

  /** What became of a frame. */
  enum Outcome {
    /** No room, or the link is not ready or is down. The core tries again after each poll. */
    REFUSED,
    /**
     * Taken, but it still depends on this process; {@link LinkHandler#onTransmitted} will follow.
     */
    ACCEPTED,
    /** It and all before it will arrive even if this process exits now. */
    TRANSMITTED
  }

  /**
   * The address of the NIC at the other end; for a link from {@link Nic#connect}, the one that was
   * given there.
   */
  Address peerAddress();

  /** What carries the link, for {@link io.jfabric.Endpoint#transportTo}. */
  default String transport() {
    return peerAddress().provider();
  }

  /**
   * Whether set-up is over. Until then the core queues injects; afterwards it refuses them when
   * full.
   */
  boolean isReady();

  /** The longest payload. It may grow when the link becomes ready, and never shrinks. */
  int maxPayloadBytes();

  /**
   * Takes a whole frame or nothing, and keeps no reference to the arguments.
   *
   * @param headerWords from 1 to {@link #MAX_HEADER_WORDS}
   * @param urgent true if the frame must leave without a further call (within a callback, by the
   *     end of that poll); otherwise it may wait for the next poll, to share a system call
   */
  Outcome send(
      long[] header,
      int headerWords,
      MemorySegment payload,
      long offset,
      int bytes,
      boolean urgent);

  /**
   * As {@link #send(long[], int, MemorySegment, long, int, boolean)}, for a header of two words,
   * which most messages have. The default allocates an array for them, so a provider that cares for
   * speed overrides it. The peer's handler may get the frame in either form.
   */
  default Outcome send(
      long firstWord,
      long secondWord,
      MemorySegment payload,
      long offset,
      int bytes,
      boolean urgent) {
    return send(new long[] {firstWord, secondWord}, 2, payload, offset, bytes, urgent);
  }

  /**
   * Optional: how many bytes of unfinished rendezvous messages are worth sending before the
   * receiver has asked for them, which is about what the link carries in a round trip. That saves
   * the round trip if the receive is posted, and the receiver drops the bytes if not. It must leave
   * room on the link for later frames. A message that is sent so is not pulled.
   */
  default int speculativeBytes() {
    return 0;
  }

  /**
   * Optional, for a provider whose {@link Device#onInterrupt} returns true: has the peer's device
   * run its interrupt handler once the frames that this link has taken are there.
   */
  default void interruptPeer() {}

  /**
   * Whether a transmitted frame arrives even if this process is killed. If not, the core has the
   * peer acknowledge the sends that ask for {@link io.jfabric.CompletionLevel#TRANSMIT} by name.
   */
  default boolean outlivesSender() {
    return true;
  }

  /** Optional: a way for long payloads that needs no stop in a frame. Null means frames. */
  default @Nullable BulkLane bulkLane() {
    return null;
  }

  /**
   * Optional: the peer's memory from {@link Device#allocate}, as this process can address it. Valid
   * until the next call on this link or its NIC.
   *
   * @return null if it is not to be had, or has been closed; the core then asks the peer
   */
  default @Nullable ExposedMemory map(long key) {
    return null;
  }

  /**
   * Optional: starts an access to memory that the peer has {@link Device#expose exposed}, with no
   * help from its CPU. It may overtake frames and other accesses, and may be offered before the
   * link is ready.
   *
   * @return false if the provider does not do this one; the core then emulates it with frames
   */
  default boolean offload(RemoteAccess access) {
    return false;
  }

  /**
   * Ends the link; its handler hears nothing more. Frames that were accepted still leave as far as
   * the peer takes them, and then the peer's handler gets {@link LinkHandler#onDown}.
   */
  void close();
}
