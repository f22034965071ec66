package io.jfabric.core.observe;

import io.jfabric.Address;
import io.jfabric.Endpoint;
import io.jfabric.internal.Buffers;
import io.jfabric.internal.Verb;
import org.jspecify.annotations.Nullable;

/** An accepted operation. Its identity is reused once it has completed. */
public interface OperationView {
  /** The endpoint that it was posted on; null for a shared receive. */
  @Nullable Endpoint endpoint();

  Verb verb();

  /** The other side; null for a receive from any source that is not matched yet. */
  @Nullable Address peerAddress();

  boolean isTagged();

  long tag();

  long ignore();

  /** The application's buffers; empty for an inject. */
  Buffers buffers();

  /** As {@link #buffers()}, but for an inject the private copy. */
  Buffers payload();

  /** Whether it has a trigger or a fence, so that its buffers may rightly change after the post. */
  boolean isDeferred();

  long lengthBytes();

  /**
   * For a send that has started, the {@link MessageView#sequence()} that its receiver sees; else
   * -1.
   */
  long sequence();

  @Nullable Object context();

  @Nullable Object label();
}
