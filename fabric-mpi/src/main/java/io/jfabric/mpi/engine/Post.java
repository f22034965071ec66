package io.jfabric.mpi.engine;

import io.jfabric.Completion;
import io.jfabric.Operation;

/** One operation of the fabric, and its context. Called under the rank's guard. */
public interface Post {
  /** Starts the description with a verb and fills it in, all but the context. */
  void describe(Operation operation);

  /** Takes the operation's completion, which may be an error. */
  void completed(Completion entry);
}
