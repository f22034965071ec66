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
  /** Receives an untagged message from any endpoint's peer. */
  @CheckReturnValue
  boolean tryReceive(MemorySegment buffer, @Nullable Object context);

  /** Posts a receive in its general form. Its source must be {@link Peer#ANY}. */
  @CheckReturnValue
  boolean tryPost(Operation operation);

  /** As {@link Endpoint#cancel}. */
  boolean cancel(Object context);

  /**
   * Drops the posted receives and closes the queue.
   *
   * @throws FabricException with {@link ErrorCode#EBUSY} while an endpoint uses it
   */
  @Override
  void close();
}
