package io.jfabric.core.observe;

import io.jfabric.Endpoint;
import io.jfabric.ErrorCode;
import io.jfabric.Layer;
import org.jspecify.annotations.Nullable;

/**
 * Sees what one domain does, on the thread that does it and under the domain's lock. It must not
 * call the fabric. A view is valid until its operation's {@link #completed} returns.
 */
public interface Observer {
  /**
   * False for one that only measures. Layers then make no checks, findings go to the log, and waits
   * have no subject. The answer never changes.
   */
  default boolean isChecking() {
    return true;
  }

  /** A library has called {@link io.jfabric.DomainTools#describeLayer}. */
  default void layer(Layer layer) {}

  /** An endpoint has opened. */
  default void opened(Endpoint endpoint) {}

  /** An endpoint is about to close, with whatever it has left over. */
  default void closing(Endpoint endpoint) {}

  /** A post was accepted. The thread is the caller's. */
  default void posted(OperationView operation) {}

  /** A message found no receive and is kept. */
  default void unexpected(Endpoint endpoint, MessageView message) {}

  /** A receive is about to take a message, and nothing of that is in its buffer yet. */
  default void filling(OperationView receive, MessageView message) {}

  /** A receive has taken a message, or a peek has claimed or discarded one. */
  default void matched(OperationView receive, MessageView message) {}

  /** An operation has ended, with an error code unless it succeeded. */
  default void completed(OperationView operation, @Nullable ErrorCode error) {}

  /**
   * An operation is gone without a completion: its endpoint closed, or its post was refused after
   * all.
   */
  default void dropped(OperationView operation) {}

  /**
   * The calling thread begins to wait.
   *
   * @param subject what for, such as "completion queue 2"
   * @param label from {@link io.jfabric.DomainTools#labelWaits}
   */
  default void blocked(String subject, @Nullable Object label) {}

  /** The calling thread's wait is over. */
  default void unblocked() {}

  /** A layer has called {@link io.jfabric.DomainTools#report}. */
  default void finding(String finding) {}

  /** A layer has called {@link io.jfabric.DomainTools#warn}. */
  default void warning(String finding) {}
}
