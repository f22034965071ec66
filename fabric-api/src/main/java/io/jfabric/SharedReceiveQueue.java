package io.jfabric;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Receives that serve every endpoint bound to them ({@code fi_srx_context}). A message's completion
 * goes to the queue and counter of the endpoint that it came through.
 *
 * <p>Any thread may call, unless the domain has {@link Threading#DOMAIN}: the caller then
 * serialises all calls on it and its objects. A buffer belongs to its receive until the completion,
 * or for a multi-receive until its release.
 */
public interface SharedReceiveQueue extends AutoCloseable {
  /**
   * Receives an untagged message from any endpoint's peer.
   *
   * @param context any object or null, which the completion gives back
   * @return false if there is no room and nothing was posted; read the completion queue and try
   *     again
   */
  @CheckReturnValue
  boolean tryReceive(MemorySegment buffer, @Nullable Object context);

  /**
   * Posts a receive in its general form. Its source must be {@link Peer#ANY}.
   *
   * @return false if there is no room and nothing was posted; read the completion queue and try
   *     again
   */
  @CheckReturnValue
  boolean tryPost(Operation operation);

  /**
   * Asks to cancel the oldest unmatched receive with this very context, as {@link Endpoint#cancel}
   * does ({@code fi_cancel}).
   *
   * @return whether there was such a receive
   */
  boolean cancel(Object context);

  /**
   * Drops the posted receives and closes the queue.
   *
   * @throws FabricException with {@link ErrorCode#EBUSY} while an endpoint uses it
   */
  @Override
  void close();
}
