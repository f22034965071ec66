package io.jfabric.mpi.engine;

import io.jfabric.Endpoint;
import io.jfabric.Operation;
import io.jfabric.Peer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;

/**
 * Posts that the endpoint had no room for, in order. Transmits and receives have one each, so that
 * neither holds up the other. Call it under the rank's guard.
 */
final class Backlog {
  private final Endpoint endpoint;
  private final Operation operation = Operation.create();
  private final ArrayDeque<Post> waiting = new ArrayDeque<>(0);
  private volatile boolean empty = true;

  Backlog(Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  /** May be asked without the guard. */
  boolean isEmpty() {
    return empty;
  }

  /** Posts now, or queues behind what is queued. Returns whether it was posted. */
  boolean submit(Post post) {
    if (empty && tryPost(post)) {
      return true;
    }
    waiting.addLast(post);
    empty = false;
    return false;
  }

  /** Posts as much as there is room for. */
  void retry() {
    while (!empty && tryPost(waiting.getFirst())) {
      waiting.removeFirst();
      empty = waiting.isEmpty();
    }
  }

  boolean remove(Post post) {
    boolean removed = waiting.remove(post);
    empty = waiting.isEmpty();
    return removed;
  }

  private boolean tryPost(Post post) {
    post.describe(operation);
    boolean posted = endpoint.tryPost(operation.context(post));
    releaseBuffer(operation);
    return posted;
  }

  /** Or the description would keep the application's buffer alive until its next use. */
  static void releaseBuffer(Operation used) {
    used.receive(Peer.ANY).buffer(MemorySegment.NULL);
  }
}
