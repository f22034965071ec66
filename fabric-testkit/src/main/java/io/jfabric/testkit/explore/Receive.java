package io.jfabric.testkit.explore;

import io.jfabric.Address;
import io.jfabric.core.observe.ReceiveView;
import io.jfabric.tools.watch.Post;
import org.jspecify.annotations.Nullable;

/** A receive or a peek. */
final class Receive {
  final Mailbox mailbox;
  final Post post;
  final @Nullable Address source;
  final long number;
  final Step cause;
  final boolean consumes;
  final boolean isPoll;

  /** Whether the program can see when it completes, among the others of its domain. */
  final boolean isQueued;

  /** Null once the operation has ended. */
  @Nullable ReceiveView view;

  Receive(Mailbox mailbox, Post post, ReceiveView view, Step cause) {
    this.mailbox = mailbox;
    this.post = post;
    this.view = view;
    this.cause = cause;
    number = mailbox.posts++;
    source = view.peerAddress();
    consumes = view.consumes();
    isPoll = view.isPoll();
    isQueued = !mailbox.domain.adopted && !isPoll && !view.isBlocking();
  }

  boolean isPosted() {
    return view != null && view.isPosted();
  }

  /** Whether it has only one message to take, and nobody can tell when it does. */
  boolean isDetermined() {
    return source != null && !isQueued && !isPoll;
  }

  boolean takes(Send send) {
    return post.envelope.takes(send.post.envelope)
        && (source == null || source.equals(send.route.from()));
  }

  String describeMatch(Send send) {
    return "rank %s's %s %s rank %s's %s"
        .formatted(post.rank, post, consumes ? "takes" : "finds", send.post.rank, send.post);
  }
}
