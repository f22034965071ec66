package io.jfabric.tools.watch;

import io.jfabric.Endpoint;
import io.jfabric.core.observe.MessageView;
import io.jfabric.core.observe.OperationView;

/** Hears from a {@link Ledger}, one call at a time, until the run ends. */
public interface Listener {
  /** The view is valid until the operation has ended. */
  default void posted(Post post, OperationView view) {}

  /** The operation has completed, with or without success. */
  default void completed(Post post, OperationView view, boolean succeeded, long nanos) {}

  /** The operation is gone without a completion. */
  default void dropped(Post post) {}

  /** A receive is about to take a message, of which nothing is in its buffer yet. */
  default void filling(Post receive, OperationView view) {}

  /** A receive or a peek has taken a message, whose send the ledger need not have seen. */
  default void took(Post receive, MessageView message) {}

  default void matched(Post send, Post receive, long nanos) {}

  default void waitBegan(Wait wait) {}

  default void waitEnded(Wait wait) {}

  default void opened(int rank, Endpoint endpoint) {}

  /** The endpoint is about to close. */
  default void closing(int rank, Endpoint endpoint) {}

  /** A layer has reported misuse. */
  default void found(int rank, String finding) {}

  default void warned(int rank, String finding) {}
}
