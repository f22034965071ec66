package io.jfabric.tools.watch;

import io.jfabric.Endpoint;
import io.jfabric.core.observe.OperationView;

/** Hears from a {@link Ledger}, one call at a time, until the run ends. Times are virtual. */
public interface Listener {
  /** The view is valid until the operation has ended. */
  default void posted(Post post, OperationView view) {}

  /** The operation has completed, with or without success. */
  default void completed(Post post, OperationView view, boolean succeeded, long nanos) {}

  /** The operation is gone without a completion. */
  default void dropped(Post post) {}

  default void matched(Post send, Post receive, long nanos) {}

  default void waitBegan(Wait wait) {}

  default void waitEnded(Wait wait, long nanos) {}

  default void opened(int rank, Endpoint endpoint) {}

  /** The endpoint is about to close. */
  default void closing(int rank, Endpoint endpoint) {}

  /** A layer has reported misuse. */
  default void found(int rank, String finding) {}

  default void warned(int rank, String finding) {}
}
