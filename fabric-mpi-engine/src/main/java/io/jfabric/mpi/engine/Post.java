package io.jfabric.mpi.engine;

import io.jfabric.Completion;

/** The context of an operation that ends in the completion queue. */
public interface Post {
  /** Takes the operation's completion, which may be an error. Called under the rank's guard. */
  void completed(Completion entry);
}
