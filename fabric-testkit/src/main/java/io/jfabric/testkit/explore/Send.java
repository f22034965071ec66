package io.jfabric.testkit.explore;

import io.jfabric.Address;
import io.jfabric.Endpoint;
import io.jfabric.core.observe.MessageView;
import io.jfabric.core.observe.OperationView;
import io.jfabric.tools.watch.Post;
import org.jspecify.annotations.Nullable;

/** A send, and then its message. */
final class Send {
  /** Messages on one route never overtake each other. */
  record Route(@Nullable Address from, @Nullable Address to) {}

  /** Reports the end of a send, within its domain. */
  record Completion(SteeredDomain domain, Runnable report) {}

  final Post post;

  /** Its rank, and its place among that rank's sends. */
  final long id;

  final Route route;
  final Step cause;

  /** Null once the operation has ended. */
  @Nullable OperationView view;

  long lastSequence;

  /** Null unless it waits at its receiver. */
  @Nullable MessageView message;

  /** Null unless its completion is withheld. */
  @Nullable Completion completion;

  boolean matched;

  /** Whether a peek has found it, so that no later one can miss it. */
  boolean seen;

  /** Whether this run must not buffer it. */
  boolean unbuffered;

  Send(Post post, OperationView view, long id, Step cause) {

    this.post = post;
    this.view = view;
    this.id = id;
    this.cause = cause;
    Endpoint endpoint = view.endpoint();
    route = new Route(endpoint == null ? null : endpoint.address(), view.peerAddress());
  }

  boolean canComplete() {
    return completion != null && !completion.domain.killed;
  }

  long sequence() {
    return view == null ? lastSequence : view.sequence();
  }
}
